#ifndef H2D2R_SAMPLER_COLLAPSED_H
#define H2D2R_SAMPLER_COLLAPSED_H

#include <vector>

#include "sampler/columns.h"
#include "sampler/components.h"
#include "sampler/lone_effect.h"
#include "simd/kernels.h"

namespace h2d2r {

// The large effects of a window with their thetas integrated out. For every
// site it keeps the Evidence that one more effect would see, so an effect can
// be moved as if all the others had adjusted to it. Adding or removing one of L
// members costs O(L * sites) for each pair of studies. A copy serves as an undo
// point.
class Collapsed {
 public:
  // Takes the window's large effects out of `state`.
  void open(const Model& model, State& state, Columns& columns);

  // Returns the members to the state, with thetas drawn jointly.
  void close();

  // Takes them out again. Nothing else may have touched the state since.
  void reopen();

  int size() const { return static_cast<int>(members_.size()); }
  const Effects& members() const { return members_; }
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

  Sites sites() const { return window().sites(u_, d_, log_a_); }
  bool is_available(int site) const { return log_a_[site] > kUnavailable; }

  // The sites as they would be without the members.
  Sites sites_alone() const {
    return window().sites(base_, window().d, log_a_);
  }

  // Writes the weight of each site for an effect like this.
  WeightSums weigh(const Effect& effect, float* weights) const {
    return h2d2r::weigh(sites(), model_->slab(effect, state_->precision),
                        weights);
  }

  // The weight of its being at none of them, in the unit of `sums`.
  double absent_weight(const Effect& effect, const WeightSums& sums) const {
    return window().proposals.class_density(effect) *
           std::exp(-sums.log_unit -
                    model_->log_factor_gain(total_scale(), effect.scale));
  }

  // Writes the logs of the sites' weights.
  void score(const Effect& effect, float* scores) const {
    kernels().score_sites(sites(), model_->slab(effect, state_->precision),
                          scores);
  }

  LoneEffect lone_effect(int site) const {
    return {*model_, *state_, window().variant(site), sites(), site};
  }

  // Throws Runaway if the members' posterior means are huge and cancel.
  void check_bounded() const;

  // Appends a member.
  void add(const Effect& effect);

  // The last member takes the place of the one removed.
  Effect remove(int i);

 private:
  double& covariance(int i, int k) { return covariance_[i * capacity_ + k]; }
  void reserve(int count);
  const double* sum_components(const double* values) const;
  void add_component(int c, int site, double prior_precision);
  void remove_component(int c);
  void update_sites(int count, double u_step, double d_step);
  void finish_updates();
  void update_means(int count, double mean_step, double covariance_step);

  const Model* model_ = nullptr;
  State* state_ = nullptr;
  Columns* columns_ = nullptr;
  bool closed_ = false;
  int matrices_ = 0;
  double background_scale_ = 0;
  Effects members_;
  std::vector<const float*> member_columns_;  // one of each matrix for each

  // The posterior of the members' components.
  Components components_;
  std::vector<double> mean_;
  std::vector<double> covariance_;  // times the precision
  int capacity_ = 0;

  Floats base_;  // u without the members
  Floats u_;
  Floats d_;
  Floats log_a_;
};

}  // namespace h2d2r

#endif
