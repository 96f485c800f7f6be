#include "engine/families/scenario/column.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "engine/model/binned.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/broyden.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"
#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

// The logs of the limits, written out and rounded outwards, since stored curves are checked
// against them on any CPU.
constexpr double kLogOddsMax = 13.815509558;
// Short of where a probability underflows.
constexpr double kHardLogOddsMax = 600;
constexpr double kLogSpreadMin = -6.907755279;
constexpr double kLogSpreadMax = 9.210340372;
constexpr double kLocationMax = 10 * kSpreadMax;

double within(double logOdds) { return std::clamp(logOdds, -kHardLogOddsMax, kHardLogOddsMax); }

// Of scenario `k`, in a table with `count` of them.
Moments momentsAt(std::span<const double> chances, std::size_t count, std::size_t k) {
  if (chances.size() == 2 * count) {
    return {chances[count + k], std::sqrt(chances[k] * chances[count + k])};
  }
  double mean = 0;
  double square = 0;
  for (std::size_t category = 0; category * count < chances.size(); ++category) {
    mean += chances[category * count + k] * category;
    square += chances[category * count + k] * category * category;
  }
  return {mean, std::sqrt(std::max(square - mean * mean, 0.0))};
}

}  // namespace

Curve curveOf(const Answers& answers, const Estimate& estimate) {
  if (answers.isYesNo()) return {logOdds(probabilityOf(estimate))};
  const Location location = locationOf(answers, estimate);
  return {location.median, std::log(location.spread)};
}

Curve limited(const Answers& answers, Curve curve, bool isHard) {
  const double most = isHard ? kHardLogOddsMax : kLogOddsMax;
  if (answers.isYesNo()) return {std::clamp(curve.location, -most, most)};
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
  const double locationMax = answers.isYesNo() ? kHardLogOddsMax : kLocationMax;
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
      chances[k] = logistic(-within(curves_[k].location));
      chances[count + k] = logistic(within(curves_[k].location));
      continue;
    }
    const double sharpness = std::exp(-curves_[k].logSpread);
    evaluateCurve(Link::probit, {-sharpness, sharpness * curves_[k].location}, edges,
                  std::span(atLeast).subspan(1, edges.size()));
    for (int category = 0; category < categories; ++category) {
      chances[category * count + k] =
          kFloorMass / categories + (1 - kFloorMass) * (atLeast[category] - atLeast[category + 1]);
    }
  }
  tables_.logs = chances;
  takeLogs(tables_.logs);
  if (tilt_) {
    tilt_->applyTo(tables_.logs);
    exponentiate(tables_.logs, 0, chances);
  }
  for (std::size_t k = 0; k < count; ++k) {
    tables_.moments.push_back(momentsAt(chances, count, k));
    if (!answers_.isYesNo()) continue;
    // A tilt can take the log-odds past where the rarer answer's probability underflows.
    const double beyond = curves_[k].location - within(curves_[k].location);
    tables_.logs[beyond > 0 ? k : count + k] -= std::abs(beyond);
  }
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

Curve Column::summary(std::span<const double> shares) const {
  const auto [median, low, high] =
      tilt_ ? quantilesOf(categories(shares))
            : Quantiles{quantile(shares, 0.5), quantile(shares, kRangeTail),
                        quantile(shares, 1 - kRangeTail)};
  return {median, std::log(std::max((high - low) / (2 * kRangeHalfWidth), kSpreadMin / 2))};
}

Estimate Column::estimate(std::span<const double> shares) const {
  if (answers_.isYesNo()) {
    return std::inner_product(shares.begin(), shares.end(), chances().begin() + curves_.size(),
                              0.0);
  }
  if (tilt_) return rangeOf(answers_, quantilesOf(categories(shares)));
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
  double furthest = kLogOddsMax;
  for (const Curve& curve : curves_) furthest = std::max(furthest, std::abs(curve.location));
  return newtonRoot(excess, 0, -kLogOddsMax - furthest, kLogOddsMax + furthest);
}

Curves Column::mapped(std::span<const std::size_t> members, Curve from, Curve to) const {
  const double logStretch = to.logSpread - from.logSpread;
  Curves moved = curves_;
  for (const std::size_t k : members) {
    moved[k] =
        limited(answers_, {to.location + std::exp(logStretch) * (moved[k].location - from.location),
                           moved[k].logSpread + logStretch});
  }
  return moved;
}

Curves Column::fitted(std::span<const std::size_t> members, std::span<const double> shares,
                      const Estimate& target, bool& lands) const {
  const Curve wanted = curveOf(answers_, target);
  Curves moved = curves_;
  if (members.size() == 1 && !tilt_) {
    moved[members[0]] = limited(answers_, wanted);
    return moved;
  }
  if (answers_.isYesNo()) {
    const double shift = oddsShift(shares, probabilityOf(target));
    for (const std::size_t k : members) moved[k] = limited(answers_, {moved[k].location + shift});
    return moved;
  }
  const Curve now = summary(shares);
  if (!tilt_) return mapped(members, now, wanted);

  // Under a tilt the mix does not follow its curves exactly, so this searches for what to ask.
  const double unit = std::exp(wanted.logSpread);
  const auto aimOf = [&](Curve asked) {
    const Curve shown = with(mapped(members, now, asked))->summary(shares);
    const Curve aim = displaced(asked, shown, wanted, 1);
    return std::vector{aim.location / unit, aim.logSpread};
  };
  const auto askedAt = [&](std::span<const double> x) {
    return std::abs(x[1]) < 2 * kLogSpreadMax ? std::optional(Curve{x[0] * unit, x[1]})
                                              : std::nullopt;
  };
  const FixedPoint<Curve> found =
      findFixedPoint<Curve>({now.location / unit, now.logSpread}, aimOf(now), askedAt, aimOf);
  lands = lands && found.hasConverged;
  return found.value ? mapped(members, now, *found.value) : moved;
}

}  // namespace lavex::scenarios
