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
constexpr double kSkewMax = 0.999999;

double within(double logOdds) { return std::clamp(logOdds, -kHardLogOddsMax, kHardLogOddsMax); }

// The standard deviation on this side of the median, over the mean one.
double stretchAt(const Curve& curve, double offset) {
  return offset < 0 ? 1 - curve.skew : 1 + curve.skew;
}

// The widths of a range below its median and above it, in positions.
std::pair<double, double> halvesOf(const Answers& answers, const Range& range) {
  const double median = answers.positionOf(range.median);
  return {median - answers.positionOf(range.low), answers.positionOf(range.high) - median};
}

// Writes P(category) of a binned question. `edges` holds 0, 1, 2 and so on.
void fillChances(const Curve& curve, std::vector<double> edges, std::span<double> chances) {
  if (!curve.logs.empty()) {
    const double total = logSumExp(curve.logs);
    std::ranges::transform(curve.logs, chances.begin(),
                           [total](double log) { return std::exp(within(log - total)); });
    return;
  }
  for (double& edge : std::span(edges).first(curve.skew == 0 ? 0 : edges.size())) {
    edge = curve.location + (edge - curve.location) / stretchAt(curve, edge - curve.location);
  }
  const double sharpness = std::exp(-curve.logSpread);
  evaluateCurve(Link::probit, {-sharpness, sharpness * curve.location}, edges, edges);
  const double floor = kFloorMass / static_cast<double>(chances.size());
  for (std::size_t c = 0; c < chances.size(); ++c) {
    const double mass = (c == 0 ? 1 : edges[c - 1]) - (c == edges.size() ? 0 : edges[c]);
    chances[c] = floor + (1 - kFloorMass) * mass;
  }
}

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

Form formOf(const Answers& answers, const Forecast& forecast) {
  if (answers.isYesNo()) return Form::normal;
  const auto needs = [&](const Estimate& estimate) {
    const Range* range = std::get_if<Range>(&estimate);
    if (range == nullptr)
      return std::holds_alternative<double>(estimate) ? Form::normal : Form::categorical;
    const auto [below, above] = halvesOf(answers, *range);
    return isLopsided(below, above) ? Form::twoPieceNormal : Form::normal;
  };
  Form form = forecast.overall ? needs(*forecast.overall) : Form::normal;
  for (const Estimate& estimate : forecast.byScenario) form = std::max(form, needs(estimate));
  return answers.isChoice() ? Form::categorical : form;
}

Curve curveOf(const Answers& answers, Form form, const Estimate& estimate) {
  if (answers.isYesNo()) return {logOdds(probabilityOf(estimate))};
  if (form == Form::categorical) {
    Curve curve{.logs = pricesFor(answers, estimate)};
    for (double& price : curve.logs) price = std::log(price);
    return curve;
  }
  const Location location = locationOf(answers, estimate);
  const auto [below, above] = halvesOf(answers, std::get<Range>(estimate));
  return {location.median, std::log(location.spread),
          form == Form::twoPieceNormal ? (above - below) / (above + below) : 0};
}

Curve limited(const Answers& answers, Curve curve, bool isHard) {
  const double most = isHard ? kHardLogOddsMax : kLogOddsMax;
  if (answers.isYesNo()) return {std::clamp(curve.location, -most, most)};
  if (!curve.logs.empty()) {
    const double peak = std::clamp(std::ranges::max(curve.logs), most - kLocationMax, kLocationMax);
    for (double& log : curve.logs) log = std::clamp(log, peak - most, peak);
  }
  return {std::clamp(curve.location, -kLocationMax, kLocationMax),
          std::clamp(curve.logSpread, kLogSpreadMin, kLogSpreadMax),
          std::clamp(curve.skew, -kSkewMax, kSkewMax), std::move(curve.logs)};
}

Curve displaced(Curve from, const Curve& base, const Curve& to, double share) {
  from.location += share * (to.location - base.location);
  from.logSpread += share * (to.logSpread - base.logSpread);
  from.skew += share * (to.skew - base.skew);
  for (std::size_t c = 0; c < from.logs.size(); ++c) {
    from.logs[c] += share * (to.logs.at(c) - base.logs.at(c));
  }
  return from;
}

double distanceBetween(const Curve& first, const Curve& second) {
  double distance = std::hypot(first.location - second.location, first.logSpread - second.logSpread,
                               first.skew - second.skew);
  for (std::size_t c = 0; c < first.logs.size(); ++c) {
    distance = std::hypot(distance, first.logs[c] - second.logs.at(c));
  }
  return distance;
}

void packCurves(const Indicator& indicator, const Curves& curves, Packed& packed) {
  for (const Curve& curve : curves) {
    if (indicator.form == Form::categorical) {
      packed.reals.insert(packed.reals.end(), curve.logs.begin(), curve.logs.end());
      continue;
    }
    packed.reals.push_back(curve.location);
    if (!indicator.answers.isYesNo()) packed.reals.push_back(curve.logSpread);
    if (indicator.form == Form::twoPieceNormal) packed.reals.push_back(curve.skew);
  }
}

Curves unpackCurves(const Indicator& indicator, std::size_t count, PackedReader& reader) {
  const Answers& answers = indicator.answers;
  const double locationMax = answers.isYesNo() ? kHardLogOddsMax : kLocationMax;
  Curves curves(count);
  for (Curve& curve : curves) {
    if (indicator.form == Form::categorical) {
      curve.logs.resize(answers.categories());
      for (double& log : curve.logs) log = reader.real(-kLocationMax, kLocationMax);
      continue;
    }
    curve.location = reader.real(-locationMax, locationMax);
    if (!answers.isYesNo()) curve.logSpread = reader.real(kLogSpreadMin, kLogSpreadMax);
    if (indicator.form == Form::twoPieceNormal) curve.skew = reader.real(-kSkewMax, kSkewMax);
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
  std::vector<double> own(categories);
  for (std::size_t k = 0; k < count; ++k) {
    if (answers_.isYesNo()) {
      chances[k] = logistic(-within(curves_[k].location));
      chances[count + k] = logistic(within(curves_[k].location));
      continue;
    }
    fillChances(curves_[k], edges, own);
    for (int c = 0; c < categories; ++c) chances[c * count + k] = own[c];
  }
  tables_.logs = chances;
  takeLogs(tables_.logs);
  if (tilt_) {
    tilt_->applyTo(tables_.logs);
    exponentiate(tables_.logs, 0, chances);
  }
  for (std::size_t k = 0; k < count; ++k) {
    tables_.moments.push_back(momentsAt(chances, count, k));
    for (int c = 0; answers_.isChoice() && c < categories; ++c) {
      tables_.moments.back().chances.push_back(chances[c * count + k]);
    }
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
    const double own =
        curves_[k].location + score * std::exp(curves_[k].logSpread) * stretchAt(curves_[k], score);
    low = std::min(low, own);
    high = std::max(high, own);
    guess += shares[k] * own;
  }
  if (low == high) return low;
  const auto excess = [&](double position) {
    Tangent sum{-level};
    for (std::size_t k = 0; k < curves_.size(); ++k) {
      const double offset = position - curves_[k].location;
      const double sharpness = std::exp(-curves_[k].logSpread) / stretchAt(curves_[k], offset);
      const double t = sharpness * offset;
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
  if (tilt_ || form_ == Form::categorical)
    return estimateFrom(categories(shares), answers_, {}, form_);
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

Curves Column::mapped(std::span<const std::size_t> members, const Curve& from,
                      const Curve& to) const {
  const double logStretch = to.logSpread - from.logSpread;
  Curves moved = curves_;
  for (const std::size_t k : members) {
    moved[k] =
        limited(answers_, {to.location + std::exp(logStretch) * (moved[k].location - from.location),
                           moved[k].logSpread + logStretch, moved[k].skew});
  }
  return moved;
}

// Iterative proportional fitting: each answer's odds grow by one factor in all the members.
Curves Column::reweighted(std::span<const std::size_t> members, std::span<const double> shares,
                          std::span<const double> prices, bool& lands) const {
  constexpr int kRoundsMax = 1000;
  constexpr double kFactorMax = 1e100;
  const std::size_t count = curves_.size();
  const std::span<const double> table = chances();
  std::vector<double> factors(prices.size(), 1);
  std::vector<double> mixed(prices.size());
  double error = 1;
  for (int round = 0; round < kRoundsMax && error > 1e-12; ++round) {
    std::ranges::fill(mixed, 1e-300);
    for (const std::size_t k : members) {
      double total = 0;
      for (std::size_t c = 0; c < mixed.size(); ++c) total += factors[c] * table[c * count + k];
      for (std::size_t c = 0; c < mixed.size(); ++c) {
        mixed[c] += shares[k] / total * factors[c] * table[c * count + k];
      }
    }
    error = 0;
    for (std::size_t c = 0; c < mixed.size(); ++c) {
      error = std::max(error, std::abs(mixed[c] - prices[c]));
      factors[c] = std::clamp(factors[c] * (prices[c] / mixed[c]), 1 / kFactorMax, kFactorMax);
    }
  }
  Curves moved = curves_;
  for (const std::size_t k : members) {
    for (std::size_t c = 0; c < factors.size(); ++c) moved[k].logs[c] += std::log(factors[c]);
    const double total = logSumExp(moved[k].logs);
    for (double& log : moved[k].logs) log -= total;
    moved[k] = limited(answers_, moved[k], isTilted());
  }
  lands = lands && error < 1e-6;
  return moved;
}

Curves Column::fitted(std::span<const std::size_t> members, std::span<const double> shares,
                      const Estimate& target, bool& lands) const {
  const Curve wanted = curveOf(answers_, form_, target);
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
  if (form_ == Form::categorical)
    return reweighted(members, shares, pricesFor(answers_, target), lands);
  const Curve now = summary(shares);
  if (!tilt_) return mapped(members, now, wanted);

  // Under a tilt the mix does not follow its curves exactly, so this searches for what to ask.
  const double unit = std::exp(wanted.logSpread);
  const auto aimOf = [&](const Curve& asked) {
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
