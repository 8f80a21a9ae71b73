#ifndef H2D2R_SAMPLER_COLLAPSED_H
#define H2D2R_SAMPLER_COLLAPSED_H

#include <vector>

#include "sampler/state.h"
#include "sampler/window.h"
#include "simd/kernels.h"

namespace h2d2r {

// The large effects of a window with their thetas integrated out. For every
// site it keeps the u and d that one more effect would see, so an effect can be
// moved as if all the others had adjusted to it. Adding or removing one of K
// members costs O(K * sites). A copy serves as an undo point.
class Collapsed {
 public:
  // Takes the window's large effects out of `state`.
  void open(const Model& model, State& state, Columns& columns);

  // Returns the members to `state`, with thetas drawn jointly.
  void close(State& state);

  int size() const { return static_cast<int>(members_.size()); }
  const Effect& member(int i) const { return members_[i]; }
  int find(int variant) const {
    int i = 0;
    while (members_[i].variant != variant) ++i;
    return i;
  }
  int site_of(int i) const { return window().site(members_[i].variant); }
  const Window& window() const { return columns_->window(); }

  // Of all active effects, members or not.
  double total_scale() const;
  double background_scale() const { return background_scale_; }

  // The site's u without the members.
  float base(int site) const { return base_[site]; }

  Sites sites() const {
    return {u_.data(), d_.data(), window().a.data(), log_a_.data(),
            window().size()};
  }
  bool is_available(int site) const { return log_a_[site] > kUnavailable; }

  // Throws Runaway if the members' posterior means are huge and cancel.
  void check_bounded() const;

  // Appends a member.
  void add(const Effect& effect);

  // The last member takes the place of the one removed.
  Effect remove(int i);

 private:
  double& covariance(int i, int k) { return covariance_[i * capacity_ + k]; }
  double covariance(int i, int k) const {
    return covariance_[i * capacity_ + k];
  }
  void reserve(int count);
  void update_sites(const float* base, double u_step, double d_step);
  void update_members(double mean_step, double covariance_step);

  Columns* columns_ = nullptr;
  double precision_ = 1;
  double background_scale_ = 0;
  Effects members_;  // theta holds the posterior mean
  std::vector<const float*> member_columns_;
  std::vector<double> covariance_;  // of the thetas, times the precision
  int capacity_ = 0;
  Floats base_;  // the residual without the members
  Floats u_;
  Floats d_;
  Floats log_a_;

  std::vector<double> direction_;
  Floats coefficients_;
  Floats column_;
};

}  // namespace h2d2r

#endif
