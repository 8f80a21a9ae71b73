#include "model/polygenic.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

#include "model/adjusted.h"
#include "model/conditioner.h"
#include "model/dense.h"
#include "model/low_rank.h"

namespace h2d2r {
namespace {

// The effects matter only along the main directions of the LD, which this many
// evenly spaced variants span.
constexpr int kTags = 48;
constexpr int kFewestTags = 12;

// A variant is worth conditioning on while this share of its variance is left.
constexpr double kLeastLeft = 0.05;

// Weak signals would pass for polygenic, so they are taken out first. Unlike
// the pilot's, they are sought in W, which also holds variants without a score.
void take_out_signals(Conditioner& given, const Floats& diagonal,
                      const std::vector<int>& signals, int size) {
  constexpr int kMostSignals = 150;
  Conditioner::Pivots known;
  for (const int j : signals) known.push_back({j, 0});
  given.condition_on(known);
  while (given.depth() < kMostSignals) {
    int best = -1;
    double most = kWeakPrice;
    for (int j = 0; j < size; ++j) {
      const double square = given.residual()[j] * given.residual()[j];
      const double left = given.variance(j);
      if (square <= most * left || left <= kLeastLeft * diagonal[j]) continue;
      best = j;
      most = square / left;
    }
    if (best < 0) return;
    given.condition_on({{best, 0}});
  }
}

void take_out_tags(Conditioner& given, const Floats& diagonal, int size) {
  const int count = std::min(kTags, size);
  Conditioner::Pivots pivots;
  for (int i = 0; i < count; ++i) {
    const int j = (2 * i + 1) * size / (2 * count);
    pivots.push_back({j, 0, kLeastLeft * diagonal[j] + 1e-9});
  }
  given.condition_on(pivots);
}

Eigen::MatrixXf tile_of(const Conditioner& given, int tile) {
  Eigen::MatrixXf rows(kTileRows, given.depth());
  given.factor().copy_tile(tile, rows.data());
  return rows;
}

// L' L. A sample of the rows is enough for what is only a prior.
Eigen::MatrixXd cross_product(const Conditioner& given) {
  constexpr int kMostTiles = 64;
  const int count = std::min(kMostTiles, given.factor().tiles());
  Eigen::MatrixXf rows(count * kTileRows, given.depth());
  for (int i = 0; i < count; ++i) {
    rows.middleRows(i * kTileRows, kTileRows) =
        tile_of(given, i * given.factor().tiles() / count);
  }
  Eigen::MatrixXf lower = Eigen::MatrixXf::Zero(given.depth(), given.depth());
  lower.selfadjointView<Eigen::Lower>().rankUpdate(
      rows.transpose(), static_cast<float>(given.factor().tiles()) / count);
  return lower.cast<double>().selfadjointView<Eigen::Lower>();
}

// The maximum likelihood of y ~ N(0, I + variance * A), or zero unless it gains
// kEvidence. A is made tridiagonal, so each trial costs only its size.
double estimate_variance(const Eigen::MatrixXd& a, const Eigen::VectorXd& y) {
  constexpr double kEvidence = 0.5;
  constexpr double kLargest = 1;
  constexpr int kTrials = 24;
  const Eigen::Tridiagonalization<Eigen::MatrixXd> reduced(a);
  const Eigen::VectorXd turned = reduced.matrixQ().transpose() * y;
  const Eigen::VectorXd diagonal = reduced.diagonal();
  const Eigen::VectorXd below = reduced.subDiagonal();
  double best = 0;
  double least = y.squaredNorm() - kEvidence;
  for (int trial = 0; trial < kTrials; ++trial) {
    const double variance = kLargest * std::exp2(-trial / 2.0);
    double deviance = 0;
    double pivot = 1;
    double value = 0;
    for (int i = 0; i < y.size(); ++i) {
      const double link = i > 0 ? variance * below[i - 1] : 0;
      value = turned[i] - link / pivot * value;
      pivot = 1 + variance * diagonal[i] - link * link / pivot;
      deviance += std::log(pivot) + value * value / pivot;
    }
    if (deviance >= least) continue;
    best = variance;
    least = deviance;
  }
  return best;
}

}  // namespace

// With W about L L' and y the whitened scores, the effects add variance L' L to
// the covariance of y. That takes L H L' from W and L H y from mu, where
// H = I - (I + variance L' L)^-1.
std::optional<Polygenic> allow_polygenic(const Matrix& w,
                                         const std::vector<double>& mu,
                                         const std::vector<int>& signals,
                                         int threads) {
  const int size = w.size();
  const Floats diagonal = w.diagonal();
  Conditioner given(w, mu);
  take_out_signals(given, diagonal, signals, size);
  const int taken = given.depth();
  take_out_tags(given, diagonal, size);
  const int depth = given.depth();
  const int tags = depth - taken;
  if (tags < kFewestTags) return std::nullopt;

  const Eigen::MatrixXd a = cross_product(given);
  const Eigen::Map<const Eigen::VectorXd> y(given.whitened().data(), depth);
  // Real backgrounds are lumpy, and the whole estimate would swallow signals
  // that stand clear of one. A third of it stops nearly as many false sets.
  constexpr double kAllowed = 1.0 / 3;
  const double variance =
      kAllowed *
      estimate_variance(a.bottomRightCorner(tags, tags), y.tail(tags));
  if (variance == 0) return std::nullopt;

  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> eigen(variance * a);
  const Eigen::ArrayXd spread = eigen.eigenvalues().array().max(0);
  const Eigen::MatrixXf root =
      (eigen.eigenvectors() *
       (spread / (1 + spread)).sqrt().matrix().asDiagonal())
          .cast<float>();
  const Eigen::VectorXf shrunk = root.transpose() * y.cast<float>();
  Polygenic result{variance, mu, nullptr, shrunk.squaredNorm()};
  auto part = std::make_unique<LowRankMatrix>(size, depth);
  for (int i = 0; i < given.factor().tiles(); ++i) {
    const Eigen::MatrixXf rows = tile_of(given, i) * root;
    for (int j = i * kTileRows; j < std::min((i + 1) * kTileRows, size); ++j) {
      Eigen::Map<Eigen::VectorXf> row(part->row(j), depth);
      row = rows.row(j % kTileRows);
      result.mu[j] -= row.dot(shrunk);
    }
  }
  result.w = stored_if_small(minus(w, std::move(part)), threads);
  return result;
}

}  // namespace h2d2r
