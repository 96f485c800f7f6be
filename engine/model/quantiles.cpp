#include "engine/model/quantiles.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/model/binned.h"
#include "engine/numeric/normal.h"

namespace lavex {
namespace {

// A distribution function at the edges, as normal scores. Over the cut points, those of a normal
// lie on a line.
class EdgeScores {
 public:
  EdgeScores(std::span<const double> masses, const CutPoints& cuts)
      : masses_(masses), cuts_(cuts) {}

  double positionOf(double level) const { return cuts_.positionOf(cutOf(level)); }

 private:
  double cutOf(double level) const {
    const int edges = static_cast<int>(masses_.size()) - 1;
    int above = 0;
    double below = masses_[0];
    while (above < edges && below < level) below += masses_[++above];
    const double score = normalQuantile(level);
    // A tail has no width of its own, so the nearest bin's slope goes on into it.
    const double slopeMin = 1.0 / static_cast<double>(masses_.size());
    if (above == 0) return (score - at(0)) / std::max(slopeAfter(0), slopeMin);
    const int edge = above - 1;
    const double start = cuts_.atEdge(edge);
    if (above == edges)
      return start + (score - at(edge)) / std::max(slopeAfter(edge - 1), slopeMin);
    return start + std::clamp(withinBin(edge, score - at(edge)), 0.0, widthAfter(edge));
  }

  double at(int edge) const {
    // Below this, rounding the shares leaves only noise.
    constexpr double kMassMin = 1e-10;
    const double below = std::reduce(masses_.begin(), masses_.begin() + edge + 1);
    const double above = std::reduce(masses_.begin() + edge + 1, masses_.end());
    const double tail = normalQuantile(std::max(std::min(below, above), kMassMin));
    return below < above ? tail : -tail;
  }
  double widthAfter(int edge) const { return cuts_.atEdge(edge + 1) - cuts_.atEdge(edge); }
  double slopeAfter(int edge) const { return (at(edge + 1) - at(edge)) / widthAfter(edge); }

  // Where the score has risen by `rise`. If the bins on either side show a bend, their two lines
  // meet inside this one, as those of a two-piece normal do at its median.
  double withinBin(int edge, double rise) const {
    const double chord = slopeAfter(edge);
    const double width = widthAfter(edge);
    if (!(chord > 0)) return width / 2;
    if (edge == 0 || edge + 3 >= std::ssize(masses_)) return rise / chord;
    const double left = slopeAfter(edge - 1);
    const double right = slopeAfter(edge + 1);
    const bool isMonotone = (chord - left) * (right - chord) > 0 && left > 0 && right > 0;
    if (!isMonotone) return rise / chord;
    const double bend = width * (right - chord) / (right - left);
    return rise <= left * bend ? rise / left : width - (chord * width - rise) / right;
  }

  std::span<const double> masses_;
  const CutPoints& cuts_;
};

std::vector<double> withoutFloor(std::span<const double> prices, double floorMass) {
  const double floor = floorMass / static_cast<double>(prices.size());
  std::vector<double> masses;
  masses.reserve(prices.size());
  for (const double price : prices) masses.push_back(std::max(price - floor, 0.0));
  const double total = std::reduce(masses.begin(), masses.end());
  for (double& mass : masses) mass /= total;
  return masses;
}

}  // namespace

std::vector<double> pricesFor(const Answers& answers, const Estimate& estimate,
                              const CutPoints& cuts) {
  if (answers.isYesNo()) return {1 - probabilityOf(estimate), probabilityOf(estimate)};
  if (const auto* given = std::get_if<Distribution>(&estimate)) {
    return checkedDistribution(answers, *given);
  }
  const double median = locationOf(answers, estimate).median;
  const Range& range = std::get<Range>(estimate);
  const auto spreadTo = [&](double end) {
    return std::max(std::abs(answers.positionOf(end) - median) / kRangeHalfWidth, kSpreadMin);
  };
  const double lowSpread = spreadTo(range.low);
  const double highSpread = spreadTo(range.high);
  std::vector<double> prices(answers.categories());
  const double floor = cuts.floorMass() / answers.categories();
  double below = 0;
  for (int c = 0; c < answers.categories(); ++c) {
    const bool isLast = c + 1 == answers.categories();
    const double next =
        isLast ? 1 : normalCdf((c - median) / (c < median ? lowSpread : highSpread));
    prices[c] = floor + (1 - cuts.floorMass()) * (next - below);
    below = next;
  }
  return prices;
}

Quantiles quantilesOf(std::span<const double> prices, const CutPoints& cuts) {
  const std::vector<double> masses = withoutFloor(prices, cuts.floorMass());
  const EdgeScores scores(masses, cuts);
  return {scores.positionOf(0.5), scores.positionOf(kRangeTail), scores.positionOf(1 - kRangeTail)};
}

Estimate estimateFrom(std::span<const double> prices, const Answers& answers, const CutPoints& cuts,
                      Form form) {
  if (answers.isYesNo()) return prices[kYes];
  if (answers.isChoice()) {
    Distribution shown(prices.begin(), prices.end());
    for (double& price : shown) price = std::min(price, 1.0);
    return shown;
  }
  const auto valueAt = [&](double position, double level) {
    if (form != Form::categorical) return answers.valueAt(position);
    // Any distribution at all says nothing of how far its tails reach. The bin at a closed end is
    // taken to be no denser at that end than an even spread would be.
    const double intoFirst = answers.closedMin ? std::min(level / prices.front(), 1.0) : 0;
    const double intoLast = answers.closedMax ? std::min((1 - level) / prices.back(), 1.0) : 0;
    return answers.valueAt(
        std::clamp(position, intoFirst - 1, answers.categories() - 1 - intoLast));
  };
  const auto [median, low, high] = quantilesOf(prices, cuts);
  return Range{valueAt(median, 0.5), valueAt(low, kRangeTail), valueAt(high, 1 - kRangeTail)};
}

}  // namespace lavex
