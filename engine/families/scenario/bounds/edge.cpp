#include "engine/families/scenario/bounds/edge.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lavex::scenarios {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
// Log odds further apart than this would overflow the quadratic.
constexpr double kSpreadMax = 150;

struct Interval {
  double low = 0;
  double high = 0;
};

// One ratio with all the weight on two scenarios, as a function of their log likelihood ratio u:
//
//   scale * (start + log(1 + exp(u + top)) - log(1 + exp(u + bottom)))
struct Ramp {
  double scale;
  double start;
  double top;
  double bottom;

  double at(double u) const {
    if (u == kEndless) return scale * (start + top - bottom);
    const auto softplus = [](double x) {
      return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
    };
    return scale * (start + softplus(u + top) - softplus(u + bottom));
  }
  // It is monotone, so its largest value over a range lies at one end.
  double worstOf(Interval range) const { return top > bottom ? range.high : range.low; }
};

// The top's log weights, raised so that it can take the bottom's tables.
PerScenario absorbed(const Ratio& ratio) {
  PerScenario logWeights{};
  std::ranges::copy(ratio.top.logWeights, logWeights.begin());
  for (std::size_t i = 0; i < ratio.questions(); ++i) {
    if (!ratio.changes(i)) continue;
    for (std::size_t k = 0; k < ratio.top.size(); ++k) {
      double most = 0;
      for (int category = 0; category < ratio.categories(i); ++category) {
        most = std::max(most, ratio.top.row(i, category)[k] - ratio.bottom.row(i, category)[k]);
      }
      logWeights[k] += most;
    }
  }
  return logWeights;
}

// For each pair j < k, at j * size + k: the range over all outcomes of the log likelihood ratio
// of k to j in `classes`, less the same in `base` if there is one.
std::vector<Interval> oddsRanges(const ClassMixture& classes, const ClassMixture* base) {
  const std::size_t count = classes.size();
  std::vector<Interval> ranges(count * count);
  std::vector<double> logs;
  for (std::size_t i = 0; i < classes.tables.size(); ++i) {
    const std::span<const double> less = base ? base->tables[i] : std::span<const double>();
    if (sameTable(classes.tables[i], less)) continue;
    logs.assign(classes.tables[i].begin(), classes.tables[i].end());
    logs.resize(std::max(logs.size(), less.size()));
    for (std::size_t cell = 0; cell < less.size(); ++cell) logs[cell] -= less[cell];
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t k = j + 1; k < count; ++k) {
        Interval own{kEndless, -kEndless};
        for (std::size_t row = 0; row < logs.size(); row += count) {
          own.low = std::min(own.low, logs[row + k] - logs[row + j]);
          own.high = std::max(own.high, logs[row + k] - logs[row + j]);
        }
        ranges[j * count + k].low += own.low;
        ranges[j * count + k].high += own.high;
      }
    }
  }
  return ranges;
}

// The largest first.at(u) + second.at(u) over a range of u.
double peakOf(const Ramp& first, const Ramp& second, Interval range) {
  const auto [least, most] = std::minmax({first.top, first.bottom, second.top, second.bottom});
  if (most - least > kSpreadMax) {
    return first.at(first.worstOf(range)) + second.at(second.worstOf(range));
  }
  const auto sum = [&](double u) { return first.at(u) + second.at(u); };
  double peak = std::max(sum(range.low), sum(range.high));

  // With t = exp(u + centre), the slope is zero where x(1 + ct)(1 + dt) + y(1 + at)(1 + bt) is.
  const double centre = (least + most) / 2;
  const double a = std::exp(first.top - centre);
  const double b = std::exp(first.bottom - centre);
  const double c = std::exp(second.top - centre);
  const double d = std::exp(second.bottom - centre);
  const double x = first.scale * b * std::expm1(first.top - first.bottom);
  const double y = second.scale * d * std::expm1(second.top - second.bottom);
  const double square = x * c * d + y * a * b;
  const double linear = x * (c + d) + y * (a + b);
  const double discriminant = linear * linear - 4 * square * (x + y);
  if (discriminant < 0) return peak;
  const double half = -(linear + std::copysign(std::sqrt(discriminant), linear)) / 2;
  for (const double t : {half / square, (x + y) / half}) {
    if (t > 0) peak = std::max(peak, sum(std::clamp(std::log(t) - centre, range.low, range.high)));
  }
  return peak;
}

Ramp rampOf(const Ratio& ratio, const PerScenario& top, std::size_t j, std::size_t k) {
  const std::vector<double>& bottom = ratio.bottom.logWeights;
  return {ratio.scale, top[j] - bottom[j], top[k] - top[j], bottom[k] - bottom[j]};
}

}  // namespace

double edgeBound(const Ratio& first, const Ratio& second) {
  const std::size_t count = first.top.size();
  if (first.bottom.size() != count || second.top.size() != count || second.bottom.size() != count) {
    return kEndless;
  }
  const PerScenario firstTop = absorbed(first);
  const PerScenario secondTop = absorbed(second);
  const std::vector<Interval> tilts = oddsRanges(second.bottom, &first.bottom);
  // Two scenarios have no other pair to move to, so their likelihood ratio keeps its true range.
  const Interval range =
      count == 2 ? oddsRanges(first.bottom, nullptr)[1] : Interval{-kEndless, kEndless};

  double bound = -kEndless;
  for (std::size_t j = 0; j < count; ++j) {
    for (std::size_t k = j + 1; k < count; ++k) {
      Ramp tilted = rampOf(second, secondTop, j, k);
      const double tilt = tilted.worstOf(tilts[j * count + k]);
      tilted.top += tilt;
      tilted.bottom += tilt;
      bound = std::max(bound, peakOf(rampOf(first, firstTop, j, k), tilted, range));
    }
  }
  return bound;
}

}  // namespace lavex::scenarios
