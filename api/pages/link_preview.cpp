#include "api/pages/link_preview.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/files/html.h"
#include "api/files/spelling.h"

namespace lavex::api {
namespace {

constexpr std::size_t kPreviewedQuestionsMax = 3;

// A chance is never rounded to certainty.
std::string chanceText(double probability) {
  if (probability < 0.01) return "under 1%";
  return probability > 0.99 ? "over 99%" : fmt::format("{:.0f}%", 100 * probability);
}

// To the decimal place that a tenth of `spread` reaches.
std::string roundedText(double value, double spread, const std::string& unit) {
  const double decimals = std::clamp(std::ceil(1 - std::log10(spread)), 0.0, 6.0);
  return fmt::format("{:.{}f}{}{}", value, static_cast<int>(decimals),
                     unit.empty() || unit == "%" ? "" : " ", unit);
}

std::string levelOrDate(const QuestionTerms& terms, double value) {
  if (terms.answers.kind == AnswerKind::date) return files::isoDate(std::llround(value));
  const auto level = std::clamp<std::int64_t>(std::llround(value), 0, terms.answers.bins - 1);
  return std::ssize(terms.levels) > level ? terms.levels[level] : fmt::to_string(level);
}

std::string forecastText(const QuestionTerms& terms, const Estimate& estimate) {
  if (const double* probability = std::get_if<double>(&estimate)) return chanceText(*probability);
  if (const auto* chances = std::get_if<Distribution>(&estimate)) {
    const auto likeliest = std::ranges::max_element(*chances);
    return levelOrDate(terms, likeliest - chances->begin()) + ' ' + chanceText(*likeliest);
  }
  const auto& range = std::get<Range>(estimate);
  if (terms.answers.kind != AnswerKind::numeric) return levelOrDate(terms, range.median);
  return "about " + roundedText(range.median, range.high - range.low, terms.unit);
}

std::vector<std::string> forecastLines(Queries& queries, const Market& market) {
  const Listing& listing = *market.listing;
  const View view = market.state->view(Detail::prices);
  std::vector<std::string> lines;
  if (!view.scenarios.empty()) {
    const ScenarioView& likeliest =
        *std::ranges::max_element(view.scenarios, {}, &ScenarioView::weight);
    lines.push_back(
        fmt::format("Most likely: {}, {}", likeliest.name, chanceText(likeliest.weight)));
  }
  for (std::size_t i = 0; i < std::min(view.latents.size(), listing.text.latents.size()); ++i) {
    // A latent without a unit has no value that a reader would understand.
    const LatentLabels& labels = listing.text.latents[i];
    if (labels.unit.empty()) continue;
    lines.push_back(
        fmt::format("{}: about {}", labels.name.empty() ? "Forecast" : labels.name,
                    roundedText(view.latents[i].mean, view.latents[i].sd, labels.unit)));
  }
  std::size_t shown = 0;
  for (std::size_t i = 0; i < view.indicators.size() && shown < kPreviewedQuestionsMax; ++i) {
    if (market.state->roster()[i].status >= Status::provisional) continue;
    const QuestionTerms terms = queries.question(listing.indicators[i].question).terms;
    lines.push_back(fmt::format("{}{} {}", terms.title, terms.title.ends_with('?') ? "" : ":",
                                forecastText(terms, view.indicators[i].estimate)));
    ++shown;
  }
  if (shown > 0) return lines;
  return {market.cancelled ? "This market was cancelled." : "Every question has been answered."};
}

}  // namespace

std::string linkPreview(Queries& queries, const Market& market) {
  // Spam gets no help in reaching chat apps and search engines.
  if (market.listing->unlisted)
    return R"(<title>Lavex</title><meta name="robots" content="noindex" />)";
  const std::vector<std::string> lines = forecastLines(queries, market);
  return fmt::format(
      R"(<title>{0} · Lavex</title><meta name="description" content="{1}" />)"
      R"(<meta property="og:title" content="{0}" /><meta property="og:description" content="{1}" />)"
      R"(<meta property="og:type" content="website" /><meta property="og:site_name" content="Lavex" />)"
      R"(<meta name="twitter:card" content="summary" />)",
      files::htmlText(market.listing->text.title),
      files::htmlText(fmt::format("{}", fmt::join(lines, " · "))));
}

}  // namespace lavex::api
