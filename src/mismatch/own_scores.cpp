#include "mismatch/own_scores.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

namespace h2d2r {
namespace {

// Every variant's score and variance given all the signals but one.
class AllButOne {
 public:
  AllButOne(const Matrix& m, const std::vector<double>& scores,
            const std::vector<int>& signals) {
    const int count = static_cast<int>(signals.size());
    Eigen::MatrixXf read(m.size(), count);
    m.read({signals.data(), count, 0, m.size(), read.data(),
            static_cast<std::size_t>(m.size())});
    const Eigen::MatrixXd columns = read.cast<double>();
    Eigen::VectorXd own(count);
    among_.resize(count, count);
    for (int i = 0; i < count; ++i) {
      own[i] = scores[signals[i]];
      among_.row(i) = columns.row(signals[i]);
      among_(i, i) *= 1 + 1e-5;
    }
    inverse_ = among_.ldlt().solve(Eigen::MatrixXd::Identity(count, count));
    theta_ = inverse_ * own;
    slopes_ = columns * inverse_;
    residual_ = Eigen::Map<const Eigen::VectorXd>(scores.data(), m.size()) -
                columns * theta_;
    const Floats diagonal = m.diagonal();
    variance_ = Eigen::Map<const Eigen::VectorXf>(diagonal.data(), m.size())
                    .cast<double>() -
                slopes_.cwiseProduct(columns).rowwise().sum();
  }

  double score(int j, int signal) const {
    return residual_[j] + covariance(j, signal) * theta_[signal];
  }
  double variance(int j, int signal) const {
    return std::max(variance_[j], 0.0) + shared(j, signal);
  }
  double z(int j, int signal) const {
    return std::abs(score(j, signal)) / std::sqrt(variance(j, signal));
  }

  // The part of the variance that the signal explains.
  double shared(int j, int signal) const {
    return covariance(j, signal) * slopes_(j, signal);
  }

  // The share of theta' M theta that is left without the signal.
  double share_of_others(int signal) const {
    Eigen::VectorXd others = theta_;
    others[signal] = 0;
    return others.dot(among_ * others) / theta_.dot(among_ * theta_);
  }

 private:
  double covariance(int j, int signal) const {
    return slopes_(j, signal) / inverse_(signal, signal);
  }

  Eigen::MatrixXd among_;
  Eigen::MatrixXd inverse_;
  Eigen::MatrixXd slopes_;
  Eigen::VectorXd theta_;
  Eigen::VectorXd residual_;
  Eigen::VectorXd variance_;
};

// The variants that could stand in for a signal: it explains over half of what
// the other signals leave of them, and they leave enough to measure.
std::vector<int> stand_ins(const Scores& scores, const AllButOne& raw,
                           int signal) {
  constexpr double kLeastLeft = 0.1;
  std::vector<int> found;
  for (int j = 0; j < scores.size(); ++j) {
    const double left = raw.variance(j, signal);
    if (scores.usable[j] && left > kLeastLeft &&
        raw.shared(j, signal) > left / 2) {
      found.push_back(j);
    }
  }
  return found;
}

// The one whose score is largest once its error is taken off.
int best_of(const std::vector<int>& variants, const Scores& scores,
            const Noise& noise, const AllButOne& raw, int signal) {
  const auto sure = [&](int j) {
    return raw.z(j, signal) - std::sqrt(scores.error(j, noise));
  };
  return *std::max_element(variants.begin(), variants.end(),
                           [&](int j, int k) { return sure(j) < sure(k); });
}

}  // namespace

OwnScores heed_own_scores(const Scores& scores, const Noise& noise,
                          const Matrix& w, const std::vector<double>& mu,
                          std::vector<int> signals) {
  // Other signals' LD errors have heavy tails, and some signals are not found.
  constexpr double kCaution = 2;
  // A variant this far behind in chi-squared is out of the running.
  constexpr double kDecisive = 100;
  std::vector<double> diagonal(scores.size());
  if (signals.empty()) return {{}, diagonal};
  const int count = static_cast<int>(signals.size());

  AllButOne raw(scores.ld, scores.mu, signals);
  for (int i = 0; i < count; ++i) {
    const std::vector<int> variants = stand_ins(scores, raw, i);
    if (variants.empty()) continue;
    const int best = best_of(variants, scores, noise, raw, i);
    if (std::exchange(signals[i], best) != best) {
      raw = AllButOne(scores.ld, scores.mu, signals);
    }
  }

  const AllButOne wide(w, mu, signals);
  for (int i = 0; i < count; ++i) {
    const std::vector<int> variants = stand_ins(scores, raw, i);
    if (variants.empty()) continue;
    const int best = best_of(variants, scores, noise, raw, i);
    const double top = raw.z(best, i);
    const double evidence = std::pow(wide.z(best, i), 2);
    const double blur = 1 + kCaution * (noise.tau - 1) * raw.share_of_others(i);
    for (const int j : variants) {
      // A lower score is put down to the variant's place or to its error,
      // whichever costs less.
      const double gap = std::max(top - raw.z(j, i), 0.0);
      const double error = scores.error(j, noise) + scores.error(best, noise);
      const double behind =
          std::min({gap * (2 * top - gap) / blur, gap * gap / (error + 1e-12),
                    kDecisive, evidence / 2});
      const double wanted = std::pow(wide.score(j, i), 2) / (evidence - behind);
      diagonal[j] = std::max(diagonal[j], wanted - wide.variance(j, i));
    }
  }
  return {std::move(signals), std::move(diagonal)};
}

}  // namespace h2d2r
