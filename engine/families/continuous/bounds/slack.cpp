#include "engine/families/continuous/bounds/slack.h"

#include <algorithm>
#include <cmath>

#include "engine/collateral/bounds/hinges.h"
#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

// For the outcome in which all that is not pinned comes out as high, or as low, as it can.
double tailLogRatio(const Comparison& comparison, const Grid& grid, const Cell& cell,
                    double direction) {
  const auto logProbability = [&](const Side& side) {
    Integrand integrand = side.known;
    for (std::size_t i = 0; i < side.unknown.size(); ++i) {
      const Response& response = side.unknown[i];
      if (!response.isPresent()) continue;
      const auto [first, count] = cell.allowed[i];
      const bool takesLast = direction * response.curve.slope > 0;
      integrand.observe(response, static_cast<Category>(takesLast ? first + count - 1 : first));
    }
    return logSumExp(integrand.logDensity(grid.nodes()));
  };
  return logProbability(comparison.numerator) - logProbability(comparison.denominator);
}

bool looksTightWithBins(const Comparison& comparison, const Cones& cones) {
  constexpr double kSlackAccepted = 0.2;
  // At the full step the greatest curvature bends by 0.73, and real outcomes reach about half.
  constexpr double kBend = 0.4;
  // With this many, the floor no longer keeps real outcomes far from a cone's extremes.
  constexpr std::size_t kPlenty = 24;
  const Cell& worst = *std::ranges::max_element(cones.cells, {}, &Cell::bound);
  const auto reaches = [&](double value) {
    return Bracket{cones.bound, value}.isWithin(kSlackAccepted);
  };
  if (cones.isWorstAtExtreme()) {
    return comparison.commonBinned >= kPlenty ||
           reaches(tailLogRatio(comparison, cones.grid, worst, 1)) ||
           reaches(tailLogRatio(comparison, cones.grid, worst, -1));
  }
  const double steps = cones.grid.step / comparison.numerator.step();
  return reaches(bellGuess(worst.cone, worst.peak, kBend * steps * steps).logRatio);
}

// The log odds of each member's high answer, one row each.
std::vector<double> logOddsOn(const Grid& grid, std::span<const Response> members) {
  const std::vector<double> nodes = grid.nodes();
  std::vector<double> table(std::ranges::count_if(members, &Response::isPresent) * grid.count);
  auto row = table.begin();
  Link link = Link::probit;
  for (const Response& member : members) {
    if (!member.isPresent()) continue;
    link = member.link;
    row = std::ranges::transform(nodes, row, [line = member.curve.rising()](double node) {
            return line.at(node);
          }).out;
  }
  takeLogOdds(link, table);
  return table;
}

// Hinges need only the nodes around the worst outcome, and the others' own ratios cover the rest.
Bracket boundNear(const Comparison& comparison, const Grid& grid, const Cell& cell, Guess near) {
  const std::span<const double> ratios = cell.cone.logRatio;
  while (near.first > 0 && ratios[near.first - 1] > near.logRatio) --near.first;
  while (near.last + 1 < ratios.size() && ratios[near.last + 1] > near.logRatio) ++near.last;
  const Grid stretch{grid.step, grid.first + static_cast<std::int64_t>(cell.offset + near.first),
                     near.last - near.first + 1};
  const double outside =
      std::max(maximum(ratios.first(near.first)), maximum(ratios.subspan(near.last + 1)));
  const Bracket asItWas{cell.bound, near.logRatio};
  if (outside >= cell.bound || stretch.count < 3 || !comparison.fitsTable(stretch)) return asItWas;
  const std::vector<double> logOdds = logOddsOn(stretch, comparison.common);
  if (logOdds.empty()) return asItWas;
  const Bracket found =
      boundByHinges({std::span(cell.cone.hi).subspan(near.first),
                     ratios.subspan(near.first, stretch.count), Rows::of(logOdds, stretch.count)},
                    std::max(cell.peak, near.first) - near.first);
  return {std::max(found.bound, outside), found.reached};
}

}  // namespace

bool tightenCheaply(const Comparison& comparison, Cones& cones) {
  // A blend falls a little short of the worst outcome, so a cone's true slack is less.
  constexpr double kSlackIgnored = 0.03, kSlackAccepted = 0.05;
  if (comparison.commonBinned > 0) return looksTightWithBins(comparison, cones);
  std::ranges::sort(cones.cells, std::greater(), &Cell::bound);
  double reached = cones.extreme;
  for (Cell& cell : cones.cells) {
    if (Bracket{cell.bound, reached}.isWithin(kSlackIgnored)) break;
    const Guess blend = blendedGuess(cell.cone, cell.peak);
    reached = std::max(reached, blend.logRatio);
    if (Bracket{cell.bound, reached}.isWithin(kSlackIgnored)) break;
    const Bracket found = boundNear(comparison, cones.grid, cell, blend);
    cell.bound = std::min(cell.bound, found.bound);
    reached = std::max(reached, found.reached);
  }
  cones.bound = std::ranges::max_element(cones.cells, {}, &Cell::bound)->bound;
  return Bracket{cones.bound, reached}.isWithin(kSlackAccepted);
}

}  // namespace lavex::continuous
