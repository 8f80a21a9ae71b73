// The kernels that weigh effects; see vector_math.h.

// Calls function<rank>(...), where ranks too high to unroll count as 0.
#define H2D2R_BY_RANK(rank, function, ...)  \
  ((rank) == 1   ? function<1>(__VA_ARGS__) \
   : (rank) == 2 ? function<2>(__VA_ARGS__) \
   : (rank) == 3 ? function<3>(__VA_ARGS__) \
   : (rank) == 4 ? function<4>(__VA_ARGS__) \
   : (rank) == 5 ? function<5>(__VA_ARGS__) \
                 : function<0>(__VA_ARGS__))

// Arguments are taken by value wherever stores could alias the originals.
template <int kCount>
H2D2R_KERNEL void condition_on(const Updates updates, const float* c, float* u,
                               float* d, int studies, int stride, int size) {
  const int next = studies * stride;
  for (int k = 0; k < studies; ++k, u += stride, d += k * stride) {
    for (int j = 0; j < size; j += kWidth) {
      Vec score = load(u + j);
      Vec diagonal = load(d + k * stride + j);
      Vec scaled[kCount];
#pragma GCC unroll 4
      for (int q = 0; q < kCount; ++q) {
        const Vec x = load(c + q * next + k * stride + j);
        scaled[q] = updates.d_step[q] * x;
        score += updates.u_step[q] * x;
        diagonal += scaled[q] * x;
      }
      store(u + j, score);
      store(d + k * stride + j, diagonal);
      for (int at = j; at < k * stride; at += stride) {
        Vec entry = load(d + at);
#pragma GCC unroll 4
        for (int q = 0; q < kCount; ++q) {
          entry += scaled[q] * load(c + q * next + at);
        }
        store(d + at, entry);
      }
    }
  }
}

H2D2R_KERNEL void condition(const Updates& updates, const float* c, float* u,
                            float* d, int studies, int stride, int size) {
  static_assert(Updates::kMost == 4);
  if (studies == 1) return condition_on<1>(updates, c, u, d, 1, stride, size);
  switch (updates.count) {
    case 1:
      return condition_on<1>(updates, c, u, d, studies, stride, size);
    case 2:
      return condition_on<2>(updates, c, u, d, studies, stride, size);
    case 3:
      return condition_on<3>(updates, c, u, d, studies, stride, size);
    default:
      return condition_on<4>(updates, c, u, d, studies, stride, size);
  }
}

template <int kRank>
H2D2R_KERNEL void score_sites_at(const Sites sites, const Slab slab,
                                 float* score) {
  for (int j = 0; j < sites.size; j += kWidth) {
    store(score + j, load(sites.log_a + j) +
                         load(sites.a + j) * slab.log_scale +
                         Conditional<kRank>(sites, slab, j).log_evidence(slab));
  }
}

H2D2R_KERNEL void score_sites(const Sites& sites, const Slab& slab,
                              float* score) {
  H2D2R_BY_RANK(slab.rank, score_sites_at, sites, slab, score);
}

// The chance that every study's effect is negligible. All studies but the first
// are drawn, with `noise`, and the first is then normal.
template <int kRank>
H2D2R_KERNEL Vec chance_negligible(const Conditional<kRank>& given,
                                   const Vec* mean, float spread,
                                   const float* noise) {
  Vec x[Conditional<kRank>::kRoom];
  x[0] = Vec{};
#pragma GCC unroll 5
  for (int q = 1; q < given.rank; ++q) {
    x[q] = spread * noise[q] * inverse_root(given.pivot[q]);
  }
  given.solve_back(x);
  Vec most{};
#pragma GCC unroll 5
  for (int q = 1; q < given.rank; ++q) {
    most = larger(most, magnitude(given.gain[q] * (mean[q] + x[q])));
  }
  const Vec unit = inverse_root(2 * spread * spread * given.inverse[0]);
  const Vec centre = unit * (mean[0] + x[0]);
  const Vec reach = unit * kNegligible / larger(given.gain[0], splat(1e-6F));
  const Vec within =
      error_function(reach - centre) + error_function(reach + centre);
  return most > kNegligible ? Vec{} : 0.5F * within;
}

template <int kRank>
H2D2R_KERNEL void add_moments_at(const Sites sites, const Slab slab,
                                 const float* weight, float null_weight,
                                 const float* noise, const Moments sums) {
  // A strong signal leaves most sites less probable than this.
  constexpr float kUnnoticed = 1e-10F;
  const float prior_variance = slab.variance / slab.precision;
  const float spread = std::sqrt(prior_variance);
  // No data lift an effect with so narrow a prior over the edge.
  const bool can_matter = 7 * spread > kNegligible;
  for (int j = 0; j < sites.size; j += kWidth) {
    Vec probability = load(weight + j);
    if (null_weight > 0) probability /= probability + null_weight;
    const float most = largest_lane(probability);
    const float share = most < sums.faint ? sums.faint_weight : sums.weight;
    if (most * share < kUnnoticed) continue;
    probability *= share;
    const Conditional<kRank> given(sites, slab, j);
    Vec mean[Conditional<kRank>::kRoom];
    mean[0] = Vec{};
#pragma GCC unroll 5
    for (int q = 0; q < given.rank; ++q) {
      mean[q] = slab.variance * given.y[q] * given.inverse[q];
    }
    given.solve_back(mean);
#pragma GCC unroll 5
    for (int q = 0; q < given.rank; ++q) {
      const int study = slab.studies[q];
      const Vec gain = given.gain[q];
      const Vec variance = prior_variance * given.inverse_diagonal(q);
      const Vec sign = error_function(mean[q] * inverse_root(2 * variance));
      add_to(sums.sign(study) + j, gain > 0 ? probability * sign : Vec{});
      add_to(sums.mean(study) + j, probability * gain * mean[q]);
      add_to(sums.square(study) + j,
             probability * gain * gain * (mean[q] * mean[q] + variance));
    }
    if (!can_matter) continue;
    add_to(sums.pip() + j,
           probability * (1 - chance_negligible(given, mean, spread, noise)));
  }
}

H2D2R_KERNEL void add_moments(const Sites& sites, const Slab& slab,
                              const float* weight, float null_weight,
                              const float* noise, const Moments& sums) {
  H2D2R_BY_RANK(slab.rank, add_moments_at, sites, slab, weight, null_weight,
                noise, sums);
}

#undef H2D2R_BY_RANK

H2D2R_KERNEL void add_dormant(const Sites& range, const float* covariance,
                              float threshold, float precision,
                              const Moments& to) {
  const Sites sites = range;
  const Moments sums = to;
  const float laplace_scale = std::sqrt(threshold / 2);
  for (int j = 0; j < sites.size; j += kWidth) {
    const Vec a =
        load(sites.log_a + j) > kUnavailable ? load(sites.a + j) : Vec{};
    const Vec variance = sums.weight * threshold * a / (a + 1);
    const Vec size = sums.weight * laplace_scale * a / (a + 0.5F);
    for (int k = 0; k < sums.studies; ++k) {
      const float* row = covariance + k * sums.studies;
      Vec pull{};
      for (int l = 0; l < sums.studies; ++l) {
        pull += precision * row[l] * load(sites.gain + l * sites.stride + j) *
                load(sites.u + l * sites.u_stride + j);
      }
      const Vec gain = load(sites.gain + k * sites.stride + j);
      add_to(sums.sign(k) + j, gain > 0 ? pull * size : Vec{});
      add_to(sums.mean(k) + j, gain * pull * variance);
      add_to(sums.square(k) + j, gain * gain * row[k] * variance);
    }
  }
}

// Eliminating the components of effect t from each subset of the earlier
// effects gives the subsets that also hold t. An entry in the row of one of its
// components is thus needed for 2^t subsets, which run side by side. The last
// column is u.
H2D2R_KERNEL void score_subsets(const Subsets& subsets, float* table,
                                float* score) {
  const int last = subsets.first[subsets.size];
  float* entry[Subsets::kMostComponents][Subsets::kMostComponents + 1];
  for (int t = 0; t < subsets.size; ++t) {
    for (int i = subsets.first[t]; i < subsets.first[t + 1]; ++i) {
      for (int k = i; k <= last; ++k, table += Subsets::entry_size(t)) {
        entry[i][k] = table;
        store(table, splat(k < last ? subsets.d[i][k] : subsets.u[i]));
      }
    }
  }
  store(score, Vec{});
  for (int t = 0; t < subsets.size; ++t) {
    const int count = 1 << t;
    const int end = subsets.first[t + 1];
    const float variance = subsets.variance[t];
    for (int s = 0; s < count; s += kWidth) {
      Vec total = load(score + s) + subsets.log_odds[t];
      for (int c = subsets.first[t]; c < end; ++c) {
        // Rounding can leave d a little below zero.
        const Vec spread = 1 + larger(load(entry[c][c] + s), Vec{}) * variance;
        const Vec shrink = variance / spread;
        for (int i = c + 1; i < last; ++i) {
          const Vec ratio = load(entry[c][i] + s) * shrink;
          const int to = i < end ? s : count + s;
          const int from = c == subsets.first[t] ? s : to;
          for (int k = i; k <= last; ++k) {
            store(entry[i][k] + to,
                  load(entry[i][k] + from) - ratio * load(entry[c][k] + s));
          }
        }
        const Vec u = load(entry[c][last] + s);
        total +=
            0.5F * (subsets.precision * u * u * shrink - logarithm(spread));
      }
      store(score + count + s, total);
    }
  }
}

H2D2R_KERNEL WeightSums exponentiate(float* weight, int size) {
  // The floor leaves every weight zero when no site is available.
  Vec most = splat(-1e20F);
  const int whole = size / kWidth * kWidth;
  if (whole < size) {
    Vec lane;
    for (int i = 0; i < kWidth; ++i) lane[i] = i;
    const Vec last = lane < static_cast<float>(size - whole)
                         ? load(weight + whole)
                         : splat(kUnavailable);
    store(weight + whole, last);
    most = larger(last, most);
  }
  for (int j = 0; j < whole; j += kWidth) most = larger(load(weight + j), most);
  WeightSums sums{largest_lane(most), 0, {}};
  Vec lanes{};
  for (int j = 0; j < size; j += kWidth) {
    const Vec x = exponential(load(weight + j) - sums.log_unit);
    store(weight + j, x);
    lanes += x;
  }
  store(sums.lanes.data(), lanes);
  sums.total = lane_sum(lanes);
  return sums;
}
