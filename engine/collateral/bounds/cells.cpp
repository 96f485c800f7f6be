#include "engine/collateral/bounds/cells.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "engine/numeric/knapsack.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();

// The rows that a cell's outcomes choose among: one slot per indicator, after one for the weights.
struct Slots {
  struct Choice {
    const double* numerator;
    const double* denominator;

    double step(std::size_t node) const { return numerator[node + 1] - numerator[node]; }
  };
  std::vector<Choice> choices;
  std::vector<std::uint32_t> ends;
  std::vector<std::size_t> indicators;

  std::span<const Choice> slot(std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends[index - 1];
    return std::span(choices).subspan(begin, ends[index] - begin);
  }
};

class CellSearch {
 public:
  CellSearch(const Mixture& numerator, const Mixture& denominator, std::vector<Cell> cells)
      : numerator_(numerator), denominator_(denominator), heap_(std::move(cells)) {
    for (std::size_t i = 0; i < numerator.indicators(); ++i) {
      if (heap_.front().allowed[i].count == 1) continue;
      for (int c = 0; c < numerator.categories(i) && !ratioVaries_; ++c) {
        ratioVaries_ = !std::ranges::equal(numerator.row(i, c), denominator.row(i, c));
      }
    }
  }

  Bracket run(CellWork work, const Bracket& known) {
    constexpr double kGapAccepted = 0.025, kNarrowGapAccepted = 0.06, kSlackTolerated = 0.2;
    found_ = known.reached;
    const auto soFar = [&] {
      const double bound = heap_.empty() ? found_ : std::max(found_, heap_.front().bound);
      return Bracket{std::min(known.bound, bound), found_};
    };
    std::ranges::make_heap(heap_, {}, &Cell::bound);
    while (!heap_.empty() && work_ < (soFar().isWithin(kSlackTolerated) ? work.usual : work.most)) {
      const Slots slots = slotsOf(heap_.front());
      found_ = std::max(found_, tryOutcome(heap_.front(), slots));
      const double gap = soFar().bound - found_;
      if (gap <= (isNarrow(heap_.front()) ? kNarrowGapAccepted : kGapAccepted) * std::abs(found_))
        break;
      std::ranges::pop_heap(heap_, {}, &Cell::bound);
      const Cell cell = std::move(heap_.back());
      heap_.pop_back();
      split(cell, slots);
    }
    return soFar();
  }

 private:
  Slots slotsOf(const Cell& cell) const {
    Slots slots{{{numerator_.logWeights.data(), denominator_.logWeights.data()}}, {1}, {0}};
    for (std::size_t i = 0; i < numerator_.indicators(); ++i) {
      const auto [first, count] = cell.allowed[i];
      for (int c = first; c < first + count; ++c) {
        slots.choices.push_back({numerator_.row(i, c).data(), denominator_.row(i, c).data()});
      }
      if (count == 0) continue;
      slots.ends.push_back(slots.choices.size());
      slots.indicators.push_back(i);
    }
    return slots;
  }

  // The step at which a cell's worst likelihood turns, counted from its offset.
  static std::size_t turningStep(const Cell& cell) {
    return std::min(cell.peak, cell.cone.lo.size() - 1);
  }

  // Further cuts would gain next to nothing.
  static bool isNarrow(const Cell& cell) {
    constexpr double kWidthMin = 0.08;
    return cell.cone.hi[turningStep(cell)] - cell.cone.lo[turningStep(cell)] < kWidthMin;
  }

  // Cuts at the worst likelihood's peak, or halves an indicator that outweighs what a cut can gain.
  void split(const Cell& cell, const Slots& slots) {
    constexpr double kDominantSpread = 0.45;
    const std::size_t k = turningStep(cell);
    const std::size_t node = cell.offset + k;
    const double lo = cell.cone.lo[k];
    const double width = cell.cone.hi[k] - lo;
    double widest = -1;
    std::size_t indicator = 0;
    for (std::size_t s = 1; s < slots.ends.size(); ++s) {
      const auto slot = slots.slot(s);
      if (slot.size() == 1) continue;
      const auto [least, most] =
          std::ranges::minmax(slot, {}, [node](const Slots::Choice& c) { return c.step(node); });
      // Many bins leave room for several peaks, which no cut rules out.
      const double spread = (most.step(node) - least.step(node)) *
                            (ratioVaries_ ? std::pow(slot.size() / 2.0, 0.2) : 1);
      if (spread > widest) widest = spread, indicator = slots.indicators[s];
    }
    if (widest > std::max(width, kDominantSpread) || (widest >= 0 && isNarrow(cell))) {
      const auto [first, count] = cell.allowed[indicator];
      const auto half = static_cast<Category>(count / 2);
      for (const Allowed part :
           {Allowed{first, half},
            Allowed{static_cast<Category>(first + half), static_cast<Category>(count - half)}}) {
        Cell child = cell;
        child.allowed[indicator] = part;
        if (tighten(child, child.cuts[0]) && tighten(child, child.cuts[1])) keep(std::move(child));
      }
      return;
    }
    const double middle = lo + width / 2 + std::clamp(-lo - width / 2, -width / 4, width / 4);
    for (const int side : {0, 1}) {
      Cell child = cell;
      child.cuts[side] = side == 0 ? Cut{node, 1, middle} : Cut{node, -1, -middle};
      if (tighten(child, child.cuts[side])) keep(std::move(child));
    }
  }

  // Pins each indicator that has only one way left to meet `cut`. False if nothing meets it.
  bool pinForced(Cell& cell, const Cut& cut) const {
    const Slots slots = slotsOf(cell);
    const auto size = [&cut](const Slots::Choice& choice) {
      return cut.sign * choice.step(cut.node);
    };
    double spare = -cut.least;
    for (std::size_t s = 0; s < slots.ends.size(); ++s) {
      spare += size(*std::ranges::max_element(slots.slot(s), {}, size));
    }
    for (std::size_t s = 1; s < slots.ends.size(); ++s) {
      const auto slot = slots.slot(s);
      const auto largest = std::ranges::max_element(slot, {}, size);
      const auto fits = [&](const Slots::Choice& c) { return size(*largest) - size(c) <= spare; };
      if (slot.size() > 1 && std::ranges::count_if(slot, fits) == 1) {
        Allowed& allowed = cell.allowed[slots.indicators[s]];
        allowed = {static_cast<Category>(allowed.first + (largest - slot.begin())), 1};
      }
    }
    return spare >= 0;
  }

  // Narrows the cell's cone by what `cut` implies. False if no outcome is left.
  bool tighten(Cell& cell, Cut cut) {
    constexpr double kRounding = 1e-9;
    cut.least -= kRounding;
    if (!pinForced(cell, cut)) return false;
    const Slots slots = slotsOf(cell);
    Cone& cone = cell.cone;
    std::vector<KnapsackChoice> choices(slots.choices.size());
    const auto narrow = [&](std::vector<double>& limits, double sign, auto rows) {
      for (std::size_t c = 0; c < choices.size(); ++c) {
        const auto [plus, minus] = rows(slots.choices[c]);
        choices[c] = {plus + cell.offset, minus + cell.offset,
                      cut.sign * slots.choices[c].step(cut.node)};
      }
      std::vector<double> bounds(limits.size());
      boundKnapsacks(choices, slots.ends, cut.least, bounds);
      for (std::size_t k = 0; k < limits.size(); ++k) {
        limits[k] = sign * std::min(sign * limits[k], bounds[k]);
      }
    };
    narrow(cone.hi, 1, [](auto c) { return std::pair(c.numerator + 1, c.numerator); });
    narrow(cone.lo, -1, [](auto c) { return std::pair(c.numerator, c.numerator + 1); });
    if (ratioVaries_) {
      narrow(cone.logRatio, 1, [](auto c) { return std::pair(c.numerator, c.denominator); });
    }
    work_ += static_cast<double>(choices.size() + 16) * static_cast<double>(cone.lo.size() + 8);
    for (std::size_t k = 0; k < cone.lo.size(); ++k) {
      if (cone.lo[k] > cone.hi[k] + kRounding * (1 + std::abs(cone.hi[k]))) return false;
    }
    return true;
  }

  void keep(Cell cell) {
    cell.adopt(boundCone(cell.cone, found_, cell.bound));
    heap_.push_back(std::move(cell));
    std::ranges::push_heap(heap_, {}, &Cell::bound);
  }

  // What each choice adds to the log ratio, to first order around the cell's worst likelihood.
  static std::vector<double> gainsIn(const Cell& cell, const Slots& slots) {
    std::vector<double> f(cell.cone.logRatio.size());
    for (std::size_t k = 0; k + 1 < f.size(); ++k) {
      f[k + 1] = f[k] + (k < cell.peak ? cell.cone.hi[k] : cell.cone.lo[k]);
    }
    std::vector<double> g = f;
    addScaled(g, -1, cell.cone.logRatio);
    normalizeLogs(f);
    normalizeLogs(g);
    std::vector<double> gains;
    gains.reserve(slots.choices.size());
    for (const auto& choice : slots.choices) {
      gains.push_back(dot(f, {choice.numerator + cell.offset, f.size()}) -
                      dot(g, {choice.denominator + cell.offset, g.size()}));
    }
    return gains;
  }

  // The log ratio of a real outcome that resembles the cell's worst likelihood.
  double tryOutcome(const Cell& cell, const Slots& slots) const {
    const std::vector<double> gains = gainsIn(cell, slots);
    const std::size_t k = turningStep(cell);
    const double target = std::min(std::max(0.0, cell.cone.lo[k]), cell.cone.hi[k]);
    std::vector<double> steps;
    steps.reserve(slots.choices.size());
    for (const auto& choice : slots.choices) steps.push_back(choice.step(cell.offset + k));
    std::vector<const double*> f(slots.ends.size());
    std::vector<const double*> g(slots.ends.size());
    // The multiplier on the step is tan(angle), so bisecting the angle covers every value.
    double angle = 0;
    for (int round = 0; round < 16; ++round) {
      const double multiplier = std::tan(angle);
      double total = 0;
      for (std::size_t s = 0, c = 0; s < slots.ends.size(); ++s) {
        std::size_t best = c;
        for (; c < slots.ends[s]; ++c) {
          if (gains[c] - gains[best] > multiplier * (steps[best] - steps[c])) best = c;
        }
        total += steps[best];
        f[s] = slots.choices[best].numerator;
        g[s] = slots.choices[best].denominator;
      }
      angle += std::ldexp(total < target ? 0.785 : -0.785, -round);
    }
    std::vector<double> scratch(numerator_.nodes());
    return logSumExpOfRows(f, scratch) - logSumExpOfRows(g, scratch);
  }

  const Mixture& numerator_;
  const Mixture& denominator_;
  // Whether an indicator that is not pinned differs between the two mixtures.
  bool ratioVaries_ = false;
  std::vector<Cell> heap_;
  double found_ = -kInfinite;
  double work_ = 0;
};

}  // namespace

void Cell::adopt(const ConeBound& found) {
  cone.trim(found.first, found.last);
  offset += found.first;
  peak = found.peak - found.first;
  bound = found.bound;
}

Bracket refineCells(const Mixture& numerator, const Mixture& denominator, std::vector<Cell> cells,
                    CellWork work, Bracket known) {
  return CellSearch(numerator, denominator, std::move(cells)).run(work, known);
}

}  // namespace lavex
