#include "model/genotypes.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "model/factor.h"
#include "model/low_rank.h"
#include "parallel/tasks.h"

namespace h2d2r {
namespace {

using Column = Eigen::Map<Eigen::ArrayXd>;

// Puts `mean` in place of the missing genotypes.
void impute(Column& x, double mean) { x = x.isNaN().select(mean, x); }

// Returns the mean of the calls, which the missing genotypes then have.
double impute(Column& x) {
  double mean = x.mean();
  if (std::isnan(mean)) {
    const Eigen::Index called = x.size() - x.isNaN().count();
    mean = x.isNaN().select(0, x).sum() / std::max<Eigen::Index>(called, 1);
    impute(x, mean);
  }
  return mean;
}

// Standardises variants a tile at a time. The part that the covariates explain
// is found in floats, whose kernels are several times as fast. Its error is
// nearly orthogonal to what is left, so lengths keep about eight digits.
class Standardiser {
 public:
  Standardiser(const GenotypeTable& table, const Regression& regression,
               GenotypeSummary& summary);

  // Fills in the tile's summary, and returns all its people.
  Eigen::MatrixXd measure(int tile);

  // Some people of a tile that has been measured. `first` starts a tile.
  Eigen::MatrixXd recall(int tile, int first, int count) const;

  int width(int tile) const {
    return std::min(kTileRows, table_.variants - tile * kTileRows);
  }

 private:
  int covariates() const { return static_cast<int>(basis_.cols()); }

  void centre(int variant, int first, Column x) const {
    x = (x - summary_.mean[variant]) *
        Eigen::Map<const Eigen::ArrayXd>(scale_ + first, x.size());
  }

  double inverse_length(int variant) const {
    return summary_.length[variant] > 0 ? 1 / summary_.length[variant] : 0;
  }

  void find_loadings(int tile, const Eigen::MatrixXd& x);
  void remove_covariates(int tile, int first, Eigen::MatrixXd& x) const;

  const GenotypeTable& table_;
  const double* scale_;
  Eigen::Map<const Eigen::MatrixXd> basis_;
  Eigen::VectorXd trait_;  // less the covariates
  GenotypeSummary& summary_;

  // The basis in floats, by column and in tiles of people.
  Eigen::MatrixXf basis_columns_;
  Factor basis_tiles_;

  // Of each variant on the covariates. Where they explain nearly all of it,
  // floats would leave only rounding, and so it has exact ones too.
  Factor loadings_;
  std::vector<Eigen::VectorXd> exact_loadings_;
};

// As floats, with rows of zeros up to a whole tile.
template <typename Table>
Eigen::MatrixXf padded_floats(const Table& x) {
  const Eigen::Index rows = (x.rows() + kTileRows - 1) / kTileRows * kTileRows;
  Eigen::MatrixXf floats(rows, x.cols());
  floats.topRows(x.rows()) = x.template cast<float>();
  floats.bottomRows(rows - x.rows()).setZero();
  return floats;
}

Standardiser::Standardiser(const GenotypeTable& table,
                           const Regression& regression,
                           GenotypeSummary& summary)
    : table_(table),
      scale_(regression.scale),
      basis_(regression.covariates, table.people, regression.covariate_count),
      trait_(Eigen::Map<const Eigen::VectorXd>(regression.trait, table.people)),
      summary_(summary),
      basis_columns_(padded_floats(basis_)),
      basis_tiles_(table.people, covariates()),
      loadings_(table.variants, covariates()),
      exact_loadings_(table.variants) {
  for (int k = 0; k < covariates(); ++k) {
    basis_tiles_.set_column(k, basis_columns_.col(k).data());
    trait_ -= basis_.col(k).dot(trait_) * basis_.col(k);
  }
}

void Standardiser::find_loadings(int tile, const Eigen::MatrixXd& x) {
  if (covariates() == 0) return;
  const Eigen::MatrixXf floats = padded_floats(x);
  std::vector<const float*> columns(covariates());
  for (int k = 0; k < covariates(); ++k) columns[k] = &basis_columns_(0, k);
  kernels().dot_rows(floats.data(), static_cast<int>(floats.rows()), kTileRows,
                     columns.data(), covariates(), loadings_.tile(tile),
                     kTileRows);
  const Eigen::Map<Eigen::MatrixXf> loadings(loadings_.tile(tile), kTileRows,
                                             covariates());
  for (int c = 0; c < width(tile); ++c) {
    if (!(loadings.row(c).squaredNorm() < 0.9 * x.col(c).squaredNorm())) {
      exact_loadings_[tile * kTileRows + c] = basis_.transpose() * x.col(c);
    }
  }
}

void Standardiser::remove_covariates(int tile, int first,
                                     Eigen::MatrixXd& x) const {
  if (covariates() == 0) return;
  const int count = static_cast<int>(x.rows());
  const int stride = (count + kTileRows - 1) / kTileRows * kTileRows;
  Eigen::MatrixXf explained = Eigen::MatrixXf::Zero(stride, kTileRows);
  for (int i = 0; i < count; i += kTileRows) {
    for (int c = 0; c < kTileRows; c += kTileColumns) {
      kernels().multiply_tiles(&basis_tiles_(first + i, 0),
                               loadings_.tile(tile) + c, covariates(),
                               &explained(i, c), stride);
    }
  }
  for (int c = 0; c < width(tile); ++c) {
    const Eigen::VectorXd& exact = exact_loadings_[tile * kTileRows + c];
    if (exact.size() > 0) {
      x.col(c).noalias() -= basis_.middleRows(first, count) * exact;
    } else {
      x.col(c) -= explained.col(c).head(count).cast<double>();
    }
  }
}

Eigen::MatrixXd Standardiser::measure(int tile) {
  const int people = table_.people;
  const int left = tile * kTileRows;
  Eigen::MatrixXd x(people, kTileRows);
  x.rightCols(kTileRows - width(tile)).setZero();
  for (int c = 0; c < width(tile); ++c) {
    Column column(x.col(c).data(), people);
    table_.read(left + c, 0, people, column.data());
    summary_.mean[left + c] = impute(column);
    centre(left + c, 0, column);
  }
  const Eigen::VectorXd centred_length = x.colwise().norm();
  const Eigen::VectorXd products = x.transpose() * trait_;
  find_loadings(tile, x);
  remove_covariates(tile, 0, x);
  for (int c = 0; c < width(tile); ++c) {
    const double length = x.col(c).norm();
    const double rounding =
        1e-6 * centred_length[c] +
        1e-10 * std::abs(summary_.mean[left + c]) * std::sqrt(people);
    summary_.length[left + c] = length > rounding ? length : 0;
    x.col(c) *= inverse_length(left + c);
    summary_.trait_correlation[left + c] =
        products[c] * inverse_length(left + c);
  }
  return x;
}

Eigen::MatrixXd Standardiser::recall(int tile, int first, int count) const {
  const int left = tile * kTileRows;
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(count, kTileRows);
  for (int c = 0; c < width(tile); ++c) {
    Column column(x.col(c).data(), count);
    table_.read(left + c, first, count, column.data());
    impute(column, summary_.mean[left + c]);
    centre(left + c, first, column);
  }
  remove_covariates(tile, first, x);
  for (int c = 0; c < width(tile); ++c) x.col(c) *= inverse_length(left + c);
  return x;
}

}  // namespace

GenotypeSummary summarise_genotypes(const GenotypeTable& table,
                                    const Regression& regression, bool with_ld,
                                    int threads,
                                    const std::function<void()>& poll) {
  const int people = table.people;
  const std::vector<double> zeros(table.variants);
  GenotypeSummary summary{zeros, zeros, zeros, nullptr};
  Standardiser standardiser(table, regression, summary);
  const auto each_tile = [&](const auto& work) {
    const int tiles = (table.variants + kTileRows - 1) / kTileRows;
    const int slice = threads * std::max(100000 / people, 1);
    for (int start = 0; start < tiles; start += slice) {
      run_tasks(std::min(slice, tiles - start), threads,
                [&](int i) { work(start + i); });
      poll();
    }
  };
  if (!with_ld) {
    each_tile([&](int tile) { standardiser.measure(tile); });
  } else if (2 * people <= table.variants) {
    auto ld = std::make_unique<LowRankMatrix>(table.variants, people);
    each_tile([&](int tile) {
      const Eigen::MatrixXd x = standardiser.measure(tile);
      for (int c = 0; c < standardiser.width(tile); ++c) {
        kernels().narrow(x.col(c).data(), ld->row(tile * kTileRows + c),
                         people);
      }
    });
    summary.ld = stored_if_small(std::move(ld), threads);
  } else {
    const int block = people <= 4096 ? people : 2048;
    const Factor factor(table.variants, block);
    std::unique_ptr<DenseMatrix> ld;
    for (int first = 0; first < people; first += block) {
      const int count = std::min(block, people - first);
      each_tile([&](int tile) {
        const Eigen::MatrixXd x = first == 0
                                      ? standardiser.measure(tile)
                                      : standardiser.recall(tile, first, count);
        Eigen::Map<Eigen::MatrixXf>(factor.tile(tile), kTileRows, count) =
            x.topRows(count).transpose().cast<float>();
      });
      factor.add_gram(ld, count, threads, poll);
    }
    summary.ld = std::move(ld);
  }
  return summary;
}

std::vector<double> combine_genotypes(const GenotypeTable& table,
                                      const std::vector<int>& variants,
                                      const std::vector<double>& weights) {
  std::vector<double> sum(table.people);
  std::vector<double> genotypes(table.people);
  Column x(genotypes.data(), table.people);
  for (std::size_t k = 0; k < variants.size(); ++k) {
    table.read(variants[k], 0, table.people, x.data());
    impute(x);
    Column(sum.data(), table.people) += weights[k] * x;
  }
  return sum;
}

}  // namespace h2d2r
