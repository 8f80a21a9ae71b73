#include "mismatch/neighbourhood.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>

namespace h2d2r {
namespace {

constexpr std::size_t kClosest = 64;
constexpr std::size_t kSpread = 32;

struct Factorised {
  Factorised(const Scores& scores, const std::vector<int>& members,
             const std::vector<double>& ld, const Floats& residual,
             const Noise& noise)
      : values(members.size()) {
    const int size = static_cast<int>(members.size());
    Eigen::MatrixXd covariance =
        noise.tau * Eigen::Map<const Eigen::MatrixXd>(ld.data(), size, size);
    for (int i = 0; i < size; ++i) {
      covariance(i, i) += scores.apart(members[i], noise);
      values[i] = residual[members[i]];
    }
    root.compute(covariance);
  }

  bool is_valid() const { return root.info() == Eigen::Success; }

  Eigen::VectorXd values;
  Eigen::LLT<Eigen::MatrixXd> root;
};

}  // namespace

Neighbourhood::Neighbourhood(const Scores& scores, int centre)
    : scores_(scores) {
  Floats r = scores.ld.column(centre);
  r[centre] = 2;
  for (int j = 0; j < scores.size(); ++j) {
    if (scores.usable[j]) members_.push_back(j);
  }
  if (members_.size() > kClosest + kSpread) {
    for (std::size_t i = 0; i < kSpread; ++i) {
      r[members_[i * members_.size() / kSpread]] = 2;
    }
    const auto end = members_.begin() + kClosest + kSpread;
    std::nth_element(members_.begin(), end, members_.end(), [&](int j, int k) {
      return std::pair(std::abs(r[j]), j) > std::pair(std::abs(r[k]), k);
    });
    members_.erase(end, members_.end());
    std::sort(members_.begin(), members_.end());
  }
  ld_ = scores.ld.among(members_);
}

std::vector<Gap> Neighbourhood::leave_one_out(const Floats& residual,
                                              const Noise& noise) const {
  const Factorised joint(scores_, members_, ld_, residual, noise);
  if (!joint.is_valid()) return {};
  const Eigen::Index size = joint.values.size();
  const Eigen::VectorXd weighted = joint.root.solve(joint.values);
  const Eigen::MatrixXd inverse_root =
      joint.root.matrixL().solve(Eigen::MatrixXd::Identity(size, size));
  std::vector<Gap> gaps;
  for (Eigen::Index i = 0; i < size; ++i) {
    const double variance = 1 / inverse_root.col(i).squaredNorm();
    gaps.push_back({members_[i], weighted[i] * variance, variance});
  }
  return gaps;
}

double Neighbourhood::deviance(const Floats& residual,
                               const Noise& noise) const {
  const Factorised joint(scores_, members_, ld_, residual, noise);
  if (!joint.is_valid()) return std::numeric_limits<double>::infinity();
  return joint.values.dot(joint.root.solve(joint.values)) +
         2 * joint.root.matrixLLT().diagonal().array().log().sum();
}

double Neighbourhood::indefiniteness() const {
  constexpr double kRounding = 1e-4;
  const int size = static_cast<int>(members_.size());
  const Eigen::MatrixXd lifted =
      Eigen::Map<const Eigen::MatrixXd>(ld_.data(), size, size) +
      kRounding * Eigen::MatrixXd::Identity(size, size);
  double lift = 0;
  Eigen::MatrixXd trial = lifted;
  while (trial.llt().info() != Eigen::Success && lift < size) {
    lift = std::max(std::sqrt(2.0) * lift, 10 * kRounding);
    trial.diagonal() = lifted.diagonal().array() + lift;
  }
  return lift;
}

int Neighbourhood::closest(int variant) const {
  int best = variant;
  double most = -1;
  for (const int k : members_) {
    const double strength = std::abs(scores_.ld(k, variant));
    if (k == variant || strength <= most) continue;
    best = k;
    most = strength;
  }
  return best;
}

}  // namespace h2d2r
