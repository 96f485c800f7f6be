#include "engine/scoring/forecasts.h"

#include <cmath>

#include "engine/core/refusal.h"

namespace lavex::scoring {

void Forecasts::add(Claims event) {
  ensure(!event.empty(), "an event has a claim");
  for (const Claim& claim : event) {
    requireBetween("probability", claim.probability, 0, 1);
    requireBetween("outcome", claim.outcome, 0, 1);
  }
  for (const Claim& claim : event) claims_.push_back(claim);
  starts_.push_back(claims_.size());
}

void Forecasts::addYesNo(double probability, double outcome) {
  const Claim claim{probability, outcome};
  add({&claim, 1});
}

void Forecasts::reserve(std::size_t claims) {
  claims_.reserve(claims);
  starts_.reserve(claims + 1);
}

double brierScore(Claims event) {
  double sum = 0;
  for (const Claim& claim : event) {
    sum += (claim.probability - claim.outcome) * (claim.probability - claim.outcome);
  }
  return event.size() == 1 ? sum : sum / 2;
}

double logLoss(Claims event) {
  // The usual case, with one logarithm and no branch on the outcome.
  if (const Claim& lone = event[0]; event.size() == 1 && lone.outcome * (1 - lone.outcome) == 0) {
    return 0 -
           std::log(lone.outcome * lone.probability + (1 - lone.outcome) * (1 - lone.probability));
  }
  const auto surprise = [](double share, double chance) {
    return share > 0 ? -share * std::log(chance) : 0;
  };
  double loss = event.size() == 1 ? surprise(1 - event[0].outcome, 1 - event[0].probability) : 0;
  for (const Claim& claim : event) loss += surprise(claim.outcome, claim.probability);
  return loss;
}

void oddsToProbabilities(std::span<double> odds, bool raw) {
  double book = 0;
  for (double& value : odds) {
    if (!(value >= 1)) refuseField("odds", "must be decimal odds of at least 1");
    value = 1 / value;
    book += value;
  }
  if (raw || odds.size() == 1) return;
  for (double& value : odds) value /= book;
}

}  // namespace lavex::scoring
