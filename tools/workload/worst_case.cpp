#include "tools/workload/worst_case.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "engine/bounds/enumeration.h"
#include "engine/numeric/vector.h"
#include "engine/position/loss_terms.h"

namespace lavex::workload {
namespace {

// Hill climbing over one indicator at a time.
class Climber {
 public:
  Climber(std::span<const LogTerm> terms, std::vector<Category> categories, bool withNa)
      : terms_(terms), categories_(std::move(categories)), first_(withNa ? kLeftOut : 0) {}

  double climb(Outcome& outcome) {
    sums_.clear();
    for (const LogTerm& term : terms_) sums_.push_back(term.mixture->logWeights);
    for (std::size_t i = 0; i < outcome.size(); ++i) add(i, outcome[i], 1);
    double best = valueWith(0, kLeftOut);
    // The most telling indicator goes first, or others would lead away from where it pays.
    const std::size_t start = mostTelling(outcome);
    for (bool improved = true; improved;) {
      improved = false;
      for (std::size_t turn = 0; turn < outcome.size(); ++turn) {
        const std::size_t i = (start + turn) % outcome.size();
        add(i, outcome[i], -1);
        for (Category c = first_; c < categories_[i]; ++c) {
          const double value = c == outcome[i] ? best : valueWith(i, c);
          if (value > best + 1e-9) best = value, outcome[i] = c, improved = true;
        }
        add(i, outcome[i], 1);
      }
    }
    return best;
  }

 private:
  static bool hasRow(const Mixture& mixture, std::size_t i, Category c) {
    return c != kLeftOut && i < mixture.indicators() && mixture.categories(i) > 0;
  }

  void add(std::size_t i, Category c, double sign) {
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      if (hasRow(*terms_[t].mixture, i, c)) addScaled(sums_[t], sign, terms_[t].mixture->row(i, c));
    }
  }

  std::size_t mostTelling(const Outcome& outcome) {
    std::pair best(-std::numeric_limits<double>::infinity(), std::size_t{0});
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      add(i, outcome[i], -1);
      for (Category c = first_; c < categories_[i]; ++c)
        best = std::max(best, {valueWith(i, c), i});
      add(i, outcome[i], 1);
    }
    return best.second;
  }

  double valueWith(std::size_t i, Category c) {
    double value = 0;
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      const Mixture& mixture = *terms_[t].mixture;
      scratch_.resize(mixture.nodes());
      value +=
          terms_[t].coefficient *
          (hasRow(mixture, i, c)
               ? logSumExpOfRows(
                     std::array{std::as_const(sums_[t]).data(), mixture.row(i, c).data()}, scratch_)
               : logSumExp(sums_[t]));
    }
    return value;
  }

  std::span<const LogTerm> terms_;
  // How many each indicator has.
  std::vector<Category> categories_;
  Category first_;
  std::vector<std::vector<double>> sums_;
  std::vector<double> scratch_;
};

// The outcome that speaks most for `node` against `rival`, with some answers left to chance.
Outcome startAt(Random& random, const Mixture& mixture, std::size_t node, std::size_t rival,
                double noise) {
  Outcome outcome(mixture.indicators(), kLeftOut);
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    const auto categories = static_cast<Category>(mixture.categories(i));
    if (categories == 0) continue;
    const auto support = [&](Category c) {
      return mixture.row(i, c)[node] - (rival == node ? 0 : mixture.row(i, c)[rival]);
    };
    outcome[i] = 0;
    for (Category c = 1; c < categories; ++c) {
      if (support(c) > support(outcome[i])) outcome[i] = c;
    }
    if (random.chance(noise)) outcome[i] = static_cast<Category>(random.below(categories));
  }
  return outcome;
}

}  // namespace

double worstLossFound(Random& random, std::span<const Leg> legs, const Roster& known, bool withNa) {
  constexpr double kEnumeratedMax = 1 << 18;
  constexpr std::size_t kStarts = 24;
  const LossTerms loss(legs, known);
  if (countOutcomes(loss.terms(), withNa) <= kEnumeratedMax) {
    return enumerateMaximum(loss.terms(), withNa);
  }
  const Mixture shape = legs.back().after->joint(known, false);
  std::vector<Category> categories(shape.indicators());
  for (std::size_t i = 0; i < categories.size(); ++i) categories[i] = shape.categories(i);
  Climber climber(loss.terms(), categories, withNa);
  double best = -std::numeric_limits<double>::infinity();
  Outcome leader;
  for (std::size_t start = 0; start < 2 * kStarts; ++start) {
    // Half of the starts sweep the nodes, and half shake the best outcome so far.
    const std::size_t node = (shape.nodes() - 1) * (start % kStarts) / (kStarts - 1);
    const bool isExtreme = start == 0 || start == kStarts - 1;
    Outcome outcome = isExtreme ? startAt(random, shape, node, shape.nodes() - 1 - node, 0)
                                : startAt(random, shape, node, node, random.uniform(0, 1));
    const double shaken = random.uniform(0.02, 0.3);
    const double naShare = withNa && !isExtreme && start % 2 == 1 ? random.uniform(0.3, 1) : 0;
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      if (random.chance(naShare)) outcome[i] = kLeftOut;
      if (start >= kStarts && !random.chance(shaken)) outcome[i] = leader[i];
    }
    const double value = climber.climb(outcome);
    if (value > best) best = value, leader = outcome;
  }
  return withNa && std::ranges::none_of(known, &Indicator::isFinal) ? std::max(best, 0.0) : best;
}

}  // namespace lavex::workload
