#include "engine/families/continuous/bounds/leg_table.h"

#include <algorithm>
#include <cmath>

#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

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

// The same for a whole log ratio, whatever the outcome.
double bendOf(const LegEnd& before, const LegEnd& after, const Span& span) {
  const auto precision = [](const Frame& prior) { return 1 / (prior.scale * prior.scale); };
  double bend =
      std::abs(precision(before.side.known.prior()) - precision(after.side.known.prior()));
  for (std::size_t i = 0; i < before.finals.size(); ++i) {
    bend += bendOf(before.finals[i], after.finals[i], span);
  }
  for (std::size_t i = 0; i < before.side.unknown.size(); ++i) {
    bend += bendOf(before.side.unknown[i], after.side.unknown[i], span);
  }
  return bend;
}

// The log integrand before the leg, less its maximum, for the highest or the lowest outcome.
std::vector<double> extremeShape(const LegTable& table, const Side& before, double direction) {
  const bool isBaseAfter = table.mean == LegTable::Mean::exponential;
  std::vector<const double*> rows{table.base.logWeights.data()};
  if (isBaseAfter) rows.push_back(table.ratio.logWeights.data());
  for (std::size_t i = 0; i < before.unknown.size(); ++i) {
    if (!before.unknown[i].isPresent()) continue;
    const Category answer = direction * before.unknown[i].curve.slope > 0 ? kYes : kNo;
    rows.push_back(table.base.row(i, answer).data());
    if (isBaseAfter && table.ratio.categories(i) > 0) {
      rows.push_back(table.ratio.row(i, answer).data());
    }
  }
  std::vector<double> logs(table.base.nodes());
  logSumExpOfRows(rows, logs);
  const double peak = maximum(logs);
  for (double& value : logs) value -= peak;
  return logs;
}

// About the most that the leg can win or lose.
double sizeOf(const Mixture& ratio) {
  const auto spread = [](std::span<const double> row) {
    const auto [least, most] = std::ranges::minmax(row);
    return most - least;
  };
  double size = spread(ratio.logWeights);
  for (std::size_t i = 0; i < ratio.indicators(); ++i) {
    if (ratio.categories(i) > 0) size += spread(ratio.row(i, kYes));
  }
  return size;
}

}  // namespace

LegEnd LegEnd::of(const Parameters& parameters, const Frame& coordinate, const Roster& known) {
  LegEnd end{Side::of(parameters, coordinate, known)};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (known[i].isDetermined() && known[i].value != kLeftOut) {
      end.finals.push_back(parameters.responseIn(i, coordinate));
    }
  }
  return end;
}

bool LegEnd::isLogConcave() const {
  return side.known.isLogConcave() && std::ranges::none_of(side.unknown, &Response::isBinned);
}

std::size_t LegPiece::changedIndicators() const {
  std::size_t changed = 0;
  for (std::size_t i = 0; i < before.side.unknown.size(); ++i) {
    changed += before.side.unknown[i] == after.side.unknown[i] ? 0 : 1;
  }
  return changed;
}

bool LegPiece::isVoid() const {
  return before.side.known.prior() == after.side.known.prior() && before.finals == after.finals &&
         changedIndicators() == 0;
}

LegTable LegPiece::tabulate(const Span& span, std::size_t count,
                            std::span<const int> categories) const {
  const double step = span.width() / static_cast<double>(count - 1);
  std::vector<double> nodes(count);
  for (std::size_t k = 0; k < count; ++k) nodes[k] = span.from + step * static_cast<double>(k);
  const bool isBaseAfter = mean == LegTable::Mean::exponential;
  const Side& base = isBaseAfter ? after.side : before.side;
  const Side& other = isBaseAfter ? before.side : after.side;
  std::vector<int> changed(categories.size());
  for (std::size_t i = 0; i < base.unknown.size(); ++i) {
    changed[i] = base.unknown[i] == other.unknown[i] ? 0 : categories[i];
  }
  const auto intoRatio = [isBaseAfter](std::span<double> ofOther, std::span<const double> ofBase) {
    const double sign = isBaseAfter ? 1 : -1;
    for (std::size_t k = 0; k < ofOther.size(); ++k) ofOther[k] = sign * (ofOther[k] - ofBase[k]);
  };
  LegTable table{{count, categories}, {count, changed}, mean};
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

LegPiece::Coarse LegPiece::tabulateCoarsely(const Span& span, std::size_t count,
                                            std::span<const int> categories) const {
  // As shares of the leg's size.
  constexpr double kSpillMax = 3e-3, kSpillWanted = 3e-4;
  Coarse coarse{tabulate(span, count, categories)};
  LegTable& table = coarse.table;
  table.isCoarse = true;
  const std::vector<double> low = extremeShape(table, before.side, -1);
  const std::vector<double> high = extremeShape(table, before.side, 1);
  // Past where a log-concave density has fallen to a share of its peak lies at most that share.
  const double spill = std::min(std::exp(low.front()) + std::exp(high.back()), 1.0);
  const double size = std::min(sizeOf(table.ratio), 10.0);
  coarse.fits = spill <= kSpillMax * size;

  const double step = span.width() / static_cast<double>(count - 1);
  const auto matters = [least = std::log(kSpillWanted * size)](double log) { return log > least; };
  const auto spareBelow = std::ranges::find_if(low, matters) - low.begin() - 1;
  const auto spareAbove = std::find_if(high.rbegin(), high.rend(), matters) - high.rbegin() - 1;
  coarse.needed = {span.from + step * static_cast<double>(spareBelow),
                   span.to - step * static_cast<double>(spareAbove)};

  const double allowance = bendOf(before, after, span) * step * step / 8 - std::log1p(-spill);
  for (double& value : table.ratio.logWeights) value += allowance;
  return coarse;
}

}  // namespace lavex::continuous
