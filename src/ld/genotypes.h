#ifndef H2D2R_LD_GENOTYPES_H
#define H2D2R_LD_GENOTYPES_H

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simd/floats.h"

namespace h2d2r {

// How a correlation treats missing calls. kPairwise uses the people called at
// both variants, as PLINK does. kMean gives them the variant's mean, which
// keeps a matrix of correlations positive semi-definite.
enum class MissingCalls : std::uint8_t { kPairwise, kMean };

// Sums over a variant's calls, coded x = allele count - 1.
struct CallSums {
  int called = 0;
  int x = 0;
  int x_squared = 0;
};

// Of one variant in PLINK's form (see bed.h).
CallSums count_calls(const std::uint8_t* packed, int people);

// Hard calls as bit planes, so that a product over 64 people takes two
// population counts.
class Genotypes {
 public:
  // `packed` is in PLINK's form (see bed.h).
  Genotypes(const std::uint8_t* packed, int people, int variants);

  int people() const { return people_; }
  int variants() const { return static_cast<int>(sums_.size()); }
  const CallSums& sums(int variant) const { return sums_[variant]; }

  // Writes the correlations of `variant` with variants [begin, end) to
  // r[0, end - begin). A pair without variation has correlation 0.
  void correlate(int variant, int begin, int end, MissingCalls missing,
                 double* r) const;

  // The same for `count` listed variants.
  void correlate(int variant, const int* others, int count,
                 MissingCalls missing, double* r) const;

 private:
  friend struct GenotypeKernels;

  using Plane = std::vector<std::uint64_t, LineAllocator<std::uint64_t>>;

  int people_;
  bool is_complete_ = true;  // no call is missing
  std::size_t words_;        // of each variant in a plane: whole cache lines

  // x is non-zero where `homozygous_` is set, and -1 where `negative_` is.
  Plane homozygous_;
  Plane negative_;
  Plane called_;
  std::vector<CallSums> sums_;
  std::vector<double> mean_;
  // 1 / sqrt(sum of squares about the mean), or 0 without variation.
  std::vector<double> scale_;
};

// Fills the square matrix `r` with every pair's correlation.
void correlation_matrix(const Genotypes& genotypes, MissingCalls missing,
                        int threads, double* r);

// The exact test of Hardy-Weinberg equilibrium (Wigginton et al. 2005), against
// the nearest inbreeding coefficient from `least` to `most`. A panel's variants
// share few distinct counts, so results are remembered.
class HardyWeinberg {
 public:
  HardyWeinberg(double least, double most) : least_(least), most_(most) {}

  double p_value(int called, int heterozygotes, int minor);

 private:
  double least_;
  double most_;

  // By the numbers of people called, then of heterozygotes and minor alleles.
  std::unordered_map<int, std::unordered_map<std::int64_t, double>> known_;
};

}  // namespace h2d2r

#endif
