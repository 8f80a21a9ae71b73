#ifndef H2D2R_SAMPLER_COMPONENTS_H
#define H2D2R_SAMPLER_COMPONENTS_H

#include <vector>

#include "sampler/state.h"
#include "simd/floats.h"

namespace h2d2r {

// Effects taken apart. An effect that acts in r studies is the sum of r fixed
// directions, each times an independent normal with the effect's variance. The
// algebra of many studies is thus that of one, with a row for each component.
class Components {
 public:
  void reset(const Model& model);

  int size() const { return static_cast<int>(owners_.size()); }

  // Appends at least one component, marked with `owner`.
  void append(const Effect& effect, int owner);

  // The last component takes the place of the one removed.
  void remove(int c);

  int owner(int c) const { return owners_[c]; }
  void rename_owner(int from, int to);

  // What one unit of the component adds to the effect in each study.
  const float* direction(int c) const { return &values_[c * width_]; }

  // The multiple of its variant's column that one unit takes from each feed.
  const float* image(int c) const { return direction(c) + studies_; }

  // Images are padded with zeros to this.
  int image_width() const { return width_ - studies_; }

  // For each owner, sums the images of the first `count` components that are
  // its own, each times its weight.
  void sum_images(const double* weights, int count, int owners,
                  float* out) const;

  // The entries of W between component c and those up to it, given those of
  // each matrix between their owners: entries[owner * matrices + matrix].
  void cross(int c, const float* entries, float* out) const;

  // The component's score, from each study's at u[study * stride].
  double score(int c, const float* u, int stride) const;

 private:
  const Model* model_ = nullptr;
  int studies_ = 0;
  int width_ = 0;
  std::vector<int> owners_;
  Floats values_;  // each component's direction, then its image
};

}  // namespace h2d2r

#endif
