#include "engine/families/continuous/posterior.h"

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
  if (isStandard_) {
    logEvidence_ = 0;
    return;
  }
  support_ = {rules_.front().nodes.front() - finest, rules_.front().nodes.back() + finest};
  takeMoments();
}

Posterior::Posterior(Rule rule) : evidence_(Frame{}), isStandard_(false) {
  const auto [least, most] = std::ranges::minmax(rule.nodes);
  support_ = {least, most};
  rules_.push_back(std::move(rule));
  takeMoments();
}

Posterior::Posterior(Integrand evidence, Rule rule, double logIntegral)
    : evidence_(std::move(evidence)),
      isStandard_(false),
      support_{rule.nodes.front() - rule.step, rule.nodes.back() + rule.step},
      logEvidence_(logIntegral) {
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
  sd_ = std::sqrt(powerSums(rule.weights, rule.nodes, mean_)[2]);
}

Posterior Posterior::refinedFor(Link link, double slope) const {
  const double step = stepFor(link, slope);
  if (step >= rules_.front().step) return *this;
  return {evidence_, normalized(logRule(support_, step)), logEvidence_};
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
  if (rules_.size() == 1) return rules_.front();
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
  std::vector<double> values(rule.nodes.size());
  std::vector<double> densities(rule.nodes.size());
  return newtonRoot(
      [&](double intercept) {
        evaluateCurve(link, {start.slope, intercept}, rule.nodes, values, densities);
        const double found = dot(rule.weights, values);
        return Tangent{std::log(found / price), dot(rule.weights, densities) / found};
      },
      start.intercept, start.intercept - radius, start.intercept + radius);
}

}  // namespace lavex::continuous
