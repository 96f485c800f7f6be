#include "engine/continuous/summed_loss.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/bounds/shared_cells.h"
#include "engine/continuous/side.h"
#include "engine/numeric/relaxation.h"

namespace lavex::continuous {
namespace {

struct Resolution {
  std::size_t nodes = 0;
  std::size_t cuts = 0;
  std::vector<double> multipliers;

  // In values read, for each value of a leg's table.
  double passes() const { return static_cast<double>(12 + cuts * multipliers.size()); }
};

// The finest that `work` pays for, in values read for each row of the tables.
Resolution resolutionFor(double work) {
  const std::array<Resolution, 5> choices{{{512, 39, {0.25, 0.5, 0.7, 0.85, 1, 1.2, 1.4, 2, 3}},
                                           {256, 23, {0.5, 0.7, 0.85, 1, 1.2, 1.5, 2}},
                                           {192, 15, {0.5, 0.8, 1.1, 1.6}},
                                           {128, 9, {0.7, 1.2}},
                                           {64, 5, {0.7, 1.2}}}};
  const auto isPaidFor = [work](const Resolution& choice) {
    return static_cast<double>(choice.nodes) * choice.passes() <= work;
  };
  return *std::find_if(choices.begin(), choices.end() - 1, isPaidFor);
}

// Each indicator's mean curve in z, over the states before the legs.
Side averageSide(std::span<const Passage> legs, const Roster& known) {
  Parameters average = std::ranges::max_element(legs, {}, [](const Passage& leg) {
                         return leg.before.size();
                       })->before;
  std::vector<Curve> curves(average.size());
  std::vector<double> counts(average.size());
  for (const Passage& leg : legs) {
    for (std::size_t i = 0; i < leg.before.size(); ++i) {
      curves[i] = curves[i].towards(leg.before.inZ(i), 1 / ++counts[i]);
    }
  }
  average.frame = {};
  average.curves = std::make_shared<const std::vector<Curve>>(std::move(curves));
  return Side::of(average, {}, known);
}

// The most that the second derivative of one answer's log ratio can be off 0, within `span`.
double bendOf(const Response& before, const Response& after, const Span& span) {
  // The greatest second and third derivatives of log F.
  const double second = before.link == Link::logit ? 0.25 : 1;
  const double third = before.link == Link::logit ? 0.1 : 0.3;
  const Line apart{before.curve.slope - after.curve.slope,
                   before.curve.intercept - after.curve.intercept};
  const double distance = std::max(std::abs(apart.at(span.from)), std::abs(apart.at(span.to)));
  const auto [flatter, steeper] =
      std::minmax({before.curve.slope * before.curve.slope, after.curve.slope * after.curve.slope});
  return second * (steeper - flatter) + flatter * std::min(third * distance, second);
}

// One end of a leg, in the leg's coordinate.
struct End {
  Side side;
  // The curves of the indicators that count in `side.known`.
  std::vector<Response> finals;

  static End of(const Parameters& parameters, const Frame& coordinate, const Roster& known) {
    End end{Side::of(parameters, coordinate, known)};
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (known[i].isFinal() && known[i].value != kLeftOut) {
        end.finals.push_back(parameters.responseIn(i, coordinate));
      }
    }
    return end;
  }

  bool isLogConcave() const {
    return side.known.isLogConcave() && std::ranges::none_of(side.unknown, &Response::isBinned);
  }
};

// The same for a whole leg's log ratio, whatever the outcome.
double bendOf(const End& before, const End& after, const Span& span) {
  const auto precision = [](const End& end) { return std::pow(end.side.known.prior().scale, -2); };
  double bend = std::abs(precision(before) - precision(after));
  for (std::size_t i = 0; i < before.finals.size(); ++i) {
    bend += bendOf(before.finals[i], after.finals[i], span);
  }
  for (std::size_t i = 0; i < before.side.unknown.size(); ++i) {
    bend += bendOf(before.side.unknown[i], after.side.unknown[i], span);
  }
  return bend;
}

class SummedLoss {
 public:
  SummedLoss(const Side& reference, const Resolution& resolution)
      : reference_(reference),
        resolution_(resolution),
        grid_(gridOf(reference, resolution)),
        cells_(reference.tabulate(grid_, reference), resolution.cuts, resolution.multipliers) {}

  // False once the work runs out.
  bool add(const Passage& leg, const Roster& known) {
    const End before = End::of(leg.before, leg.before.frame, known);
    const End after = End::of(leg.after, coordinateLike(leg.before, leg.after, known), known);
    if (changedIn(before, after) <= 1) {
      return add(before, after, LegTable::Mean::exponential, leg.liquidity);
    }
    // With many curves changed, exp(ratio) at its worst grows faster than the tails fall. So the
    // curves change first, and the prior after them.
    const End between{{before.side.known, after.side.unknown}, before.finals};
    return add(before, between, LegTable::Mean::arithmetic, leg.liquidity) &&
           add(between, after, LegTable::Mean::exponential, leg.liquidity);
  }

  double bound() const { return cells_.bound(); }

 private:
  // About a second.
  static constexpr double kWorkMax = 1.5e10;

  static Grid gridOf(const Side& reference, const Resolution& resolution) {
    const Span support = reference.support();
    return Grid::covering(support, support.width() / static_cast<double>(24 + 8 * resolution.cuts));
  }

  static std::size_t changedIn(const End& before, const End& after) {
    std::size_t changed = 0;
    for (std::size_t i = 0; i < before.side.unknown.size(); ++i) {
      changed += before.side.unknown[i] == after.side.unknown[i] ? 0 : 1;
    }
    return changed;
  }

  // The least-squares ratio of this side's slopes to the reference's.
  double slopeRatio(const Side& side) const {
    double products = 0;
    double squares = 1e-30;
    for (std::size_t i = 0; i < side.unknown.size(); ++i) {
      products += side.unknown[i].curve.slope * reference_.unknown[i].curve.slope;
      squares += reference_.unknown[i].curve.slope * reference_.unknown[i].curve.slope;
    }
    return std::abs(products) / squares;
  }

  // Cutting the state after short only loosens the bound, so the nodes span the one before.
  bool add(const End& before, const End& after, LegTable::Mean mean, double liquidity) {
    const Span span = before.side.support();
    const double fineStep = std::min(before.side.step(), after.side.step());
    const double fine = std::ceil((span.width() / fineStep + 1) / kRelaxedNodes) * kRelaxedNodes;
    const auto wanted = static_cast<double>(resolution_.nodes);
    const bool isCoarse = fine > wanted && before.isLogConcave();
    const double count = isCoarse ? wanted : fine;
    const double values = count * static_cast<double>(reference_.rows() + 10);
    work_ += values * resolution_.passes();
    if (work_ > kWorkMax || values > kTableMax / 4) return false;

    const double step = span.width() / (count - 1);
    std::vector<double> nodes(static_cast<std::size_t>(count));
    for (std::size_t k = 0; k < nodes.size(); ++k) nodes[k] = span.from + step * k;
    LegTable table = tabulate(before.side, after.side, nodes, mean);
    table.liquidity = liquidity;
    table.stepRatio = slopeRatio(before.side) * step / grid_.step;
    table.isCoarse = isCoarse;
    const double sag = isCoarse ? bendOf(before, after, span) * step * step / 8 : 0;
    for (double& value : table.ratio.logWeights) value += sag;
    cells_.add(std::move(table));
    return true;
  }

  // An indicator that joined later gets rows of zeros.
  LegTable tabulate(const Side& before, const Side& after, std::span<const double> nodes,
                    LegTable::Mean mean) const {
    std::vector<int> all(reference_.unknown.size());
    std::ranges::transform(reference_.unknown, all.begin(), &Response::categories);
    std::vector<int> changed(all.size());
    for (std::size_t i = 0; i < before.unknown.size(); ++i) {
      changed[i] = before.unknown[i] == after.unknown[i] ? 0 : all[i];
    }
    LegTable table{{nodes.size(), all}, {nodes.size(), changed}, mean};
    const bool isBaseAfter = mean == LegTable::Mean::exponential;
    const Side& base = isBaseAfter ? after : before;
    const Side& other = isBaseAfter ? before : after;
    const auto intoRatio = [isBaseAfter](std::span<double> ratio, std::span<const double> ofBase) {
      const double sign = isBaseAfter ? 1 : -1;
      for (std::size_t k = 0; k < ratio.size(); ++k) ratio[k] = sign * (ratio[k] - ofBase[k]);
    };
    table.base.logWeights = base.known.logDensity(nodes);
    table.ratio.logWeights = other.known.logDensity(nodes);
    intoRatio(table.ratio.logWeights, table.base.logWeights);
    for (std::size_t i = 0; i < base.unknown.size(); ++i) {
      base.unknown[i].fillRows(nodes, table.base.rows(i));
      if (changed[i] == 0) continue;
      other.unknown[i].fillRows(nodes, table.ratio.rows(i));
      intoRatio(table.ratio.rows(i), table.base.rows(i));
    }
    return table;
  }

  const Side& reference_;
  const Resolution& resolution_;
  Grid grid_;
  SharedCells cells_;
  double work_ = 0;
};

}  // namespace

double boundSummedLoss(std::span<const Passage> legs, const Roster& known, double share) {
  constexpr double kFullWork = 4e8;
  const Side reference = averageSide(legs, known);
  const Resolution resolution =
      resolutionFor(share * kFullWork / static_cast<double>(legs.size() * (reference.rows() + 10)));
  SummedLoss sum(reference, resolution);
  for (const Passage& leg : legs) {
    if (!sum.add(leg, known)) return std::numeric_limits<double>::infinity();
  }
  return sum.bound();
}

}  // namespace lavex::continuous
