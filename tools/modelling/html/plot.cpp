#include "tools/modelling/html/plot.h"

#include <fmt/core.h>

#include <cmath>

#include "api/files/html.h"
#include "tools/terminal/layout.h"

namespace lavex::html {
namespace {

constexpr double kLeftOfNumbers = 64;
constexpr double kLeftOfNames = 170;
constexpr double kRight = 452;

}  // namespace

Plot::Plot(const Axis& x, const Axis& y) : x_(x), y_(y), left_(kLeftOfNumbers) {
  for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double up = std::lerp(y.low, y.high, part);
    labelHeight(up, fmt::format("{:.{}f}", up, y.decimals));
  }
  labelAcross();
}

Plot::Plot(const Axis& x, const std::vector<std::string>& names)
    : x_(x), y_{static_cast<double>(names.size()) - 0.5, -0.5, "", 0}, left_(kLeftOfNames) {
  for (std::size_t at = 0; at < names.size(); ++at)
    labelHeight(static_cast<double>(at), fmt::format("{:.26}", names[at]));
  labelAcross();
}

void Plot::line(std::string_view style, const std::vector<std::pair<double, double>>& points) {
  marks_ += fmt::format(R"(<polyline class="{}" points=")", style);
  for (const auto& [x, y] : points) marks_ += fmt::format("{:.1f},{:.1f} ", left(x), top(y));
  marks_ += "\"/>";
}

void Plot::dot(std::string_view style, double x, double y, const std::string& hint) {
  marks_ +=
      fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="4"><title>{}</title></circle>)",
                  style, left(x), top(y), files::htmlText(hint));
}

void Plot::smallDot(std::string_view style, double x, double y) {
  marks_ +=
      fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="2"/>)", style, left(x), top(y));
}

std::string Plot::figure(std::string_view caption) const {
  return fmt::format(
      R"svg(<figure><svg viewBox="0 0 480 324" role="img" aria-label="{0}">{1}<text x="{4}" y="318" text-anchor="middle">{2}</text>)svg"
      R"svg(<text transform="translate(12 146) rotate(-90)" text-anchor="middle">{3}</text></svg><figcaption>{0}</figcaption></figure>)svg",
      files::htmlText(caption), marks_, files::htmlText(x_.title), files::htmlText(y_.title),
      (left_ + kRight) / 2);
}

void Plot::labelAcross() {
  for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double across = std::lerp(x_.low, x_.high, part);
    marks_ += fmt::format(R"(<text x="{:.1f}" y="298" text-anchor="middle">{:.{}f}</text>)",
                          left(across), across, x_.decimals);
  }
}

void Plot::labelHeight(double y, const std::string& text) {
  line("grid", {{x_.low, y}, {x_.high, y}});
  marks_ += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", left_ - 8,
                        top(y) + 4, files::htmlText(text));
}

double Plot::left(double x) const {
  return std::lerp(left_, kRight, (x - x_.low) / (x_.high - x_.low));
}

double Plot::top(double y) const { return std::lerp(280, 12, (y - y_.low) / (y_.high - y_.low)); }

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

}  // namespace lavex::html
