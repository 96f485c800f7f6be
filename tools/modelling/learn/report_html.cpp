#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "api/files/html.h"
#include "tools/modelling/html/plot.h"
#include "tools/modelling/learn/report.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kPlottedFeaturesMax = 12;
constexpr std::size_t kDependencePlotsMax = 6;

constexpr std::string_view kGlossary = R"(<h2>What the figures mean</h2><dl>
<dt>Brier, log loss<dd>Lower is better. Always saying 50% scores 0.25 and 0.693.
<dt>ECE<dd>The mean gap between what was forecast and how often it happened.
<dt>Held-out Brier<dd>The score on the tuning and calibration parts, by which the model is chosen.
<dt>p (t), p (DM)<dd>The paired t and Diebold–Mariano tests of the Brier gain. Both must be under 0.05 to tell two models apart.
<dt>SHAP value<dd>How far a feature moves one forecast from the usual one, in log-odds. Near 50%, 0.1 is 2.5 percentage points.
</dl>
)";

using Effects = std::span<const FeatureEffect>;

// With round marks. It holds 0 too if `withZero`.
html::Axis axisOver(std::span<const double> values, std::string title, bool withZero) {
  double low = withZero ? 0 : kMissing;
  double high = low;
  for (const double value : values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  if (std::isnan(low)) low = high = 0;
  if (low == high) high += std::max(1.0, std::abs(low));
  // A plot marks four equal steps.
  const double exponent = std::floor(std::log10((high - low) / 4));
  html::Axis axis{low, high, std::move(title), static_cast<int>(std::clamp(-exponent, 0.0, 8.0))};
  for (const double multiple : {1, 2, 3, 4, 5, 6, 8, 10, 20}) {
    const double step = multiple * std::pow(10, exponent);
    const double first = std::floor(low / step);
    axis.low = first * step;
    axis.high = (first + 4) * step;
    if (axis.high >= high) break;
  }
  return axis;
}

std::vector<std::string> namesOf(Effects effects) {
  std::vector<std::string> names;
  for (const FeatureEffect& effect : effects) names.push_back(effect.column.feature.name);
  return names;
}

std::string importanceFigure(Effects effects) {
  html::Plot plot(axisOver({&effects[0].importance, 1}, "Mean size of the SHAP value", true),
                  namesOf(effects));
  for (double height = 0; const FeatureEffect& effect : effects) {
    plot.line("bar", {{0, height}, {effect.importance, height}});
    ++height;
  }
  return plot.figure("Importance: how far each feature moves a forecast, on average.");
}

// By the share of the column's values that are lower, with equal ones counting half.
const char* styleOf(const FeatureColumn& column, double value) {
  if (column.feature.kind == FeatureKind::category || std::isnan(value)) return "middle";
  double lower = 0;
  double known = 0;
  for (const double other : column.values) {
    known += std::isnan(other) ? 0 : 1;
    lower += other < value ? 1 : other == value ? 0.5 : 0;
  }
  return lower < known / 2 ? "low" : "high";
}

std::string beeswarmFigure(Effects effects) {
  constexpr double kColumns = 70;
  std::vector<double> all;
  for (const FeatureEffect& effect : effects)
    all.insert(all.end(), effect.shapValues.begin(), effect.shapValues.end());
  const html::Axis axis = axisOver(all, "SHAP value", true);
  html::Plot plot(axis, namesOf(effects));
  plot.line("guide", {{0, -0.5}, {0, static_cast<double>(effects.size()) - 0.5}});
  for (double height = 0; const FeatureEffect& effect : effects) {
    // Dots with nearly the same value are stacked above and below the line in turn.
    std::map<long, int> stacks;
    for (std::size_t at = 0; at < effect.shapValues.size(); ++at) {
      const double value = effect.shapValues[at];
      const int place = stacks[std::lround(kColumns * value / (axis.high - axis.low))]++;
      const double offset = 0.42 * std::tanh(place / 16.0) * (place % 2 == 0 ? 1 : -1);
      plot.smallDot(styleOf(effect.column, effect.column.values[at]), value, height + offset);
    }
    ++height;
  }
  return plot.figure(
      "Beeswarm: a dot for each sampled row of the test part. Orange is a high value of the "
      "feature, "
      "blue a low one, and grey a category or a missing value.");
}

std::string dependenceFigure(const FeatureEffect& effect) {
  const auto& [feature, values] = effect.column;
  const html::Axis shap = axisOver(effect.shapValues, "SHAP value", true);
  const std::string caption = fmt::format("Dependence: how {} moves the forecast.", feature.name);
  if (feature.kind == FeatureKind::category) {
    std::vector<std::string> names = feature.levels;
    names.resize(std::min(names.size(), kPlottedFeaturesMax));
    std::ranges::replace(names, std::string(), "missing");
    const auto others = static_cast<double>(names.size());
    names.emplace_back("any other");
    html::Plot plot(shap, names);
    for (std::size_t at = 0; at < values.size(); ++at)
      plot.smallDot("low", effect.shapValues[at], std::min(values[at], others));
    return plot.figure(caption);
  }
  const bool isLogOdds = feature.kind == FeatureKind::logOdds;
  html::Plot plot(axisOver(values, feature.name + (isLogOdds ? ", as log-odds" : ""), false), shap);
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (!std::isnan(values[at])) plot.smallDot("low", values[at], effect.shapValues[at]);
  }
  return plot.figure(caption);
}

}  // namespace

std::string reportHtml(const Learned& learned, const std::vector<std::string>& notes) {
  std::string body;
  for (const std::string& finding : findingsOf(learned))
    body += fmt::format("<p>{}\n", files::htmlText(finding));
  for (const std::string& note : notes) body += fmt::format("<p>Note: {}\n", files::htmlText(note));

  const Effects all = learned.effects;
  const Effects plotted = all.first(std::min(all.size(), kPlottedFeaturesMax));
  const Result& chosen = *std::ranges::find(learned.models, learned.model.family, &Result::name);
  body += fmt::format("<h2>The chosen model: {}</h2>\n{}\n{}\n{}\n", chosen.name,
                      html::reliabilityFigure(chosen.test), importanceFigure(plotted),
                      beeswarmFigure(plotted));
  for (const FeatureEffect& effect : all.first(std::min(all.size(), kDependencePlotsMax)))
    body += dependenceFigure(effect) + "\n";
  for (const html::Section& section : sectionsOf(learned, true)) body += html::table(section);
  return html::page("A model of " + learned.model.outcome, body.append(kGlossary));
}

}  // namespace lavex::learn
