#include "ld/mend.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace h2d2r {
namespace {

// Calls visit(upper, lower) on each entry above the diagonal and its mirror
// image, in tiles that keep both in cache.
template <typename Visit>
void for_each_pair(const Square& r, Visit visit) {
  constexpr int kTile = 32;
  for (int left = 0; left < r.size; left += kTile) {
    const int right = std::min(left + kTile, r.size);
    for (int top = 0; top < right; top += kTile) {
      for (int k = left; k < right; ++k) {
        for (int j = top; j < std::min(top + kTile, k); ++j) {
          visit(r(j, k), r(k, j));
        }
      }
    }
  }
}

bool is_empty(const Square& r, Triangle triangle) {
  const auto is_filled = [](double x) { return std::abs(x) > 0; };
  for (int k = 0; k < r.size; ++k) {
    const double* column = &r(0, k);
    if (triangle == Triangle::kUpper
            ? std::any_of(column, column + k, is_filled)
            : std::any_of(column + k + 1, column + r.size, is_filled)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Triangle empty_triangle(const Square& r) {
  const bool upper = is_empty(r, Triangle::kUpper);
  if (upper == is_empty(r, Triangle::kLower)) return Triangle::kNeither;
  return upper ? Triangle::kUpper : Triangle::kLower;
}

void mirror_triangle(const Square& r, Triangle empty) {
  if (empty == Triangle::kUpper) {
    for_each_pair(r, [](double& upper, double lower) { upper = lower; });
  } else if (empty == Triangle::kLower) {
    for_each_pair(r, [](double upper, double& lower) { lower = upper; });
  }
}

double largest_asymmetry(const Square& r) {
  double largest = 0;
  for_each_pair(r, [&](double upper, double lower) {
    if (upper == lower || (std::isnan(upper) && std::isnan(lower))) return;
    largest = std::fmax(std::max(largest, DBL_MIN), std::abs(upper - lower));
  });
  return largest;
}

void average_triangles(const Square& r) {
  for_each_pair(r, [](double& upper, double& lower) {
    upper = lower = (upper + lower) / 2;
  });
}

void rescale(const Square& r, const std::vector<double>& scale,
             const Square& out) {
  for (int k = 0; k < r.size; ++k) {
    for (int j = 0; j < r.size; ++j) {
      const double factor = scale[j] * scale[k];
      out(j, k) = factor > 0 ? r(j, k) * factor : 0;
    }
    out(k, k) = 1;
  }
}

std::vector<int> clear_missing(const Square& r) {
  // How many pairs each variant lacks, on either side of the diagonal.
  std::vector<int> lacks(r.size);
  for (int k = 0; k < r.size; ++k) {
    for (int j = 0; j < r.size; ++j) {
      if (std::isfinite(r(j, k)) || (j > k && !std::isfinite(r(k, j)))) {
        continue;
      }
      ++lacks[j];
      ++lacks[k];
    }
  }
  std::vector<int> cleared;
  while (true) {
    const int worst = static_cast<int>(
        std::max_element(lacks.begin(), lacks.end()) - lacks.begin());
    if (lacks[worst] == 0) return cleared;
    for (int j = 0; j < r.size; ++j) {
      if (!std::isfinite(r(j, worst) + r(worst, j))) --lacks[j];
      r(j, worst) = r(worst, j) = j == worst ? 1 : 0;
    }
    lacks[worst] = 0;
    cleared.push_back(worst);
  }
}

}  // namespace h2d2r
