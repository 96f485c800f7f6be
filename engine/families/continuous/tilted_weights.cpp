#include "engine/families/continuous/tilted_weights.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

using TablePtr = std::shared_ptr<const FactorTable>;

// A question's term in a table. It has no tilt if it is not in there.
TiltedResponse termOf(const Parameters& parameters, const Tilts& tilts, std::size_t i) {
  if (i >= parameters.size() || tilts.of(i) == nullptr || !parameters.isOpen(i)) return {};
  return {parameters.response(i, (*parameters.curves)[i]), tilts.of(i)};
}

Tangency tangencyOf(const Parameters& parameters, const Tilts& tilts, std::size_t i) {
  const Anchor& anchor = (*parameters.anchors)[i];
  return Tangency::of({parameters.responseIn(i), tilts.of(i)}, anchor.height, anchor.position);
}

TablePtr freshTable(const Parameters& parameters, const Tilts& tilts, const Grid& grid) {
  FactorTable table{grid.step, std::make_shared<const std::vector<double>>(grid.nodes()),
                    std::vector<double>(grid.count), parameters, tilts};
  std::vector<TiltedResponse> terms;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    table.tangencies.push_back(tangencyOf(parameters, tilts, i));
    if (const TiltedResponse term = termOf(parameters, tilts, i); term.tilt != nullptr) {
      terms.push_back(term);
    }
  }
  addLogFactors(terms, *table.nodes, 1, table.logs);
  return std::make_shared<const FactorTable>(std::move(table));
}

// `earlier`, brought up to date. Null where summing afresh is better.
TablePtr revisedTable(const Parameters& parameters, const Tilts& tilts, TablePtr earlier) {
  // Keeps rounding from piling up.
  constexpr int kRevisionsMax = 256;
  const Parameters& then = earlier->parameters;
  if (then.curves == parameters.curves && then.roster == parameters.roster &&
      earlier->tilts.isSharedWith(tilts)) {
    return earlier;
  }
  FactorTable table{earlier->step, earlier->nodes, earlier->logs,
                    parameters,    tilts,          earlier->tangencies};
  table.tangencies.resize(parameters.size());
  std::vector<TiltedResponse> added;
  std::vector<TiltedResponse> removed;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (tilts.of(i) != earlier->tilts.of(i) ||
        (i < then.size() && (*parameters.curves)[i].sharpness != (*then.curves)[i].sharpness)) {
      table.tangencies[i] = tangencyOf(parameters, tilts, i);
    }
    const TiltedResponse term = termOf(parameters, tilts, i);
    const TiltedResponse old = termOf(then, earlier->tilts, i);
    if (term == old) continue;
    if (term.tilt != nullptr) added.push_back(term);
    if (old.tilt != nullptr) removed.push_back(old);
  }
  // Taking out a huge term would leave its rounding error behind.
  const bool isDelicate = std::ranges::any_of(
      removed, [](const TiltedResponse& old) { return old.tilt->range() > kTiltRangeMax; });
  table.revisions = earlier->revisions + static_cast<int>(removed.size());
  if (isDelicate || table.revisions > kRevisionsMax || 2 * removed.size() > parameters.size()) {
    return nullptr;
  }
  addLogFactors(added, *table.nodes, 1, table.logs);
  addLogFactors(removed, *table.nodes, -1, table.logs);
  return std::make_shared<const FactorTable>(std::move(table));
}

// The integrand but for the open questions, in u, with what the grid must allow for.
struct GridNeeds {
  Integrand closed;
  // Fine enough for the tilted questions and any one more.
  double step = 0;
  std::size_t rows = 0;

  GridNeeds(const Parameters& parameters, const Tilts& tilts, Evidence evidence)
      : closed(parameters.frame) {
    Roughness roughness(parameters.frame);
    double steepest = 0;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Indicator& indicator = (*parameters.roster)[i];
      const Tilt* tilt = tilts.of(i);
      const Category answer = indicator.answerIn(evidence);
      double slope = (*parameters.curves)[i].slope;
      if (!indicator.isOpen()) {
        const Response response = parameters.responseIn(i, parameters.frame);
        slope = response.curve.slope;
        answer != kLeftOut ? closed.observe(response, answer) : closed.tiltBy({response, tilt});
      }
      if (answer == kLeftOut) steepest = std::max(steepest, std::abs(slope));
      if (answer == kLeftOut && tilt == nullptr) continue;
      const bool isYesNo = indicator.answers.isYesNo();
      roughness.add(isYesNo ? parameters.opening.link : Link::probit, slope);
      rows += 2 + indicator.answers.bins;
    }
    roughness.add(Link::probit, steepest);
    roughness.add(parameters.opening.link, parameters.opening.link == Link::logit ? steepest : 0);
    step = roughness.step();
  }
};

// Every factor is at most 1, so beyond this the prior alone is too light to matter to an integral
// of exp(-depth).
Span spanForDepth(const Frame& prior, double depth) {
  const double radius = prior.scale * std::sqrt(2 * (kRuleDrop + std::max(depth, 0.0)));
  return {prior.shift - radius, prior.shift + radius};
}

// Holds every outcome of the tilted questions, however light the integral is.
Span spanForOutcomes(const Parameters& parameters, const Tilts& tilts, Evidence evidence) {
  Integrand known(parameters.frame);
  std::vector<Response> unknown;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Response response = parameters.responseIn(i, parameters.frame);
    const Category answer = (*parameters.roster)[i].answerIn(evidence);
    known.observe(response, answer);
    if (answer == kLeftOut && tilts.of(i) != nullptr) unknown.push_back(response);
  }
  return known.supportWith(unknown);
}

bool covers(std::span<const double> nodes, const Span& span) {
  return nodes.front() <= span.from && nodes.back() >= span.to;
}

double logFactorNear(const FactorTable& table, double u) {
  const std::vector<double>& nodes = *table.nodes;
  return table.logs[std::lower_bound(nodes.begin(), nodes.end() - 1, u) - nodes.begin()];
}

// A state weighs only the stretch that it needs, but a purchase revises the whole table.
bool isAffordable(std::size_t nodes, const Span& span, double step) {
  constexpr double kExcessMax = 8;
  return static_cast<double>(nodes) <= kExcessMax * span.width() / step;
}

// With room for the next trades. Drags go to and fro, so it also reaches as far as `earlier` did.
Grid gridFor(const Span& span, double step, const TablePtr& earlier) {
  constexpr double kSpareStep = 0.93, kSpareWidth = 0.08;
  const double spare = kSpareWidth * span.width();
  const Span wider{span.from - spare, span.to + spare};
  const Grid own = Grid::covering(wider, kSpareStep * step);
  if (!earlier) return own;
  const Grid both =
      Grid::covering(wider.hull({earlier->nodes->front(), earlier->nodes->back()}), own.step);
  return isAffordable(both.count, span, step) ? both : own;
}

}  // namespace

TiltedWeights::TiltedWeights(const Parameters& parameters, const Tilts& tilts, Evidence evidence,
                             const TablePtr& earlier) {
  // In nodes times rows, about 10 ms. Past it, a narrower span is worth looking for.
  constexpr double kPlainWorkMax = 1e7;
  const GridNeeds needs(parameters, tilts, evidence);
  const Frame& prior = parameters.frame;
  if (earlier && earlier->step <= needs.step && 2 * earlier->step > needs.step) {
    table = revisedTable(parameters, tilts, earlier);
  }
  const auto isTooLarge = [&](const Span& span) {
    return !isAffordable(table->nodes->size(), span, needs.step);
  };

  // A guess at minus the log of the integral, which says how wide a span it needs.
  double depth = 0.3 * static_cast<double>(parameters.size());
  Span span = spanForDepth(prior, depth - (table ? logFactorNear(*table, prior.shift) : 0));
  while (true) {
    if (table) {
      weigh(needs.closed, span);
      const Span needed = spanForDepth(prior, -logIntegral);
      if (covers(nodes, needed) && !isTooLarge(needed)) return;
      // An integral over too short a span is too light, perhaps by far.
      depth = std::min(-logIntegral, 4 * (depth + kRuleDrop));
    }
    span = spanForDepth(prior, depth);
    const bool isWide = span.width() / needs.step * static_cast<double>(needs.rows) > kPlainWorkMax;
    if (isWide) span = spanForOutcomes(parameters, tilts, evidence);
    if (!table || !covers(*table->nodes, span) || isTooLarge(span)) {
      table = freshTable(parameters, tilts, gridFor(span, needs.step, isWide ? nullptr : earlier));
    }
    if (!isWide) continue;
    weigh(needs.closed, span);
    return;
  }
}

void TiltedWeights::weigh(const Integrand& closed, const Span& span) {
  const std::vector<double>& all = *table->nodes;
  // From the last node before the span to the first after it, as far as the table goes.
  const auto first = std::lower_bound(all.begin() + 1, all.end(), span.from) - 1;
  nodes = {first, std::upper_bound(first, all.end() - 1, span.to) + 1};
  weights = closed.logDensity(nodes);
  addScaled(weights, 1, std::span(table->logs).subspan(first - all.begin()));
  const double peak = maximum(weights);
  exponentiate(weights, -peak, weights);
  const double centre = nodes[nodes.size() / 2];
  const std::array<double, 5> sums = powerSums(weights, nodes, centre);
  logIntegral = peak + std::log(sums[0] * table->step);
  const auto moment = [&](std::size_t power) { return sums.at(power) / sums[0]; };
  const double offset = moment(1);
  const double square = offset * offset;
  const double variance = moment(2) - square;
  const double sd = std::sqrt(variance);
  const double third = moment(3) - offset * (3 * variance + square);
  skewness = third / (variance * sd);
  kurtosis =
      (moment(4) - offset * (4 * third + offset * (6 * variance + square))) / (variance * variance);
  const Frame& prior = closed.prior();
  moments = {(centre + offset - prior.shift) / prior.scale, sd / prior.scale};
}

Posterior TiltedWeights::posterior(const Parameters& parameters, const Tilts& tilts,
                                   Evidence evidence) const {
  Integrand integrand = parameters.evidence(evidence);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if ((*parameters.roster)[i].answerIn(evidence) != kLeftOut) continue;
    integrand.tiltBy({parameters.responseIn(i), tilts.of(i)});
  }
  const Frame& prior = parameters.frame;
  const double least = std::exp(-kRuleDrop);
  const double share = 1 / powerSums(weights, nodes, 0)[0];
  const double inverseScale = 1 / prior.scale;
  Posterior::Rule rule{table->step / prior.scale};
  rule.nodes.reserve(weights.size());
  rule.weights.reserve(weights.size());
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] < least) continue;
    rule.nodes.push_back((nodes[k] - prior.shift) * inverseScale);
    rule.weights.push_back(share * weights[k]);
  }
  return {std::move(integrand), std::move(rule), logIntegral};
}

}  // namespace lavex::continuous
