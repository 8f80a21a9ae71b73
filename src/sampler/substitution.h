#ifndef H2D2R_SAMPLER_SUBSTITUTION_H
#define H2D2R_SAMPLER_SUBSTITUTION_H

#include <utility>
#include <vector>

#include "sampler/reserves.h"
#include "sampler/squad.h"

namespace h2d2r {

// A move between modes that the chains have already seen, however many effects
// they differ in. It draws reserves, picks a squad from them and the members,
// weighs every subset of the squad, and makes one subset the members.
//
// Nothing before that last step depends on which of the squad are members now,
// so it is a Gibbs step in the space that includes the reserves.
class Substitution {
 public:
  Substitution(const Model& model, State& state)
      : model_(model), state_(state) {}

  void make(const Reserves& reserves, Collapsed& collapsed);

 private:
  void pick_squad(const Reserves& reserves, const Collapsed& collapsed);
  void score_subsets(const Reserves& reserves, const Collapsed& collapsed);
  double squad_scale(int subset) const;
  int choose(int present);

  const Model& model_;
  State& state_;
  std::vector<std::pair<int, int>> ranked_members_;  // rank, member
  Effects players_;  // the squad, then the other members
  int present_ = 0;  // a bit for each of the squad that is a member
  int squad_size_ = 0;
  double rest_scale_ = 0;  // of the active effects outside the squad
  double slope_ = 0;
  Squad squad_;
  Floats scores_;
};

}  // namespace h2d2r

#endif
