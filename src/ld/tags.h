#ifndef H2D2R_LD_TAGS_H
#define H2D2R_LD_TAGS_H

#include <vector>

#include "model/matrix.h"

namespace h2d2r {

struct TagRule {
  double min_abs_r;
  // The most that a proxy's z may move a log Bayes factor from its tag's.
  double max_log_bf_gap;
};

// Takes variants by falling |z|. Each that has no tag yet becomes the tag of
// itself and of every free variant that meets the rule. Returns each variant's
// tag, from 0. A z of NaN comes last.
std::vector<int> choose_tags(const Matrix& ld, const std::vector<double>& z,
                             const TagRule& rule);

// Each variant's sum of squared correlations. In a large locus, those with
// distant variants are estimated from a sample of them.
std::vector<double> sum_r2(const Matrix& ld, int threads);

}  // namespace h2d2r

#endif
