// One effect's normal posterior at a site, written once for a number and for a
// vector of sites. It is included where Vec, Real, load, splat, larger and
// H2D2R_KERNEL are defined, so it has no include guard.
//
// With S the slab's correlations, v its variance and G the gains, the effect is
// G x, where x has precision M / v and mean v M^-1 G u, for M = S^-1 + v G d G.
// This factorises M = L diag(pivot) L'. kRank is the slab's rank, or 0 for any.
template <int kRank>
struct Conditional {
  static constexpr int kRoom = kRank > 0 ? kRank : kMostStudies;

  H2D2R_KERNEL Conditional(const Evidence<Real>& at, const Slab& slab, int site)
      : rank(kRank > 0 ? kRank : slab.rank) {
#pragma GCC unroll 5
    for (int q = 0; q < rank; ++q) {
      const int study = slab.studies[q];
      const Real* d = at.d + triangle(study) * at.stride + site;
      gain[q] = load(at.gain + study * at.stride + site);
      const Vec scaled = gain[q] * slab.variance;
      Vec left = slab.inverse_diagonal +
                 scaled * gain[q] * load(d + study * at.stride);
      Vec score = gain[q] * load(at.u + study * at.u_stride + site);
      Vec row[kRoom];
#pragma GCC unroll 5
      for (int p = 0; p < q; ++p) {
        Vec entry = slab.inverse_off_diagonal +
                    scaled * gain[p] * load(d + slab.studies[p] * at.stride);
#pragma GCC unroll 5
        for (int s = 0; s < p; ++s) entry -= row[s] * lower[p][s];
        row[p] = entry;
        lower[q][p] = entry * inverse[p];
        left -= entry * lower[q][p];
        score -= lower[q][p] * y[p];
      }
      // The prior alone gives 1, but rounding can leave d a little indefinite.
      pivot[q] = larger(left, splat(1));
      inverse[q] = 1 / pivot[q];
      y[q] = score;
    }
  }

  // The log Bayes factor against no effect.
  H2D2R_KERNEL Vec log_evidence(const Slab& slab) const {
    // More pivots than this in one product could overflow.
    constexpr int kRun = 3;
    Vec fit = splat(0);
    Vec penalty = splat(slab.log_determinant);
    Vec product = splat(1);
#pragma GCC unroll 5
    for (int q = 0; q < rank; ++q) {
      fit += y[q] * y[q] * inverse[q];
      product *= pivot[q];
      if (q % kRun != kRun - 1 && q != rank - 1) continue;
      penalty += logarithm(product);
      product = splat(1);
    }
    return 0.5F * (slab.precision * slab.variance * fit - penalty);
  }

  // x = L'^-1 x.
  H2D2R_KERNEL void solve_back(Vec* x) const {
#pragma GCC unroll 5
    for (int q = rank - 1; q > 0; --q) {
#pragma GCC unroll 5
      for (int p = 0; p < q; ++p) x[p] -= lower[q][p] * x[q];
    }
  }

  // Entry q of the diagonal of M^-1.
  H2D2R_KERNEL Vec inverse_diagonal(int q) const {
    Vec column[kRoom];
    Vec sum = inverse[q];
#pragma GCC unroll 5
    for (int p = q + 1; p < rank; ++p) {
      Vec entry = -lower[p][q];
#pragma GCC unroll 5
      for (int s = q + 1; s < p; ++s) entry -= lower[p][s] * column[s];
      column[p] = entry;
      sum += entry * entry * inverse[p];
    }
    return sum;
  }

  const int rank;
  Vec gain[kRoom];
  Vec lower[kRoom][kRoom];
  Vec pivot[kRoom];
  Vec inverse[kRoom];  // of the pivots
  Vec y[kRoom];        // L^-1 G u
};
