#include "model/patchwork.h"

#include <algorithm>
#include <array>
#include <utility>

#include "simd/kernels.h"

namespace h2d2r {
namespace {

int end_of(const Patch& patch) { return patch.first + patch.matrix->size(); }

bool holds(const Patch& patch, int variant) {
  return variant >= patch.first && variant < end_of(patch);
}

class Patchwork final : public Matrix {
 public:
  Patchwork(int size, std::vector<Patch> patches)
      : Matrix(size), patches_(std::move(patches)) {}

  void gather(int column, const int* rows, int count,
              double* out) const override {
    constexpr int kRun = 32;
    std::array<int, kRun> places;
    std::array<int, kRun> own_rows;
    std::array<double, kRun> entries;
    std::fill_n(out, count, 0.0);
    for (const Patch& patch : patches_) {
      for (int i = 0; i < count && holds(patch, column);) {
        int run = 0;
        for (; i < count && run < kRun; ++i) {
          places[run] = i;
          own_rows[run] = rows[i] - patch.first;
          run += static_cast<int>(holds(patch, rows[i]));
        }
        patch.matrix->gather(column - patch.first, own_rows.data(), run,
                             entries.data());
        for (int k = 0; k < run; ++k) out[places[k]] += entries[k];
      }
    }
  }

  void read(const Block& block) const override {
    for (int c = 0; c < block.width; ++c) {
      std::fill_n(block.out + c * block.stride, block.count, 0.0F);
    }
    for (const Patch& patch : patches_) add_patch(patch, block);
  }

  void add_product(const Terms& terms, float weight,
                   float* out) const override {
    for (const Patch& patch : patches_) {
      Terms own;
      for (const Term& term : terms) {
        if (!holds(patch, term.variant)) continue;
        own.push_back({term.variant - patch.first, term.value});
      }
      if (own.empty()) continue;
      Floats product(padded(patch.matrix->size()));
      patch.matrix->add_product(own, weight, product.data());
      kernels().add(product.data(), 1, out + patch.first, patch.matrix->size());
    }
  }

 private:
  static void add_patch(const Patch& patch, const Block& block) {
    const int first = std::max(block.first, patch.first);
    const int count =
        std::min(block.first + block.count, end_of(patch)) - first;
    std::vector<int> columns;
    std::vector<float*> outs;
    for (int c = 0; c < block.width && count > 0; ++c) {
      if (!holds(patch, block.columns[c])) continue;
      columns.push_back(block.columns[c] - patch.first);
      outs.push_back(block.out + c * block.stride + (first - block.first));
    }
    if (columns.empty()) return;
    const int width = static_cast<int>(columns.size());
    const std::size_t stride = padded(count);
    Floats entries(stride * width);
    patch.matrix->read({columns.data(), width, first - patch.first, count,
                        entries.data(), stride});
    for (int c = 0; c < width; ++c) {
      kernels().add(&entries[c * stride], 1, outs[c], count);
    }
  }

  std::vector<Patch> patches_;
};

}  // namespace

std::unique_ptr<Matrix> patchwork(int size, std::vector<Patch> patches) {
  if (patches.size() == 1 && patches[0].matrix->size() == size) {
    return std::move(patches[0].matrix);
  }
  return std::make_unique<Patchwork>(size, std::move(patches));
}

}  // namespace h2d2r
