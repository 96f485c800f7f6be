#include "engine/scoring/summary.h"

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"

namespace lavex::scoring {
namespace {

std::vector<double> optionFrequencies(Claims claims) {
  std::vector<double> hits;
  std::vector<std::size_t> offers;
  for (const Claim& claim : claims) {
    if (claim.option >= hits.size()) {
      hits.resize(claim.option + 1);
      offers.resize(claim.option + 1);
    }
    hits[claim.option] += claim.outcome;
    ++offers[claim.option];
  }
  for (std::size_t option = 0; option < hits.size(); ++option) {
    hits[option] /= std::max(static_cast<double>(offers[option]), 1.0);
  }
  return hits;
}

std::vector<ReliabilityBin> reliabilityOf(Claims claims, std::size_t count) {
  const auto scale = static_cast<double>(count);
  std::vector<ReliabilityBin> bins(count);
  for (const Claim& claim : claims) {
    // A probability typed as an edge, such as 0.29 of 100 bins, must not slip into the bin below.
    const auto index = static_cast<std::size_t>(claim.probability * scale + 1e-12);
    ReliabilityBin& bin = bins[std::min(index, count - 1)];
    ++bin.count;
    bin.meanForecast += claim.probability;
    bin.frequency += claim.outcome;
  }
  for (std::size_t index = 0; index < count; ++index) {
    bins[index].from = static_cast<double>(index) / scale;
    bins[index].to = static_cast<double>(index + 1) / scale;
  }
  std::erase_if(bins, [](const ReliabilityBin& bin) { return bin.count == 0; });
  for (ReliabilityBin& bin : bins) {
    const auto size = static_cast<double>(bin.count);
    bin.meanForecast /= size;
    bin.frequency /= size;
    bin.interval = wilsonInterval(bin.frequency, size);
  }
  return bins;
}

double uniformLogLoss(const Forecasts& forecasts) {
  std::vector<std::size_t> eventsByOptions(3);
  for (std::size_t event = 0; event < forecasts.size(); ++event) {
    const std::size_t options = std::max<std::size_t>(forecasts[event].size(), 2);
    if (options >= eventsByOptions.size()) eventsByOptions.resize(options + 1);
    ++eventsByOptions[options];
  }
  double loss = 0;
  for (std::size_t options = 2; options < eventsByOptions.size(); ++options) {
    loss += static_cast<double>(eventsByOptions[options]) * std::log(options);
  }
  return loss / static_cast<double>(forecasts.size());
}

void addCertainMisses(const Losses& losses, Summary& summary) {
  summary.logLossWithoutMisses = summary.logLoss;
  if (std::isfinite(summary.logLoss)) return;
  double rest = 0;
  for (std::size_t event = 0; event < losses.log.size(); ++event) {
    if (std::isinf(losses.log[event])) {
      summary.certainMisses.push_back(event);
    } else {
      rest += losses.log[event];
    }
  }
  summary.logLossWithoutMisses =
      rest / static_cast<double>(summary.events - summary.certainMisses.size());
}

// The losses of always forecasting how often each option happened.
struct BaseRate {
  // By event.
  std::vector<double> brier;
  double meanLogLoss = 0;
};

BaseRate baseRateOf(const Forecasts& forecasts) {
  const std::vector<double> frequencies = optionFrequencies(forecasts.claims());
  // The log loss is linear in the outcome, so an option's yes/no events are scored as one.
  std::vector<std::size_t> yesNoEvents(frequencies.size());
  std::vector<double> yeses(frequencies.size());
  BaseRate rate{std::vector<double>(forecasts.size())};
  double logLosses = 0;
  std::vector<Claim> claims;
  for (std::size_t event = 0; event < forecasts.size(); ++event) {
    const Claims own = forecasts[event];
    if (own.size() == 1) {
      const Claim claim{frequencies[own[0].option], own[0].outcome};
      rate.brier[event] = brierScore({&claim, 1});
      ++yesNoEvents[own[0].option];
      yeses[own[0].option] += claim.outcome;
      continue;
    }
    claims.assign(own.begin(), own.end());
    double sum = 0;
    for (Claim& claim : claims) sum += claim.probability = frequencies[claim.option];
    // Events need not all offer the same options.
    if (sum > 0) {
      for (Claim& claim : claims) claim.probability /= sum;
    }
    rate.brier[event] = brierScore(claims);
    logLosses += logLoss(claims);
  }
  for (std::size_t option = 0; option < frequencies.size(); ++option) {
    const auto count = static_cast<double>(yesNoEvents[option]);
    if (count == 0) continue;
    const Claim all{frequencies[option], yeses[option] / count};
    logLosses += count * logLoss({&all, 1});
  }
  rate.meanLogLoss = logLosses / static_cast<double>(forecasts.size());
  return rate;
}

}  // namespace

Losses lossesOf(const Forecasts& forecasts) {
  Losses losses{std::vector<double>(forecasts.size()), std::vector<double>(forecasts.size())};
  for (std::size_t event = 0; event < forecasts.size(); ++event) {
    losses.brier[event] = brierScore(forecasts[event]);
    losses.log[event] = logLoss(forecasts[event]);
  }
  return losses;
}

Summary summarize(const Forecasts& forecasts, const Losses& losses, std::size_t bins) {
  ensure(forecasts.size() > 0 && bins > 0, "there is something to summarize");
  Summary summary{
      .events = forecasts.size(), .brier = mean(losses.brier), .logLoss = mean(losses.log)};
  addCertainMisses(losses, summary);

  BaseRate baseRate = baseRateOf(forecasts);
  const auto against = [&](double otherLogLoss) {
    const double perEvent = otherLogLoss - summary.logLoss;
    return LogBayesFactor{perEvent * static_cast<double>(summary.events), perEvent};
  };
  summary.againstUniform = against(uniformLogLoss(forecasts));
  summary.againstBaseRate = against(baseRate.meanLogLoss);

  summary.baseRateBrier = mean(baseRate.brier);
  summary.skillBrier = summary.baseRateBrier - summary.brier;
  if (summary.baseRateBrier > 0)
    summary.brierSkillScore = summary.skillBrier / summary.baseRateBrier;
  std::vector<double>& gains = baseRate.brier;
  for (std::size_t event = 0; event < gains.size(); ++event) gains[event] -= losses.brier[event];
  summary.skillInterval = meanInterval(gains);

  summary.reliability = reliabilityOf(forecasts.claims(), bins);
  for (const ReliabilityBin& bin : summary.reliability) {
    summary.calibrationError += std::abs(bin.frequency - bin.meanForecast) *
                                static_cast<double>(bin.count) /
                                static_cast<double>(forecasts.claims().size());
  }
  return summary;
}

}  // namespace lavex::scoring
