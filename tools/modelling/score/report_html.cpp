#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/html.h"
#include "tools/modelling/score/wording.h"

namespace lavex::score {
namespace {

using files::htmlText;

constexpr std::size_t kPlottedForecastersMax = 24;

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Forecast scores</title>
<style>
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5b6577; --rule: #d9dee7; --mark: #2f5fd0; --bad: #c2410c; --good: #15803d }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e9f0; --soft: #9aa4b6; --rule: #39414f; --mark: #86a8ff; --bad: #fb923c; --good: #4ade80 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin-top: 2rem } p, figcaption, th, dd { color: var(--soft) }
section { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule); white-space: nowrap }
.l { text-align: left } .r { text-align: right }
figure { display: inline-block; width: 30rem; max-width: 100%; margin: 0 1rem 1rem 0; vertical-align: top }
svg text { fill: var(--soft); font-size: 12px } .grid { stroke: var(--rule) }
.guide { stroke: var(--soft); stroke-dasharray: 4 4; fill: none } .line { stroke: var(--mark); stroke-width: 2; fill: none }
.dot { fill: var(--mark) } .worse { fill: var(--bad) } .better { fill: var(--good) }
</style>
<main><h1>Forecast scores</h1>
)";

constexpr std::string_view kGlossary = R"(<h2>What the figures mean</h2><dl>
<dt>Brier, log loss<dd>Lower is better. Always saying 50% scores 0.25 and 0.693.
<dt>Skill-Brier, BSS<dd>How much lower the Brier score is than that of always predicting one's own outcome frequency, as a difference and as a share.
<dt>ECE<dd>The mean gap between what was forecast and how often it happened.
<dt>Log Bayes factor<dd>The natural log of how much likelier one side found what happened. 3 is strong evidence.
<dt>p (t), p (DM)<dd>The paired t and Diebold–Mariano tests of the Brier gain. Both must be under 0.05 to tell two forecasters apart.
</dl></main></html>
)";

struct Axis {
  double low;
  double high;
  std::string_view title;
  int decimals;
};

class Plot {
 public:
  Plot(const Axis& x, const Axis& y) : x_(x), y_(y) {
    for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      const double across = std::lerp(x.low, x.high, part);
      const double up = std::lerp(y.low, y.high, part);
      line("grid", {{x.low, up}, {x.high, up}});
      marks_ += fmt::format(R"(<text x="{:.1f}" y="298" text-anchor="middle">{:.{}f}</text>)",
                            left(across), across, x.decimals);
      marks_ += fmt::format(R"(<text x="56" y="{:.1f}" text-anchor="end">{:.{}f}</text>)",
                            top(up) + 4, up, y.decimals);
    }
  }

  void line(std::string_view style, const std::vector<std::pair<double, double>>& points) {
    marks_ += fmt::format(R"(<polyline class="{}" points=")", style);
    for (const auto& [x, y] : points) marks_ += fmt::format("{:.1f},{:.1f} ", left(x), top(y));
    marks_ += "\"/>";
  }

  void dot(std::string_view style, double x, double y, const std::string& hint) {
    marks_ += fmt::format(
        R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="4"><title>{}</title></circle>)", style,
        left(x), top(y), htmlText(hint));
  }

  std::string figure(std::string_view caption) const {
    return fmt::format(
        R"svg(<figure><svg viewBox="0 0 480 324" role="img" aria-label="{0}">{1}<text x="258" y="318" text-anchor="middle">{2}</text>)svg"
        R"svg(<text transform="translate(12 146) rotate(-90)" text-anchor="middle">{3}</text></svg><figcaption>{0}</figcaption></figure>)svg",
        htmlText(caption), marks_, x_.title, y_.title);
  }

 private:
  double left(double x) const { return std::lerp(64, 452, (x - x_.low) / (x_.high - x_.low)); }
  double top(double y) const { return std::lerp(280, 12, (y - y_.low) / (y_.high - y_.low)); }

  Axis x_;
  Axis y_;
  std::string marks_;
};

std::string reliabilityFigure(const scoring::Summary& summary) {
  Plot plot({0, 1, "Forecast", 2}, {0, 1, "How often it happened", 2});
  plot.line("guide", {{0, 0}, {1, 1}});
  for (const scoring::ReliabilityBin& bin : summary.reliability) {
    plot.line("line",
              {{bin.meanForecast, bin.interval.low}, {bin.meanForecast, bin.interval.high}});
    plot.dot("dot", bin.meanForecast, bin.frequency,
             fmt::format("{} of about {}: {} happened", terminal::counted(bin.count, "forecast"),
                         terminal::percent(bin.meanForecast), terminal::percent(bin.frequency)));
  }
  return plot.figure(
      "Reliability, with 95% intervals. Calibrated forecasts lie on the dashed line.");
}

std::string rollingFigure(const Report& report, const ForecasterReport& own) {
  if (own.rolling.size() < 2) return "";
  const auto [least, most] = std::ranges::minmax(own.rolling, {}, &scoring::RollingPoint::loss);
  const double margin = std::max((most.loss - least.loss) / 5, 0.002);
  const auto events = static_cast<double>(own.summary.events);
  Plot plot({0, events, "Events so far", 0},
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

std::string sectionHtml(const Section& section) {
  std::string html = fmt::format("<h2>{}</h2><section tabindex=\"0\"><table>\n", section.title);
  for (const auto& row : section.rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      html += fmt::format("<{} class={}>{}", &row == section.rows.data() ? "th" : "td",
                          section.alignments[column], htmlText(row[column]));
    }
    html += "\n";
  }
  return html + "</table></section>\n";
}

}  // namespace

std::string reportHtml(const Report& report) {
  std::string html(kPageHead);
  for (const std::string& file : report.dataset->files)
    html += fmt::format("<p><b>{}</b>\n", htmlText(file));
  for (const std::string& remark : remarksOn(report))
    html += fmt::format("<p>{}\n", htmlText(remark));
  for (const std::string& note : report.dataset->notes)
    html += fmt::format("<p>Note: {}\n", htmlText(note));
  for (const Section& section : sectionsOf(report)) html += sectionHtml(section);
  for (std::size_t rank = 0; rank < std::min(report.forecasters.size(), kPlottedForecastersMax);
       ++rank) {
    const ForecasterReport& own = report.forecasters[rank];
    html += fmt::format("<h2>{}</h2>\n{}\n{}\n", htmlText(own.forecaster->name),
                        reliabilityFigure(own.summary), rollingFigure(report, own));
  }
  if (report.forecasters.size() > kPlottedForecastersMax) {
    html += fmt::format("<p>Only the best {} forecasters are plotted.\n", kPlottedForecastersMax);
  }
  return html.append(kGlossary);
}

}  // namespace lavex::score
