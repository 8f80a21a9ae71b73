#include "model/genotypes.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "model/factor.h"
#include "parallel/tasks.h"

namespace h2d2r {
namespace {

double mean_of_calls(const double* x, int people) {
  double sum = 0;
  int called = 0;
  for (int i = 0; i < people; ++i) {
    if (std::isnan(x[i])) continue;
    sum += x[i];
    ++called;
  }
  return sum / std::max(called, 1);
}

// Standardises variants a tile at a time.
class Standardiser {
 public:
  Standardiser(const GenotypeTable& table, const Regression& regression,
               GenotypeSummary& summary)
      : table_(table),
        scale_(regression.scale),
        basis_(regression.covariates, table.people, regression.covariate_count),
        trait_(regression.trait, table.people),
        summary_(summary),
        loadings_(basis_.cols(), table.variants + kTileRows) {}

  // Fills in the tile's summary, and returns all its people.
  Eigen::MatrixXd measure(int tile);

  // Some people of a tile that has been measured.
  Eigen::MatrixXd recall(int tile, int first, int count) const;

 private:
  int width(int tile) const {
    return std::min(kTileRows, table_.variants - tile * kTileRows);
  }

  void centre(int variant, int first, int count, double* x) const {
    const double mean = summary_.mean[variant];
    for (int i = 0; i < count; ++i) {
      x[i] = std::isnan(x[i]) ? 0 : (x[i] - mean) * scale_[first + i];
    }
  }

  double inverse_length(int variant) const {
    return summary_.length[variant] > 0 ? 1 / summary_.length[variant] : 0;
  }

  const GenotypeTable& table_;
  const double* scale_;
  Eigen::Map<const Eigen::MatrixXd> basis_;
  Eigen::Map<const Eigen::VectorXd> trait_;
  GenotypeSummary& summary_;
  Eigen::MatrixXd loadings_;  // of each variant on the covariates
};

Eigen::MatrixXd Standardiser::measure(int tile) {
  const int people = table_.people;
  const int left = tile * kTileRows;
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(people, kTileRows);
  for (int c = 0; c < width(tile); ++c) {
    table_.read(left + c, 0, people, x.col(c).data());
    summary_.mean[left + c] = mean_of_calls(x.col(c).data(), people);
    centre(left + c, 0, people, x.col(c).data());
  }
  const Eigen::VectorXd centred_length = x.colwise().norm();
  if (basis_.cols() > 0) {
    loadings_.middleCols(left, kTileRows).noalias() = basis_.transpose() * x;
    x.noalias() -= basis_ * loadings_.middleCols(left, kTileRows);
  }
  for (int c = 0; c < width(tile); ++c) {
    const double length = x.col(c).norm();
    const double rounding =
        1e-6 * centred_length[c] +
        1e-10 * std::abs(summary_.mean[left + c]) * std::sqrt(people);
    summary_.length[left + c] = length > rounding ? length : 0;
    x.col(c) *= inverse_length(left + c);
    summary_.trait_correlation[left + c] = x.col(c).dot(trait_);
  }
  return x;
}

Eigen::MatrixXd Standardiser::recall(int tile, int first, int count) const {
  const int left = tile * kTileRows;
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(count, kTileRows);
  for (int c = 0; c < width(tile); ++c) {
    table_.read(left + c, first, count, x.col(c).data());
    centre(left + c, first, count, x.col(c).data());
  }
  if (basis_.cols() > 0) {
    x.noalias() -=
        basis_.middleRows(first, count) * loadings_.middleCols(left, kTileRows);
  }
  for (int c = 0; c < width(tile); ++c) x.col(c) *= inverse_length(left + c);
  return x;
}

void add_to(DenseMatrix& sum, DenseMatrix& term) {
  for (int j = 0; j < sum.size(); ++j) {
    Eigen::Map<Eigen::VectorXf>(sum.writable_column(j), sum.size()) +=
        Eigen::Map<Eigen::VectorXf>(term.writable_column(j), sum.size());
  }
}

}  // namespace

GenotypeSummary summarise_genotypes(const GenotypeTable& table,
                                    const Regression& regression, bool with_ld,
                                    int threads,
                                    const std::function<void()>& poll) {
  // A second block needs a second matrix, so it must save more than that.
  const int block =
      table.people <= std::max(2 * table.variants, 4096) ? table.people : 2048;
  const std::vector<double> zeros(table.variants);
  GenotypeSummary summary{zeros, zeros, zeros, nullptr};
  Standardiser standardiser(table, regression, summary);
  const Factor factor(table.variants, with_ld ? block : 1);
  std::unique_ptr<DenseMatrix> ld;
  const int slice = threads * std::max(100000 / table.people, 1);
  for (int first = 0; first < table.people; first += block) {
    const int count = std::min(block, table.people - first);
    for (int start = 0; start < factor.tiles(); start += slice) {
      run_tasks(std::min(slice, factor.tiles() - start), threads, [&](int i) {
        const int tile = start + i;
        const Eigen::MatrixXd x = first == 0
                                      ? standardiser.measure(tile)
                                      : standardiser.recall(tile, first, count);
        if (!with_ld) return;
        Eigen::Map<Eigen::MatrixXf>(factor.tile(tile), kTileRows, count) =
            x.topRows(count).transpose().cast<float>();
      });
      poll();
    }
    if (!with_ld) break;
    auto product = factor.gram(count, threads, poll);
    if (ld) add_to(*product, *ld);
    ld = std::move(product);
  }
  summary.ld = std::move(ld);
  return summary;
}

std::vector<double> combine_genotypes(const GenotypeTable& table,
                                      const std::vector<int>& variants,
                                      const std::vector<double>& weights) {
  std::vector<double> sum(table.people);
  std::vector<double> x(table.people);
  for (std::size_t k = 0; k < variants.size(); ++k) {
    table.read(variants[k], 0, table.people, x.data());
    const double mean = mean_of_calls(x.data(), table.people);
    for (int i = 0; i < table.people; ++i) {
      sum[i] += weights[k] * (std::isnan(x[i]) ? mean : x[i]);
    }
  }
  return sum;
}

}  // namespace h2d2r
