#include "mismatch/dentist.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace h2d2r {

// The floor keeps rounding from deciding the case of a perfect proxy.
double dentist_s(double z, double z_other, double r) {
  const double gap = z - r * z_other;
  return gap * gap / std::max(1 - r * r, 1e-3);
}

std::vector<bool> dentist_filter(const Matrix& ld,
                                 const std::vector<double>& z) {
  constexpr double kLinked = 0.5;
  constexpr double kCutoff = 30;
  const std::size_t size = z.size();
  std::vector<bool> dropped(size);
  Floats r(size);
  for (std::size_t j = 0; j < size; ++j) {
    if (std::isnan(z[j])) continue;
    ld.read_column(static_cast<int>(j), r.data());
    for (std::size_t k = 0; k < size; ++k) {
      if (std::abs(r[k]) >= kLinked && std::abs(z[k]) > std::abs(z[j]) &&
          dentist_s(z[j], z[k], r[k]) >= kCutoff) {
        dropped[j] = true;
        break;
      }
    }
  }
  return dropped;
}

}  // namespace h2d2r
