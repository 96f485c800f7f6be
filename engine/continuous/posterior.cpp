#include "engine/continuous/posterior.h"

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"
#include "engine/numeric/rows.h"
#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

// Averages of a curve F and its density f over a rule, with z counted from `centre`.
struct CurveMoments {
  double price = 0;
  double zPrice = 0;
  double density = 0;
  double zDensity = 0;
  double zzDensity = 0;
};

CurveMoments momentsOf(const Posterior::Rule& rule, Link link, Line line, double centre) {
  const std::size_t count = rule.nodes.size();
  std::vector<double> values(2 * count);
  evaluateCurve(link, line, rule.nodes, std::span(values).first(count),
                std::span(values).last(count));
  CurveMoments sums;
  for (std::size_t k = 0; k < count; ++k) {
    const double z = rule.nodes[k] - centre;
    const double price = rule.weights[k] * values[k];
    const double density = rule.weights[k] * values[count + k];
    sums = {sums.price + price, sums.zPrice + z * price, sums.density + density,
            sums.zDensity + z * density, sums.zzDensity + z * z * density};
  }
  return sums;
}

// Leaves a price of one in a million accurate to 4e-12 of itself.
constexpr double kRuleDrop = 40;

// From log weights, without the nodes that weigh nothing.
Posterior::Rule normalized(const Posterior::Rule& logs) {
  const double least = maximum(logs.weights) - kRuleDrop;
  Posterior::Rule rule{logs.step};
  rule.nodes.reserve(logs.nodes.size());
  rule.weights.reserve(logs.nodes.size());
  for (std::size_t k = 0; k < logs.nodes.size(); ++k) {
    if (logs.weights[k] < least) continue;
    rule.nodes.push_back(logs.nodes[k]);
    rule.weights.push_back(logs.weights[k]);
  }
  normalizeLogs(rule.weights);
  return rule;
}

// The normal quantile of a probit curve's price, where z is standard normal.
double standardized(Line line) { return line.intercept / std::sqrt(1 + line.slope * line.slope); }

// The loading that gives this price and gap where z is standard normal.
double normalLoadingFor(double price, double gap) {
  const double loading = gap * price * (1 - price) / normalDensity(normalQuantile(price));
  return std::clamp(loading, -kLoadingMax, kLoadingMax);
}

}  // namespace

Posterior::Posterior(Integrand evidence, Link link)
    : evidence_(std::move(evidence)),
      isStandard_(evidence_.isPrior()),
      support_(evidence_.support()) {
  // Each rule is for gentler curves than the one before, and is kept if it saves enough nodes.
  constexpr double kSlopeRatio = 2.0 / 3, kSlopeLeast = 0.3, kStepGainMin = 1.1;
  double slope = slopeOf(link, kLoadingMax) * 1.001;
  const double finest = stepFor(link, slope);
  const Rule logs = logRule(support_, finest);
  logEvidence_ = logSumExp(logs.weights);
  const Bulk bulk = bulkOf(logs.weights, kRuleDrop);
  const Span weighty{logs.nodes[bulk.first], logs.nodes[bulk.last]};
  rules_.push_back(normalized(logs));
  while ((slope *= kSlopeRatio) > kSlopeLeast) {
    Rule coarser{stepFor(link, slope)};
    if (coarser.step < kStepGainMin * rules_.back().step) continue;
    coarser.nodes = Grid::covering(weighty, coarser.step).nodes();
    coarser.weights = evidence_.logDensity(coarser.nodes);
    rules_.push_back(normalized(coarser));
  }
  if (isStandard_) return;
  support_ = {rules_.front().nodes.front() - finest, rules_.front().nodes.back() + finest};
  takeMoments();
}

Posterior::Posterior(Rule rule) : evidence_(Frame{}), isStandard_(false) {
  const auto [least, most] = std::ranges::minmax(rule.nodes);
  support_ = {least, most};
  rules_.push_back(std::move(rule));
  takeMoments();
}

Posterior::Rule gaussPanels(const Span& span, double step) {
  using Gauss = boost::math::quadrature::gauss<double, 10>;
  Posterior::Rule rule{step};
  const int panels = span.width() > 0 ? static_cast<int>(span.width() / (4 * step)) + 1 : 0;
  for (int panel = 0; panel < panels; ++panel) {
    const double half = span.width() / panels / 2;
    for (int point = -5; point < 5; ++point) {
      const std::size_t j = point < 0 ? -point - 1 : point;
      rule.nodes.push_back(span.from +
                           half * (2 * panel + 1 + std::copysign(Gauss::abscissa()[j], point)));
      rule.weights.push_back(half * Gauss::weights()[j]);
    }
  }
  return rule;
}

const Posterior& Posterior::prior(Link link) {
  static const Posterior probit(Integrand(Frame{}), Link::probit);
  static const Posterior logit(Integrand(Frame{}), Link::logit);
  return link == Link::logit ? logit : probit;
}

void Posterior::takeMoments() {
  const Rule& rule = rules_.front();
  mean_ = dot(rule.weights, rule.nodes);
  double variance = 0;
  for (std::size_t k = 0; k < rule.nodes.size(); ++k) {
    variance += rule.weights[k] * (rule.nodes[k] - mean_) * (rule.nodes[k] - mean_);
  }
  sd_ = std::sqrt(variance);
}

Posterior Posterior::inside(const Span& span) const { return restricted({span}); }

Posterior Posterior::outside(const Span& span) const {
  return restricted({{support_.from, span.from}, {span.to, support_.to}});
}

Posterior Posterior::restricted(const std::vector<Span>& spans) const {
  Rule whole{rules_.front().step};
  for (const Span& span : spans) {
    const Rule part = logRule(span, whole.step);
    whole.nodes.insert(whole.nodes.end(), part.nodes.begin(), part.nodes.end());
    whole.weights.insert(whole.weights.end(), part.weights.begin(), part.weights.end());
  }
  if (logSumExp(whole.weights) < std::log(kProbabilityMin)) {
    refuseField("given", "must be neither impossible nor certain (within one in a million)");
  }
  normalizeLogs(whole.weights);
  Posterior result = *this;
  result.isStandard_ = false;
  result.rules_ = {std::move(whole)};
  result.takeMoments();
  return result;
}

std::vector<double> Posterior::density(std::span<const double> nodes) const {
  std::vector<double> values = evidence_.logDensity(nodes);
  exponentiate(values, -logEvidence_, values);
  return values;
}

Posterior::Rule Posterior::logRule(const Span& span, double step) const {
  Rule rule{step};
  if (span.from <= support_.from && span.to >= support_.to) {
    rule.nodes = Grid::covering(support_, step).nodes();
    rule.weights.assign(rule.nodes.size(), step);
  } else {
    // A cut end spoils the trapezoid rule, so a part of the support takes Gauss-Legendre panels.
    rule = gaussPanels({std::max(span.from, support_.from), std::min(span.to, support_.to)}, step);
  }
  takeLogs(rule.weights);
  addScaled(rule.weights, 1, evidence_.logDensity(rule.nodes));
  for (double& weight : rule.weights) weight -= logEvidence_;
  return rule;
}

double Posterior::stepFor(Link link, double slope) const {
  Roughness roughness = evidence_.roughness();
  roughness.add(link, slope);
  return roughness.step();
}

const Posterior::Rule& Posterior::ruleFor(Link link, double slope) const {
  const double step = stepFor(link, slope);
  std::size_t index = rules_.size() - 1;
  while (index > 0 && rules_[index].step > step) --index;
  return rules_[index];
}

double Posterior::price(Link link, Line line) const {
  if (isNormalUnder(link)) return normalCdf(standardized(line));
  const Rule& rule = ruleFor(link, line.slope);
  std::vector<double> values(rule.nodes.size());
  evaluateCurve(link, line, rule.nodes, values);
  return std::min(dot(rule.weights, values), 1.0);
}

std::vector<double> Posterior::prices(Link link, std::span<const Line> lines) const {
  std::vector<double> result(lines.size());
  if (isNormalUnder(link)) {
    std::ranges::transform(lines, result.begin(), standardized);
    evaluateCurve(link, {1, 0}, result, result);
    return result;
  }
  double steepest = 0;
  for (const Line& line : lines) steepest = std::max(steepest, std::abs(line.slope));
  const Rule& rule = ruleFor(link, steepest);
  averageCurves(link, lines, rule.nodes, rule.weights, result);
  for (double& price : result) price = std::min(price, 1.0);
  return result;
}

double Posterior::interceptFor(Link link, double slope, double price) const {
  if (price > 0.5) return -interceptFor(link, -slope, 1 - price);
  const double noise = link == Link::logit ? 1.7 : 1;
  const double guess =
      normalQuantile(price) * std::sqrt(noise * noise + slope * slope * sd_ * sd_) - slope * mean_;
  return isNormalUnder(link) ? guess : interceptNear(link, {slope, guess}, price);
}

double Posterior::interceptNear(Link link, Line start, double price) const {
  const Rule& rule = ruleFor(link, start.slope);
  const double radius = 50 + std::abs(start.slope) * support_.width();
  return newtonRoot(
      [&](double intercept) {
        const CurveMoments at = momentsOf(rule, link, {start.slope, intercept}, mean_);
        return Tangent{std::log(at.price / price), at.density / at.price};
      },
      start.intercept, start.intercept - radius, start.intercept + radius);
}

double Posterior::gap(Link link, Line line) const {
  if (line.at(mean_) > 0) return -gap(link, -line);
  if (isNormalUnder(link)) {
    const double t = standardized(line);
    return loadingOf(link, line.slope) * normalDensity(t) / (normalCdf(t) * normalCdf(-t));
  }
  const CurveMoments at = momentsOf(ruleFor(link, line.slope), link, line, mean_);
  if (at.price > kProbabilityMin / 2) return at.zPrice / (at.price * (1 - at.price));
  // So rare a YES lies outside this rule's nodes.
  Integrand withYes = evidence_;
  withYes.observe({{line.slope, line.intercept}, 2, link}, kYes);
  return (Posterior(std::move(withYes), link).mean() - mean_) / (1 - at.price);
}

Line Posterior::lineFor(Link link, double price, double gap) const {
  if (price > 0.5) return -lineFor(link, 1 - price, -gap);
  const double guess = slopeOf(link, normalLoadingFor(price, gap / sd_)) / sd_;
  if (isNormalUnder(link)) return {guess, interceptFor(link, guess, price)};
  const double steepest = slopeOf(link, kLoadingMax);
  Line line{std::clamp(guess, -steepest, steepest)};
  line.intercept = interceptFor(link, line.slope, price);
  // To first order, the price stays the same while the line turns about this z.
  double hinge = mean_;
  const auto turnTo = [&](double slope) {
    constexpr double kSmallTurn = 0.2;
    const double turn = slope - line.slope;
    if (turn == 0) return;
    line = {slope, std::abs(turn) < kSmallTurn
                       ? interceptNear(link, {slope, line.intercept - turn * hinge}, price)
                       : interceptFor(link, slope, price)};
  };
  const auto excess = [&](double slope) {
    turnTo(slope);
    const CurveMoments at = momentsOf(ruleFor(link, slope), link, line, mean_);
    hinge = mean_ + (at.density > 0 ? at.zDensity / at.density : 0);
    return Tangent{at.zPrice - gap * price * (1 - price),
                   at.zzDensity - at.zDensity * at.zDensity / at.density};
  };
  turnTo(std::clamp(newtonRoot(excess, line.slope, -steepest, steepest), -steepest, steepest));
  return line;
}

}  // namespace lavex::continuous
