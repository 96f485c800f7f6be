#include "engine/families/scenario/bounds/cover.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lavex::scenarios {
namespace {

constexpr double kNoCover = std::numeric_limits<double>::infinity();
// Keeps a share alive, so that a later round can still raise it.
constexpr double kExponentMin = 1e-30;
constexpr double kPullMin = 1e-20;
constexpr double kOthersShare = 0.1;
constexpr double kInertia = 0.5;
constexpr int kSharingRounds = 4;
constexpr double kPullStepMax = 2;

double weighted(const PerScenario& exponents, const double* logs, std::size_t count) {
  double sum = 0;
  for (std::size_t k = 0; k < count; ++k) sum += exponents[k] * logs[k];
  return sum;
}

// The t in (0, 1] that about maximizes t * rise - log sum_k exponents[k] * exp(t * change[k]),
// whose slope at 0 is `slope`. Leaves the exponents as they are there.
double stepAlong(PerScenario& exponents, const PerScenario& change, std::size_t count, double rise,
                 double slope) {
  PerScenario moved{};
  const auto slopeAt = [&](double t) {
    double total = 0;
    for (std::size_t k = 0; k < count; ++k)
      total += moved[k] = exponents[k] * std::exp(t * change[k]);
    for (std::size_t k = 0; k < count; ++k) moved[k] /= total;
    return rise - weighted(moved, change.data(), count);
  };
  double t = 1;
  double low = 0;
  double high = 1;
  double lowSlope = slope;
  double highSlope = slopeAt(1);
  for (int round = 0; highSlope < 0 && round < 3; ++round) {
    t = low + (high - low) * lowSlope / (lowSlope - highSlope);
    const double here = slopeAt(t);
    if (std::abs(here) < 0.1 * slope) break;
    (here > 0 ? low : high) = t;
    (here > 0 ? lowSlope : highSlope) = here;
  }
  exponents = moved;
  return t;
}

}  // namespace

Cover::Cover(const ClassMixture& top, const ClassMixture& bottom, double guess)
    : top_(&top), bottom_(&bottom), claims_(top.size()) {
  // A question that only the top holds can only lower it.
  for (std::size_t i = 0; i < bottom.tables.size(); ++i) {
    if (!bottom.tables[i].empty()) live_.push_back(i);
  }
  for (std::size_t j = 0; j < claims_.size(); ++j)
    start(j, std::clamp(guess / 2, 1e-9, kOthersShare));
}

// The bottom scenario whose log ratio to this one varies least.
std::size_t Cover::closestTo(std::size_t scenario) const {
  const std::size_t count = bottom_->size();
  PerScenario distance{};
  for (const std::size_t i : live_) {
    const int last = bottom_->categories(i) - 1;
    for (const int category : {0, last / 2, last}) {
      const double own = top_->row(i, category)[scenario];
      const double* logs = bottom_->row(i, category);
      for (std::size_t k = 0; k < count; ++k) distance[k] += std::abs(own - logs[k]);
    }
  }
  return std::min_element(distance.begin(), distance.begin() + count) - distance.begin();
}

Cover::Pick Cover::worstAnswer(std::size_t scenario, std::size_t question,
                               const PerScenario& exponents) const {
  const std::size_t count = bottom_->size();
  const std::span<const double> table = bottom_->tables[question];
  const double* own = top_->row(question, 0) + scenario;
  const std::size_t stride = top_->tables[question].empty() ? 0 : top_->size();
  Pick worst{0, -kNoCover};
  int category = 0;
  for (std::size_t row = 0; row < table.size(); row += count, own += stride, ++category) {
    const double value = *own - weighted(exponents, &table[row], count);
    if (value > worst.value) worst = {category, value};
  }
  return worst;
}

void Cover::start(std::size_t scenario, double othersShare) {
  const std::size_t count = bottom_->size();
  Claim& claim = claims_[scenario];
  claim.shares.fill(othersShare / count);
  claim.shares[closestTo(scenario)] += 1 - othersShare;
  std::ranges::copy(bottom_->logWeights, claim.bottomLogs.begin());
  claim.leaning.assign(bottom_->tables.size(), kLeftOut);
  claim.point.reserve(live_.size() * (count + 1));
  for (const std::size_t i : live_) {
    const int category = worstAnswer(scenario, i, claim.shares).category;
    const double* logs = bottom_->row(i, category);
    claim.leaning[i] = static_cast<Category>(category);
    claim.point.push_back(top_->row(i, category)[scenario]);
    claim.point.insert(claim.point.end(), logs, logs + count);
    for (std::size_t k = 0; k < count; ++k) claim.bottomLogs[k] += logs[k];
  }
}

// The exponents that make the geometric mean touch the sum of the shares at the claim's point.
PerScenario Cover::tangentOf(const Claim& claim) const {
  const std::size_t count = bottom_->size();
  const double peak = *std::max_element(claim.bottomLogs.begin(), claim.bottomLogs.begin() + count);
  PerScenario tangent{};
  double total = 0;
  for (std::size_t k = 0; k < count; ++k) {
    total += tangent[k] = claim.shares[k] * std::exp(claim.bottomLogs[k] - peak);
  }
  for (std::size_t k = 0; k < count; ++k) tangent[k] /= total;
  return tangent;
}

// Coordinate ascent on the claim's point. The problem is concave, so this finds its maximum.
void Cover::maximize(std::size_t scenario) {
  const std::size_t count = bottom_->size();
  Claim& claim = claims_[scenario];
  PerScenario tangent = tangentOf(claim);
  double* point = claim.point.data();
  for (const std::size_t i : live_) {
    const Pick worst = worstAnswer(scenario, i, tangent);
    const double slope = worst.value - (point[0] - weighted(tangent, point + 1, count));
    if (slope > 1e-9) {
      const double* logs = bottom_->row(i, worst.category);
      const double rise = top_->row(i, worst.category)[scenario] - point[0];
      PerScenario change{};
      for (std::size_t k = 0; k < count; ++k) change[k] = logs[k] - point[k + 1];
      const double t = stepAlong(tangent, change, count, rise, slope);
      point[0] += t * rise;
      for (std::size_t k = 0; k < count; ++k) {
        point[k + 1] += t * change[k];
        claim.bottomLogs[k] += t * change[k];
      }
      if (t > 0.5) claim.leaning[i] = static_cast<Category>(worst.category);
    }
    point += count + 1;
  }
  // Averaging with the earlier rounds damps the swings of the ascent.
  double total = 0;
  for (std::size_t k = 0; k < count; ++k) {
    total += claim.exponents[k] = kInertia * claim.exponents[k] + tangent[k] + kExponentMin;
  }
  for (std::size_t k = 0; k < count; ++k) claim.exponents[k] /= total;
}

double Cover::excessOf(std::size_t scenario) const {
  const PerScenario& exponents = claims_[scenario].exponents;
  double excess =
      top_->logWeights[scenario] - weighted(exponents, bottom_->logWeights.data(), bottom_->size());
  for (const std::size_t i : live_) excess += worstAnswer(scenario, i, exponents).value;
  return excess;
}

// Divides the bottom among the claims so that their bounds come out level, and returns the highest.
double Cover::share() {
  const std::size_t count = bottom_->size();
  double best = kNoCover;
  for (int round = 0;; ++round) {
    PerScenario demand{};
    PerScenario logDemand{};
    for (const Claim& claim : claims_) {
      for (std::size_t k = 0; k < count; ++k) demand[k] += claim.pull * claim.exponents[k];
    }
    for (std::size_t k = 0; k < count; ++k) logDemand[k] = std::log(demand[k]);

    PerScenario bounds{};
    double level = 0;
    double pulls = 0;
    for (std::size_t j = 0; j < claims_.size(); ++j) {
      Claim& claim = claims_[j];
      for (std::size_t k = 0; k < count; ++k) {
        claim.shares[k] = claim.pull * claim.exponents[k] / demand[k];
      }
      bounds[j] =
          claim.excess + weighted(claim.exponents, logDemand.data(), count) - std::log(claim.pull);
      level += claim.pull * bounds[j];
      pulls += claim.pull;
    }
    best = std::min(best, *std::max_element(bounds.begin(), bounds.begin() + claims_.size()));
    if (round == kSharingRounds) return best;

    // A damped Newton step on each log pull.
    for (std::size_t j = 0; j < claims_.size(); ++j) {
      Claim& claim = claims_[j];
      const double response = 1 + 1e-9 - weighted(claim.exponents, claim.shares.data(), count);
      const double step = 0.6 * (bounds[j] - level / pulls) / response;
      claim.pull *= std::exp(std::clamp(step, -kPullStepMax, kPullStepMax)) / pulls;
      claim.pull = std::max(claim.pull, kPullMin);
    }
  }
}

double Cover::improve() {
  for (std::size_t j = 0; j < claims_.size(); ++j) {
    maximize(j);
    claims_[j].excess = excessOf(j);
  }
  return share();
}

Outcome Cover::witness() const {
  return std::ranges::max_element(claims_, {}, &Claim::pull)->leaning;
}

}  // namespace lavex::scenarios
