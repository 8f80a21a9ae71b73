#ifndef H2D2R_SAMPLER_DRAWS_H
#define H2D2R_SAMPLER_DRAWS_H

#include <vector>

#include "model/patterns.h"
#include "model/terms.h"

namespace h2d2r {

// Sparse posterior draws: draw i holds entries start[i] to start[i + 1] - 1.
// Several chains are stored one after another, with equal lengths.
struct Draws {
  int size() const { return static_cast<int>(start.size()) - 1; }

  // Ends the draw that the latest entries belong to.
  void finish_draw() { start.push_back(static_cast<int>(variant.size())); }

  // Appends every `step`th draw of `other`.
  void append(const Draws& other, int step = 1) {
    const auto copy = [](auto& to, const auto& from, int begin, int end) {
      to.insert(to.end(), from.begin() + begin, from.begin() + end);
    };
    for (int i = 0; i < other.size(); i += step) {
      const int begin = other.start[i];
      const int end = other.start[i + 1];
      copy(variant, other.variant, begin, end);
      copy(theta, other.theta, begin * studies, end * studies);
      copy(pattern, other.pattern, begin, end);
      finish_draw();
    }
  }

  // The effects on one study in draw i.
  Terms terms(int i, int study) const {
    Terms drawn;
    drawn.reserve(start[i + 1] - start[i]);
    for (int at = start[i]; at < start[i + 1]; ++at) {
      drawn.push_back({variant[at], theta[at * studies + study]});
    }
    return drawn;
  }

  std::vector<int> start{0};
  std::vector<int> variant;
  std::vector<float> theta;  // for each entry, one for each study
  std::vector<Pattern> pattern{};
  int studies = 1;
};

}  // namespace h2d2r

#endif
