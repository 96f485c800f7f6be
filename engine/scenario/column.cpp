#include "engine/scenario/column.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/model/binned.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"
#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

// The logs of the limits, written out and rounded outwards, since stored curves are checked
// against them on any CPU.
constexpr double kLogOddsMax = 13.815509558;
constexpr double kLogSpreadMin = -6.907755279;
constexpr double kLogSpreadMax = 9.210340372;
constexpr double kLocationMax = 10 * kSpreadMax;

}  // namespace

Curve curveOf(const Answers& answers, const Estimate& estimate) {
  if (answers.isYesNo()) return {logOdds(probabilityOf(estimate))};
  const Location location = locationOf(answers, estimate);
  return {location.median, std::log(location.spread)};
}

Curve limited(const Answers& answers, Curve curve) {
  if (answers.isYesNo()) return {std::clamp(curve.location, -kLogOddsMax, kLogOddsMax)};
  return {std::clamp(curve.location, -kLocationMax, kLocationMax),
          std::clamp(curve.logSpread, kLogSpreadMin, kLogSpreadMax)};
}

Curve displaced(Curve from, Curve base, Curve to, double share) {
  return {from.location + share * (to.location - base.location),
          from.logSpread + share * (to.logSpread - base.logSpread)};
}

void packCurves(const Answers& answers, const Curves& curves, Packed& packed) {
  for (const Curve& curve : curves) {
    packed.reals.push_back(curve.location);
    if (!answers.isYesNo()) packed.reals.push_back(curve.logSpread);
  }
}

Curves unpackCurves(const Answers& answers, std::size_t count, PackedReader& reader) {
  const double locationMax = answers.isYesNo() ? kLogOddsMax : kLocationMax;
  Curves curves(count);
  for (Curve& curve : curves) {
    curve.location = reader.real(-locationMax, locationMax);
    if (!answers.isYesNo()) curve.logSpread = reader.real(kLogSpreadMin, kLogSpreadMax);
  }
  return curves;
}

const Column::Tables& Column::tables() const {
  std::call_once(tabulated_, [this] { tabulate(); });
  return tables_;
}

void Column::tabulate() const {
  const std::size_t count = curves_.size();
  const int categories = answers_.categories();
  std::vector<double>& chances = tables_.chances;
  chances.resize(categories * count);
  std::vector<double> edges(categories - 1);
  std::iota(edges.begin(), edges.end(), 0.0);
  std::vector<double> atLeast(categories + 1);
  atLeast[0] = 1;
  for (std::size_t k = 0; k < count; ++k) {
    if (answers_.isYesNo()) {
      chances[k] = logistic(-curves_[k].location);
      chances[count + k] = logistic(curves_[k].location);
      tables_.traits.push_back({chances[count + k], std::sqrt(chances[k] * chances[count + k])});
      continue;
    }
    const double sharpness = std::exp(-curves_[k].logSpread);
    evaluateCurve(Link::probit, {-sharpness, sharpness * curves_[k].location}, edges,
                  std::span(atLeast).subspan(1, edges.size()));
    double mean = 0;
    double square = 0;
    for (int category = 0; category < categories; ++category) {
      const double chance =
          kFloorMass / categories + (1 - kFloorMass) * (atLeast[category] - atLeast[category + 1]);
      chances[category * count + k] = chance;
      mean += chance * category;
      square += chance * category * category;
    }
    tables_.traits.push_back({mean, std::sqrt(square - mean * mean)});
  }
  tables_.logs = chances;
  takeLogs(tables_.logs);
}

// In positions, before the floor.
double Column::quantile(std::span<const double> shares, double level) const {
  const double score = normalQuantile(level);
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  double guess = 0;
  for (std::size_t k = 0; k < curves_.size(); ++k) {
    if (shares[k] == 0) continue;
    const double own = curves_[k].location + score * std::exp(curves_[k].logSpread);
    low = std::min(low, own);
    high = std::max(high, own);
    guess += shares[k] * own;
  }
  if (low == high) return low;
  const auto excess = [&](double position) {
    Tangent sum{-level};
    for (std::size_t k = 0; k < curves_.size(); ++k) {
      const double sharpness = std::exp(-curves_[k].logSpread);
      const double t = sharpness * (position - curves_[k].location);
      sum.value += shares[k] * normalCdf(t);
      sum.derivative += shares[k] * sharpness * normalDensity(t);
    }
    return sum;
  };
  return newtonRoot(excess, guess, low, high);
}

double Column::widthOf(std::span<const double> shares) const {
  return quantile(shares, 1 - kRangeTail) - quantile(shares, kRangeTail);
}

Estimate Column::estimate(std::span<const double> shares) const {
  if (answers_.isYesNo()) {
    return std::inner_product(shares.begin(), shares.end(), chances().begin() + curves_.size(),
                              0.0);
  }
  const auto value = [&](double level) { return answers_.valueAt(quantile(shares, level)); };
  return Range{value(0.5), value(kRangeTail), value(1 - kRangeTail)};
}

std::vector<double> Column::categories(std::span<const double> shares) const {
  std::vector<double> mixed(answers_.categories());
  for (std::size_t category = 0; category < mixed.size(); ++category) {
    mixed[category] = dot(shares, chances().subspan(category * shares.size(), shares.size()));
  }
  return mixed;
}

double Column::oddsShift(std::span<const double> shares, double probability) const {
  const auto excess = [&](double shift) {
    double yes = 0;
    double no = 0;
    double slope = 0;
    for (std::size_t k = 0; k < curves_.size(); ++k) {
      const double moved = curves_[k].location + shift;
      const double chance = logistic(std::clamp(moved, -kLogOddsMax, kLogOddsMax));
      yes += shares[k] * chance;
      no += shares[k] * (1 - chance);
      if (std::abs(moved) < kLogOddsMax) slope += shares[k] * chance * (1 - chance);
    }
    return Tangent{std::log(yes / no) - logOdds(probability), slope / (yes * no)};
  };
  return newtonRoot(excess, 0, -2 * kLogOddsMax, 2 * kLogOddsMax);
}

Curves Column::steered(std::span<const std::size_t> members, std::span<const double> shares,
                       const Estimate& target) const {
  const Curve wanted = curveOf(answers_, target);
  Curves moved = curves_;
  if (members.size() == 1) {
    moved[members[0]] = limited(answers_, wanted);
    return moved;
  }
  if (answers_.isYesNo()) {
    const double shift = oddsShift(shares, probabilityOf(target));
    for (const std::size_t k : members) moved[k] = limited(answers_, {moved[k].location + shift});
    return moved;
  }
  const double median = quantile(shares, 0.5);
  const double logStretch = wanted.logSpread - std::log(widthOf(shares) / (2 * kRangeHalfWidth));
  for (const std::size_t k : members) {
    moved[k] =
        limited(answers_, {wanted.location + std::exp(logStretch) * (moved[k].location - median),
                           moved[k].logSpread + logStretch});
  }
  return moved;
}

}  // namespace lavex::scenarios
