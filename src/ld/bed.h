#ifndef H2D2R_LD_BED_H
#define H2D2R_LD_BED_H

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace h2d2r {

// PLINK's packed form gives each variant whole bytes, with four people to a
// byte and the first in the lowest bits: 00 is two copies of the counted
// allele, 01 a missing call, 10 one copy and 11 none.
inline std::size_t packed_bytes(int people) {
  return (static_cast<std::size_t>(people) + 3) / 4;
}

// Copies the given variants (from 0) of a variant-major .bed file to `packed`.
// Throws if one of them cannot be read.
void read_bed(const std::string& path, int people, const std::vector<int>& rows,
              std::uint8_t* packed);

// One variant's allele counts, with `missing` for a missing call.
void unpack_calls(const std::uint8_t* packed, int people, double missing,
                  double* dosages);

// One variant's dosages, rounded to the nearest call. NaN is a missing call.
// Returns whether nothing needed rounding.
bool pack_calls(const double* dosages, int people, std::uint8_t* packed);

// Dosages from 0 to 2 in two bytes each, at the resolution of a .pgen file.
void pack_dosages(const double* dosages, std::size_t count,
                  std::uint8_t* packed);

// The calls or dosages of the listed people (from 0), NaN where missing.
void pick_calls(const std::uint8_t* packed, const int* people, int count,
                double* dosages);
void pick_dosages(const std::uint8_t* packed, const int* people, int count,
                  double* dosages);

}  // namespace h2d2r

#endif
