#ifndef H2D2R_MODEL_GENOTYPES_H
#define H2D2R_MODEL_GENOTYPES_H

#include <functional>
#include <memory>
#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// A table of people by variants, however it is stored.
struct GenotypeTable {
  int people;
  int variants;

  // Writes one variant's genotypes of `count` people from `first` on, NaN where
  // missing. Called from any thread.
  std::function<void(int variant, int first, int count, double* out)> read;
};

// A weighted regression on genotypes. All arrays are column-major.
struct Regression {
  // What each person's centred genotype is multiplied by.
  const double* scale;

  // Orthonormal, and removed from the scaled genotypes.
  const double* covariates;
  int covariate_count;

  const double* trait;
};

// The variants after mean imputation, scaling and removal of the covariates.
// One with no variation left has length and correlations of zero.
struct GenotypeSummary {
  std::vector<double> mean;
  std::vector<double> length;

  // The product of the trait with the variant at unit length.
  std::vector<double> trait_correlation;
  std::unique_ptr<Matrix> ld;
};

// With at most half as many people as variants, the LD is held as the adjusted
// genotypes. Otherwise every pair is, summed over a block of people at a time,
// so that memory does not grow with them.
GenotypeSummary summarise_genotypes(const GenotypeTable& table,
                                    const Regression& regression, bool with_ld,
                                    int threads,
                                    const std::function<void()>& poll);

// The sum of these variants, mean-imputed, each times its weight.
std::vector<double> combine_genotypes(const GenotypeTable& table,
                                      const std::vector<int>& variants,
                                      const std::vector<double>& weights);

}  // namespace h2d2r

#endif
