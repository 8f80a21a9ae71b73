// The kernels that do linear algebra; see vector_math.h.

H2D2R_KERNEL void narrow(const double* source, float* out, int size) {
  int j = 0;
#if defined(__clang__) || __GNUC__ >= 9
  using Doubles = double __attribute__((vector_size(8 * kWidth)));
  for (; j + kWidth <= size; j += kWidth) {
    // The processor's own prefetching stops at the end of each page.
    __builtin_prefetch(source + j + 512);
    __builtin_prefetch(source + j + 520);
    Doubles x;
    std::memcpy(&x, source + j, sizeof x);
    store(out + j, __builtin_convertvector(x, Vec));
  }
#endif
  for (; j < size; ++j) out[j] = static_cast<float>(source[j]);
}

// Several vectors at a time hide the latency of the running sums.
template <int kVectors>
H2D2R_KERNEL int combine_from(int j, const float* base,
                              const float* const* column,
                              const float* coefficient, int count, float* out,
                              int size) {
  for (; j + (kVectors - 1) * kWidth < size; j += kVectors * kWidth) {
    Vec sum[kVectors];
#pragma GCC unroll 8
    for (int k = 0; k < kVectors; ++k) {
      sum[k] = base == nullptr ? Vec{} : load(base + j + k * kWidth);
    }
    for (int i = 0; i < count; ++i) {
#pragma GCC unroll 8
      for (int k = 0; k < kVectors; ++k) {
        sum[k] += coefficient[i] * load(column[i] + j + k * kWidth);
      }
    }
#pragma GCC unroll 8
    for (int k = 0; k < kVectors; ++k) store(out + j + k * kWidth, sum[k]);
  }
  return j;
}

H2D2R_KERNEL void combine(const float* base, const float* const* column,
                          const float* coefficient, int count, float* out,
                          int size) {
  int done = combine_from<8>(0, base, column, coefficient, count, out, size);
  done = combine_from<4>(done, base, column, coefficient, count, out, size);
  done = combine_from<2>(done, base, column, coefficient, count, out, size);
  combine_from<1>(done, base, column, coefficient, count, out, size);
}

H2D2R_KERNEL void add_outer(double* m, int stride, const double* x, double step,
                            int count) {
  for (int k = 0; k < count; k += kDoubles) {
    const Half right = load(x + k) * step;
    for (int i = 0; i < count; ++i) {
      double* at = m + i * stride + k;
      store(at, load(at) + x[i] * right);
    }
  }
}

H2D2R_KERNEL void multiply_left(const float* x, const double* m, int stride,
                                double* out, int count) {
  for (int k = 0; k < count; k += 2 * kDoubles) {
    Half first{};
    Half second{};
    for (int i = 0; i < count; ++i) {
      first += double{x[i]} * load(m + i * stride + k);
      second += double{x[i]} * load(m + i * stride + k + kDoubles);
    }
    store(out + k, first);
    store(out + k + kDoubles, second);
  }
}

H2D2R_KERNEL ColumnSummary inspect(const float* column, const float* probe,
                                   float probe_entry, float* image, float* peak,
                                   int size) {
  Vec product{};
  Vec negated{};
  for (int start = 0; start < size; start += kPeakBlock) {
    Vec most{};
    Vec part{};
#pragma GCC unroll 8
    for (int k = 0; k < kPeakBlock; k += kWidth) {
      const Vec x = load(column + start + k);
      part += x * load(probe + start + k);
      add_to(image + start + k, x * probe_entry);
      negated = larger(negated, -x);
      most = larger(most, magnitude(x));
    }
    product += part;
    peak[start / kPeakBlock] = largest_lane(most);
  }
  return {lane_sum(product), -largest_lane(negated)};
}

// Two vectors at a time hide the latency of the sums: two runs of rows if a
// tile holds that many, and otherwise two steps of the depth.
H2D2R_KERNEL void multiply_tiles(const float* left, const float* right,
                                 int depth, float* out, int stride) {
  constexpr int kSteps = kWidth < kTileRows ? 1 : 2;
  constexpr int kNext = (kSteps - 1) * kTileRows;
  for (int row = 0; row < kTileRows; row += 2 * kWidth) {
    Vec upper[kTileColumns] = {};
    Vec lower[kTileColumns] = {};
    const float* x = left + row;
    const float* y = right;
    for (int step = 0; step < depth / kSteps; ++step) {
      const Vec top = load(x);
      const Vec bottom = load(x + kWidth);
#pragma GCC unroll 4
      for (int c = 0; c < kTileColumns; ++c) {
        upper[c] += top * y[c];
        lower[c] += bottom * y[kNext + c];
      }
      x += kSteps * kTileRows;
      y += kSteps * kTileRows;
    }
    if (depth % kSteps != 0) {
#pragma GCC unroll 4
      for (int c = 0; c < kTileColumns; ++c) upper[c] += load(x) * y[c];
    }
#pragma GCC unroll 4
    for (int c = 0; c < kTileColumns; ++c) {
      add_to(out + c * stride + row, upper[c]);
      add_to(out + c * stride + row + kWidth % kTileRows, lower[c]);
    }
  }
}

// The sums of the lanes of four vectors.
H2D2R_KERNEL Quad lane_sums(const Vec* x) {
  Quad q[4];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) q[i] = quad_sum(x[i]);
  const Quad left = Quad{q[0][0], q[1][0], q[0][1], q[1][1]} +
                    Quad{q[0][2], q[1][2], q[0][3], q[1][3]};
  const Quad right = Quad{q[2][0], q[3][0], q[2][1], q[3][1]} +
                     Quad{q[2][2], q[3][2], q[2][3], q[3][3]};
  return Quad{left[0], left[1], right[0], right[1]} +
         Quad{left[2], left[3], right[2], right[3]};
}

// The products of kDotRows rows with kOthers others.
template <int kOthers>
H2D2R_KERNEL void dot_tile(const float* const* row, const float* const* others,
                           int length, Quad* out) {
  Vec sum[kOthers][kDotRows] = {};
  for (int t = 0; t < length; t += kWidth) {
#pragma GCC unroll 4
    for (int r = 0; r < kDotRows; ++r) {
      const Vec x = load(row[r] + t);
#pragma GCC unroll 4
      for (int c = 0; c < kOthers; ++c) sum[c][r] += x * load(others[c] + t);
    }
  }
#pragma GCC unroll 4
  for (int c = 0; c < kOthers; ++c) out[c] = lane_sums(sum[c]);
}

H2D2R_KERNEL void dot_rows(const float* rows, int length, int count,
                           const float* const* others, int width, float* out,
                           std::size_t stride) {
  for (int r = 0; r < count; r += kDotRows, rows += kDotRows * length) {
    const float* row[] = {rows, rows + length, rows + 2 * length,
                          rows + 3 * length};
    for (int c = 0; c < width;) {
      Quad sums[3];
      const int done = c + 3 <= width ? 3 : 1;
      if (done == 3) {
        dot_tile<3>(row, others + c, length, sums);
      } else {
        dot_tile<1>(row, others + c, length, sums);
      }
      for (int i = 0; i < done; ++i, ++c) {
        float* to = out + c * stride + r;
        if (r + kDotRows <= count) {
          std::memcpy(to, &sums[i], sizeof(Quad));
        } else {
          for (int k = 0; r + k < count; ++k) to[k] = sums[i][k];
        }
      }
    }
  }
}

H2D2R_KERNEL void dot_listed(const float* rows, int length, const int* listed,
                             int count, const float* other, double* out) {
  for (int i = 0; i < count; i += kDotRows) {
    const float* row[kDotRows];
    for (int r = 0; r < kDotRows; ++r) {
      row[r] =
          rows + std::ptrdiff_t{listed[std::min(i + r, count - 1)]} * length;
    }
    Quad sums;
    dot_tile<1>(row, &other, length, &sums);
    for (int r = 0; r < kDotRows && i + r < count; ++r) out[i + r] = sums[r];
  }
}

H2D2R_KERNEL float largest_claim(const float* c, const float* variance,
                                 const float* slack, int size) {
  Vec most{};
  for (int j = 0; j < size; j += kWidth) {
    const Vec x = load(c + j);
    const Vec room = larger(load(variance + j), Vec{}) + load(slack + j);
    most = larger(most, x * x / room);
  }
  return largest_lane(most);
}

H2D2R_KERNEL void add(const float* x, float weight, float* out, int size) {
  int j = 0;
  for (; j + kWidth <= size; j += kWidth) add_to(out + j, weight * load(x + j));
  for (; j < size; ++j) out[j] += weight * x[j];
}

H2D2R_KERNEL void add_products(const float* x, const float* y, float* out,
                               int size) {
  for (int j = 0; j < size; j += kWidth) {
    add_to(out + j, load(x + j) * load(y + j));
  }
}
