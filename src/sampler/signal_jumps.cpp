// Moves between modes. A few effects leave and a few enter in one
// Metropolis-Hastings step, so a chain can pass from a variant that tags two
// signals to the signals themselves without visiting the poor states between.
//
// The first effect on each side is the pivot. It keeps its scale and pattern,
// and its site is summed over. The others, its partners, are placed by the
// window's attention. The acceptance ratio is the ratio of the two sides'
// weights.

#include <array>
#include <cmath>
#include <utility>

#include "sampler/signal_moves.h"

namespace h2d2r {
namespace {

// How many effects leave and enter; the reverse is equally likely. These are
// split and merge, a pair's joint move, a masked pair's birth and death, and
// the same with three effects.
constexpr std::array<std::pair<int, int>, 8> kJumpSizes{
    {{1, 2}, {1, 2}, {1, 2}, {2, 2}, {2, 2}, {0, 2}, {2, 3}, {1, 3}}};

// The standard deviation of a partner's log variance around the pivot's.
constexpr double kPartnerSpread = 1.5;

}  // namespace

void SignalMoves::jump() {
  auto [leaving, entering] = kJumpSizes[state_.random.below(kJumpSizes.size())];
  if (state_.random.uniform() < 0.5) std::swap(leaving, entering);
  if (leaving > collapsed_.size()) return;
  undo_ = collapsed_;
  double log_leaving = select_leaving(leaving) +
                       model_.prior.log_factor(collapsed_.total_scale());
  log_leaving += take_out_leaving();
  if (!try_entering(entering, log_leaving)) std::swap(collapsed_, undo_);
}

double SignalMoves::member_attention() const {
  double sum = 0;
  for (int i = 0; i < collapsed_.size(); ++i) {
    sum += collapsed_.window().group_attention(collapsed_.site_of(i));
  }
  return sum;
}

// Fills leaving_ by attention, and returns the log probability of that choice.
double SignalMoves::select_leaving(int count) {
  const Window& window = collapsed_.window();
  leaving_.clear();
  slots_.clear();
  for (int i = 0; i < collapsed_.size(); ++i) slots_.push_back(i);
  double total = member_attention();
  double probability = 1;
  for (int chosen = 0; chosen < count; ++chosen) {
    double left = state_.random.uniform() * total;
    double attention = 0;
    std::size_t at = 0;
    for (;; ++at) {
      attention = window.group_attention(collapsed_.site_of(slots_[at]));
      left -= attention;
      if (left <= 0 || at + 1 == slots_.size()) break;
    }
    leaving_.push_back(collapsed_.member(slots_[at]));
    slots_.erase(slots_.begin() + at);
    probability *= attention / total;
    total -= attention;
  }
  return std::log(probability);
}

// Removes leaving_, and returns its log weight.
double SignalMoves::take_out_leaving() {
  double log_weight = 0;
  for (const Effect& effect : leaving_) {
    collapsed_.remove(collapsed_.find(effect.variant));
    log_weight += &effect == &leaving_.front()
                      ? weigh_sites(effect).log_total()
                      : log_partner_weight(effect, leaving_.front());
  }
  return log_weight;
}

bool SignalMoves::try_entering(int count, double log_leaving) {
  Random& random = state_.random;
  const Window& window = collapsed_.window();
  const Proposals& proposals = model_.proposals;
  if (count == 0) {
    return random.accept(model_.prior.log_factor(collapsed_.total_scale()) +
                         std::log(proposals.class_density(leaving_[0])) -
                         log_leaving);
  }
  Effect pivot = leaving_.empty() ? proposals.large(random.uniform(), random)
                                  : leaving_[0];
  double log_weight =
      leaving_.empty() ? -std::log(proposals.class_density(pivot)) : 0;

  const int first_partner = collapsed_.size();
  for (int i = 1; i < count; ++i) {
    Effect partner = Proposals::with_variance(
        pivot, pivot.variance * std::exp(kPartnerSpread * random.normal()),
        random);
    partner.pattern = proposals.pattern_near(pivot.pattern, random);
    const int site = random.pick(window.cumulative_attention());
    if (!proposals.is_large(partner) || !collapsed_.is_available(site)) {
      return false;
    }
    partner.variant = window.variant(site);
    log_weight += log_partner_weight(partner, pivot);
    collapsed_.add(partner);
  }
  const WeightSums sums = weigh_sites(pivot);
  if (sums.total == 0) return false;
  const int site = pick_site(sums);
  pivot.variant = window.variant(site);

  // The probability that the reverse jump selects these effects.
  double total = member_attention();
  double selection =
      window.group_attention(site) / (total + window.group_attention(site));
  for (int i = first_partner; i < collapsed_.size(); ++i) {
    const double attention = window.group_attention(collapsed_.site_of(i));
    selection *= attention / total;
    total -= attention;
  }
  log_weight += sums.log_total() + std::log(selection) +
                model_.prior.log_factor(collapsed_.total_scale() + pivot.scale);
  if (!random.accept(log_weight - log_leaving)) return false;
  collapsed_.add(pivot);
  return true;
}

// Target over proposal for a partner that is not now a member.
double SignalMoves::log_partner_weight(const Effect& partner,
                                       const Effect& pivot) const {
  const Window& window = collapsed_.window();
  const int j = window.site(partner.variant);
  return window.log_a[j] + collapsed_.lone_effect(j).log_evidence(partner) -
         model_.proposals.log_near_ratio(partner.pattern, pivot.pattern) -
         std::log(window.attention(j)) -
         Proposals::log_normal_density(
             std::log(partner.variance / pivot.variance), kPartnerSpread);
}

}  // namespace h2d2r
