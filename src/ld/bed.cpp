#include "ld/bed.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <stdexcept>

namespace h2d2r {
namespace {

constexpr double kUnitsPerAllele = 16384;
constexpr int kMissingDosage = 0xffff;

}  // namespace

void read_bed(const std::string& path, int people, const std::vector<int>& rows,
              std::uint8_t* packed) {
  constexpr std::streamoff kHeaderBytes = 3;
  const auto bytes = static_cast<std::streamoff>(packed_bytes(people));
  std::ifstream file(path, std::ios::binary);
  std::streamoff at = 0;
  for (const int row : rows) {
    const std::streamoff start = kHeaderBytes + row * bytes;
    // A seek discards the stream's buffer, so short gaps are read through.
    if (start < at || start - at > BUFSIZ) {
      file.seekg(start);
    } else {
      file.ignore(start - at);
    }
    if (row < 0 || !file.read(reinterpret_cast<char*>(packed), bytes)) {
      throw std::runtime_error("Cannot read variant " +
                               std::to_string(row + 1) + " of " + path + ".");
    }
    at = start + bytes;
    packed += bytes;
  }
}

void unpack_calls(const std::uint8_t* packed, int people, double missing,
                  double* dosages) {
  const std::array<double, 4> dosage_of = {2, missing, 1, 0};
  for (int i = 0; i < people; ++i) {
    dosages[i] = dosage_of[(packed[i / 4] >> (2 * (i % 4))) & 3];
  }
}

// Without branches, which random genotypes would defeat.
bool pack_calls(const double* dosages, int people, std::uint8_t* packed) {
  constexpr std::array<int, 4> kCodes = {1, 3, 2, 0};
  bool exact = true;
  for (int first = 0; first < people; first += 4) {
    int byte = 0;
    for (int i = 0; i < std::min(4, people - first); ++i) {
      const double dosage = dosages[first + i];
      const int called = static_cast<int>(!std::isnan(dosage));
      const int count =
          static_cast<int>(dosage >= 0.5) + static_cast<int>(dosage > 1.5);
      exact &= !(std::abs(dosage - count) > 0);
      byte |= kCodes[called + count] << (2 * i);
    }
    packed[first / 4] = byte;
  }
  return exact;
}

void pack_dosages(const double* dosages, std::size_t count,
                  std::uint8_t* packed) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto units = std::isnan(dosages[i])
                           ? kMissingDosage
                           : std::lround(dosages[i] * kUnitsPerAllele);
    packed[2 * i] = units & 0xff;
    packed[2 * i + 1] = units >> 8;
  }
}

void pick_calls(const std::uint8_t* packed, const int* people, int count,
                double* dosages) {
  const std::array<double, 4> dosage_of = {2, NAN, 1, 0};
  for (int i = 0; i < count; ++i) {
    const unsigned person = people[i];
    dosages[i] = dosage_of[(packed[person / 4] >> (2 * (person % 4))) & 3];
  }
}

void pick_dosages(const std::uint8_t* packed, const int* people, int count,
                  double* dosages) {
  for (int i = 0; i < count; ++i) {
    const std::uint8_t* bytes = packed + 2 * std::size_t(people[i]);
    const int units = bytes[0] | bytes[1] << 8;
    dosages[i] = units == kMissingDosage ? NAN : units / kUnitsPerAllele;
  }
}

}  // namespace h2d2r
