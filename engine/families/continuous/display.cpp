#include "engine/families/continuous/display.h"

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/continuous/curve_solver.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/scale.h"
#include "engine/families/continuous/side.h"
#include "engine/model/limits.h"
#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

std::vector<DensityPoint> densityOf(const Belief& belief, const LatentView& latent) {
  const Posterior& z = belief.posterior();
  const std::vector<double> offsets = drawnOffsets();
  std::vector<double> nodes(offsets.size(), z.mean());
  addScaled(nodes, z.sd(), offsets);
  const std::vector<double> density = z.density(nodes);
  std::vector<DensityPoint> points;
  points.reserve(nodes.size());
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    points.push_back({latent.mean + latent.sd * offsets[k], density[k] * z.sd() / latent.sd});
  }
  return points;
}

void addFullDetail(const Posterior& z, const TiltedResponse& question, const Answers& answers,
                   IndicatorView& view) {
  const Curve& curve = question.response.curve;
  const bool isNormal = question.response.isBinned() && question.response.cuts.isEven() &&
                        question.tilt == nullptr && !answers.isChoice();
  for (const double node : {z.mean() - 2 * z.sd(), z.mean() + 2 * z.sd()}) {
    view.conditional.push_back(
        isNormal ? rangeOf(answers,
                           Location{curve.line().at(node) / curve.sharpness, 1 / curve.sharpness})
                 : estimateOf(certainOf(node), question, answers));
  }
  if (question.response.isBinned()) view.categories = pricesUnder(z, question);
}

// An indicator scores one for each edge that it passes. A fine axis is scaled down to the weight
// that suits a normal value beside yes/no questions.
void addSignalAndVariance(const Response& response, std::span<const double> nodes,
                          std::span<double> signal, std::span<double> variance) {
  constexpr double kWeightPerResidual = 0.627;
  const Curve& curve = response.curve;
  double weight = 1;
  if (response.isBinned()) {
    const double meanWidth = response.cutSpan() / (response.categories - 2);
    weight = std::min(1.0, kWeightPerResidual * curve.sharpness * meanWidth);
  }
  std::vector<double> above(nodes.size());
  std::vector<double> density(nodes.size());
  std::vector<double> missed(nodes.size());
  std::vector<double> below(nodes.size());
  for (int edge = 0; edge + 1 < response.categories; ++edge) {
    const Line line{curve.slope, curve.intercept - curve.sharpness * response.cuts.atEdge(edge)};
    evaluateCurve(response.link, line, nodes, above, density);
    evaluateCurve(response.link, -line, nodes, below);
    addScaled(signal, weight * std::abs(curve.slope), density);
    // Two edges' covariance is P(above the higher) * P(below the lower).
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      variance[k] += weight * weight * above[k] * (below[k] + 2 * missed[k]);
      missed[k] += below[k];
    }
  }
}

}  // namespace

std::vector<double> drawnOffsets() { return Grid{0.1, -40, 81}.nodes(); }

IndicatorView indicatorView(const Posterior& z, const TiltedResponse& question,
                            const Indicator& indicator, Detail detail,
                            std::optional<double> price) {
  IndicatorView shown;
  if (detail == Detail::full) addFullDetail(z, question, indicator.answers, shown);
  if (indicator.value == kLeftOut) {
    shown.estimate = price ? *price : estimateOf(z, question, indicator.answers);
  }
  showResolution(indicator, shown);
  return shown;
}

View viewOf(const Belief& belief, Detail detail) {
  const Parameters& parameters = belief.parameters();
  const Spread latent = belief.latent();
  View view{.latents = {{parameters.opening.mean + latent.mean, latent.sd}},
            .draggable = isDraggable(parameters)};
  if (detail == Detail::latent) return view;
  if (detail == Detail::full) view.latents[0].density = densityOf(belief, view.latents[0]);
  const Posterior& z = belief.posterior();
  const auto hasPrice = [&](std::size_t i) {
    return parameters.answers(i).isYesNo() && (*parameters.roster)[i].value == kLeftOut &&
           belief.overlay().tilts.of(i) == nullptr;
  };
  std::vector<Line> lines;
  lines.reserve(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (hasPrice(i)) lines.push_back(parameters.inZ(i).line());
  }
  const std::vector<double> prices = z.prices(parameters.opening.link, lines);
  const Parameters effective = belief.effective();
  const double sd = belief.standard().scale;
  view.indicators.reserve(parameters.size());
  for (std::size_t i = 0, next = 0; i < parameters.size(); ++i) {
    const TiltedResponse question = belief.question(i);
    IndicatorView& shown = view.indicators.emplace_back(
        indicatorView(z, question, (*parameters.roster)[i], detail,
                      hasPrice(i) ? std::optional(prices[next++]) : std::nullopt));
    // Tilts can carry a loading a little past its limit, and what is shown must be a valid
    // forecast.
    const double loading = loadingOf(question.response.link, sd * effective.inZ(i).slope);
    shown.loadings = {std::clamp(loading, -kLoadingMax, kLoadingMax)};
  }
  return view;
}

std::vector<SignalPoint> signalCurve(std::span<const Response> responses, const Frame& y) {
  const std::vector<double> nodes = drawnOffsets();
  std::vector<double> signal(nodes.size());
  std::vector<double> variance(nodes.size());
  for (const Response& response : responses)
    addSignalAndVariance(response, nodes, signal, variance);
  std::vector<SignalPoint> points;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const double noise = std::sqrt(variance[k]);
    points.push_back(
        {y.shift + y.scale * nodes[k], signal[k], noise, noise > 0 ? signal[k] / noise : 0});
  }
  return points;
}

SignalToNoise signalToNoiseOf(const Belief& belief) {
  const Parameters effective = belief.effective();
  const Frame standard = belief.standard();
  std::vector<Response> responses;
  for (std::size_t i = 0; i < effective.size(); ++i) {
    const Indicator& indicator = (*effective.roster)[i];
    if (!indicator.isFinal() || indicator.value != kLeftOut)
      responses.push_back(effective.response(i, standard.toZ(effective.inZ(i))));
  }
  const Frame y = belief.scale().then(standard);
  return {.curves = {signalCurve(responses, {effective.opening.mean + y.shift, y.scale})}};
}

Mixture posteriorMixture(const Belief& belief, const Condition& given, Fineness fineness) {
  const Parameters& parameters = belief.parameters();
  const Posterior& z = belief.posterior();
  std::vector<int> categories;
  std::size_t rows = 0;
  Roughness all = z.evidence().roughness();
  // Fine enough to draw, too.
  double step = z.sd() / 4;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Response response = parameters.responseIn(i);
    rows += categories.emplace_back(response.categories);
    if ((*parameters.roster)[i].value != kLeftOut) continue;
    if (fineness == Fineness::oneIndicator) all = z.evidence().roughness();
    // A tilted question is among the evidence's factors already.
    if (fineness == Fineness::oneIndicator || belief.question(i).tilt == nullptr) {
      all.add(response.link, response.curve.slope);
    }
    step = std::min(step, all.step());
  }
  Posterior::Rule rule = z.logRule(belief.spanOf(given), std::min(step, all.step()));
  if (rows * rule.nodes.size() > 2 * kTableMax) {
    throw Refusal(Fault::tooLarge, "tooLargeToAnalyse",
                  "this market has too many steep questions and bins for this analysis");
  }
  Mixture mixture(rule.nodes.size(), categories);
  mixture.logWeights = std::move(rule.weights);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    belief.question(i).fillRows(rule.nodes, mixture.rows(i));
  }
  const Frame y = belief.scale();
  mixture.latents.emplace_back(rule.nodes.size(), parameters.opening.mean + y.shift);
  addScaled(mixture.latents[0], y.scale, rule.nodes);
  return mixture;
}

}  // namespace lavex::continuous
