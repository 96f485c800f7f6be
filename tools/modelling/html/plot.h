#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/scoring/summary.h"

namespace lavex::html {

struct Axis {
  double low;
  double high;
  std::string title;
  int decimals;
};

// An SVG figure. A style is a class of the page's style sheet.
class Plot {
 public:
  Plot(const Axis& x, const Axis& y);
  // The names stand at the heights 0, 1, 2 and so on, from the top.
  Plot(const Axis& x, const std::vector<std::string>& names);

  void line(std::string_view style, const std::vector<std::pair<double, double>>& points);
  void dot(std::string_view style, double x, double y, const std::string& hint);
  void smallDot(std::string_view style, double x, double y);

  std::string figure(std::string_view caption) const;

 private:
  void labelAcross();
  void labelHeight(double y, const std::string& text);
  double left(double x) const;
  double top(double y) const;

  Axis x_;
  Axis y_;
  double left_;
  std::string marks_;
};

std::string reliabilityFigure(const scoring::Summary& summary);

}  // namespace lavex::html
