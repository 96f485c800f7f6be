#include "engine/families/continuous/bounds/ratio.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/bounds/rivals.h"
#include "engine/families/continuous/bounds/cones.h"
#include "engine/families/continuous/bounds/slack.h"

namespace lavex::continuous {
namespace {

constexpr double kNoBound = std::numeric_limits<double>::infinity();

// Picks the methods for one comparison, cheapest first.
class RatioBound {
 public:
  RatioBound(const Side& numerator, const Side& denominator)
      : comparison_(numerator, denominator), fewChanged_(differInFew(numerator, denominator)) {}

  double compute(EnvelopeCache& cache) const {
    // Where the likelihood is log-concave, the cones themselves show whether a grid is wide enough.
    if (fewChanged_ && !comparison_.anyBinned && comparison_.numerator.known.isLogConcave()) {
      if (const auto envelope = cache.reuse(comparison_.common, comparison_.step)) {
        Cones cones = pinnedCones(comparison_, *envelope, envelope->grid);
        if (cones.contained) return fromPinned(std::move(cones));
      }
    }
    const Grid grid = comparison_.grid();
    const bool pins = fewChanged_ && changedRows() * grid.count <= kPinnedValuesMax;
    if (!pins && comparison_.fitsTable(grid)) {
      const Comparison::Tables tables = comparison_.tabulate(grid);
      Cones cones = coneOfTables(comparison_, grid, tables);
      return std::min(cones.bound, searched(tables, std::move(cones.cells)));
    }
    if (!pins) return coneWithoutTables(comparison_, grid, cache).bound;
    const auto envelope = cache.covering(comparison_.common, grid);
    return fromPinned(pinnedCones(comparison_, *envelope, grid));
  }

 private:
  static constexpr double kExactOutcomesMax = 4096;
  // In multiplications: about a millisecond.
  static constexpr double kEnumerationWorkMax = 1.5e7;
  // Pinned cones and their rows take up to seven times this many values.
  static constexpr std::size_t kPinnedValuesMax = kTableMax / 10;

  bool mustBeExact() const { return comparison_.outcomes <= kExactOutcomesMax; }

  std::size_t changedRows() const {
    std::size_t rows = 0;
    for (const std::size_t i : comparison_.changed) {
      rows += comparison_.denominator.unknown[i].categories;
    }
    return rows;
  }

  double fromPinned(Cones cones) const {
    // With yes/no questions, a cone's extremes are real outcomes.
    if (cones.isWorstAtExtreme() && comparison_.commonBinned == 0) return cones.bound;
    if (!mustBeExact() && tightenCheaply(comparison_, cones)) return cones.bound;
    std::size_t first = cones.grid.count;
    std::size_t end = 0;
    for (Cell& cell : cones.cells) {
      // Some were only shown to lie below an extreme that no outcome may reach.
      if (comparison_.anyBinned) cell.adopt(boundCone(cell.cone, -kNoBound, cell.bound));
      first = std::min(first, cell.offset);
      end = std::max(end, cell.offset + cell.cone.logRatio.size());
    }
    const Grid grid{cones.grid.step, cones.grid.first + static_cast<std::int64_t>(first),
                    end - first};
    if (!comparison_.fitsTable(grid)) return cones.bound;
    for (Cell& cell : cones.cells) cell.offset -= first;
    return std::min(cones.bound, searched(comparison_.tabulate(grid), std::move(cones.cells)));
  }

  // Small markets can afford more passes over their table, and the largest stay within a second.
  CellWork cellWork(std::size_t nodes) const {
    constexpr double kWorkMax = 1e8, kPersistence = 8;
    // About 50 ms, and 5 for yes/no questions, whose markets are the busy ones.
    const double persistentMax = comparison_.anyBinned ? 5e7 : 5e6;
    const double passes = comparison_.anyBinned || fewChanged_ ? 12 : 50;
    const double usual = std::clamp(passes * static_cast<double>(nodes * comparison_.rows),
                                    comparison_.anyBinned ? 3e6 : 3e5, kWorkMax);
    return {usual, std::max(usual, std::min(kPersistence * usual, persistentMax))};
  }

  double searched(const Comparison::Tables& tables, std::vector<Cell> cells) const {
    const auto& [above, below] = tables;
    // Many changed bins give likelihoods of several peaks, on which cells gain little.
    const bool rivalsFirst = comparison_.anyBinned && !fewChanged_;
    const double affordable = kEnumerationWorkMax * (rivalsFirst ? 8 : 1);
    if (mustBeExact() || comparison_.outcomes * above.nodes() <= affordable) {
      return enumerateMaximum(std::array{LogTerm{&above, 1}, LogTerm{&below, -1}});
    }
    constexpr double kSlackAccepted = 0.1;
    Bracket found = rivalsFirst ? boundByRivals(above, below) : Bracket{};
    if (found.isWithin(kSlackAccepted)) return found.bound;
    const CellWork work = cellWork(above.nodes());
    found = refineCells(above, below, std::move(cells), work, found);
    if (rivalsFirst || found.isWithin(kSlackAccepted)) return found.bound;
    // Rivals read a value about six times as fast, so they get about as long as the cells had.
    return std::min(found.bound,
                    boundByRivals(above, below, std::min(6 * work.most, kRivalWorkMax)).bound);
  }

  Comparison comparison_;
  bool fewChanged_;
};

Side withoutUnknownBins(Side side) {
  std::ranges::replace_if(side.unknown, &Response::isBinned, Response{});
  return side;
}

}  // namespace

double boundLogRatio(const Side& numerator, const Side& denominator, EnvelopeCache& cache) {
  const double bound = RatioBound(numerator, denominator).compute(cache);
  // A cone lets a binned likelihood climb without end, but the floor caps what it can add.
  double gain = 0;
  for (const Response& response : denominator.unknown) {
    if (response.isBinned()) gain += gainOf(response);
  }
  if (gain == 0 || bound <= gain) return bound;
  EnvelopeCache unshared;
  return std::min(bound, gain + boundLogRatio(withoutUnknownBins(numerator),
                                              withoutUnknownBins(denominator), unshared));
}

double boundLoss(const Parameters& before, const Parameters& after, const Roster& known,
                 EnvelopeCache& cache) {
  const Side numerator = Side::of(before, before.frame, known);
  const Side denominator = Side::of(after, after.frame, known);
  if (areFramesClose(before.frame, after.frame) && differInFew(numerator, denominator)) {
    return boundLogRatio(numerator, denominator, cache);
  }
  double bound = kNoBound;
  for (const Frame& frame : alignments(before, after, known)) {
    EnvelopeCache unshared;
    bound = std::min(bound, boundLogRatio(numerator, Side::of(after, frame, known), unshared));
  }
  return bound;
}

}  // namespace lavex::continuous
