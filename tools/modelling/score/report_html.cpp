#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/html.h"
#include "tools/modelling/html/plot.h"
#include "tools/modelling/score/wording.h"

namespace lavex::score {
namespace {

using files::htmlText;

constexpr std::size_t kPlottedForecastersMax = 24;

constexpr std::string_view kGlossary = R"(<h2>What the figures mean</h2><dl>
<dt>Brier, log loss<dd>Lower is better. Always saying 50% scores 0.25 and 0.693.
<dt>Skill-Brier, BSS<dd>How much lower the Brier score is than that of always predicting one's own outcome frequency, as a difference and as a share.
<dt>ECE<dd>The mean gap between what was forecast and how often it happened.
<dt>Log Bayes factor<dd>The natural log of how much likelier one side found what happened. 3 is strong evidence.
<dt>p (t), p (DM)<dd>The paired t and Diebold–Mariano tests of the Brier gain. Both must be under 0.05 to tell two forecasters apart.
</dl>
)";

std::string rollingFigure(const Report& report, const ForecasterReport& own) {
  if (own.rolling.size() < 2) return "";
  const auto [least, most] = std::ranges::minmax(own.rolling, {}, &scoring::RollingPoint::loss);
  const double margin = std::max((most.loss - least.loss) / 5, 0.002);
  const auto events = static_cast<double>(own.summary.events);
  html::Plot plot({0, events, "Events so far", 0},
                  {std::max(std::min(least.loss, own.summary.brier) - margin, 0.0),
                   std::max(most.loss, own.summary.brier) + margin, "Brier score", 3});
  plot.line("guide", {{0, own.summary.brier}, {events, own.summary.brier}});
  std::vector<std::pair<double, double>> path;
  path.reserve(own.rolling.size());
  for (const scoring::RollingPoint& point : own.rolling)
    path.emplace_back(point.lastEvent + 1, point.loss);
  plot.line("line", path);
  for (const scoring::RollingPoint& point : own.rolling) {
    if (point.drift == scoring::Drift::none) continue;
    const char* way = point.drift == scoring::Drift::worse ? "worse" : "better";
    plot.dot(way, static_cast<double>(point.lastEvent + 1), point.loss,
             fmt::format("Up to {}: {} than before",
                         report.dataset->describe(report.placeOf(own, point.lastEvent)), way));
  }
  return plot.figure(
      fmt::format("The Brier score of the last {} events. Dots mark drift.", own.window));
}

}  // namespace

std::string reportHtml(const Report& report) {
  std::string body;
  for (const std::string& file : report.dataset->files)
    body += fmt::format("<p><b>{}</b>\n", htmlText(file));
  for (const std::string& remark : remarksOn(report))
    body += fmt::format("<p>{}\n", htmlText(remark));
  for (const std::string& note : report.dataset->notes)
    body += fmt::format("<p>Note: {}\n", htmlText(note));
  for (const Section& section : sectionsOf(report)) body += html::table(section);
  for (std::size_t rank = 0; rank < std::min(report.forecasters.size(), kPlottedForecastersMax);
       ++rank) {
    const ForecasterReport& own = report.forecasters[rank];
    body += fmt::format("<h2>{}</h2>\n{}\n{}\n", htmlText(own.forecaster->name),
                        html::reliabilityFigure(own.summary), rollingFigure(report, own));
  }
  if (report.forecasters.size() > kPlottedForecastersMax) {
    body += fmt::format("<p>Only the best {} forecasters are plotted.\n", kPlottedForecastersMax);
  }
  return html::page("Forecast scores", body.append(kGlossary));
}

}  // namespace lavex::score
