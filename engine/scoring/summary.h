#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/scoring/forecasts.h"
#include "engine/scoring/statistics.h"

namespace lavex::scoring {

inline constexpr std::size_t kReliabilityBinsDefault = 10;

// The log of how much likelier one forecaster found what happened than another did.
struct LogBayesFactor {
  double total = 0;
  double perEvent = 0;
};

// The claims with probabilities from `from` up to `to`. The last bin holds 1 too.
struct ReliabilityBin {
  double from = 0;
  double to = 0;
  std::size_t count = 0;
  double meanForecast = 0;
  double frequency = 0;
  Interval interval;
};

struct Losses {
  std::vector<double> brier;
  std::vector<double> log;
};

Losses lossesOf(const Forecasts& forecasts);

struct Summary {
  std::size_t events = 0;
  double brier = 0;
  // Infinite after a certain miss, as are the Bayes factors.
  double logLoss = 0;
  // The events in which what happened was given a probability of exactly 0.
  std::vector<std::size_t> certainMisses;
  double logLossWithoutMisses = 0;

  // The Brier score of always predicting one's own outcome frequency.
  double baseRateBrier = 0;
  // baseRateBrier - brier.
  double skillBrier = 0;
  std::optional<Interval> skillInterval;
  // skillBrier / baseRateBrier. Absent when every event came out the same.
  std::optional<double> brierSkillScore;

  double calibrationError = 0;
  // Bins of equal width, without the empty ones.
  std::vector<ReliabilityBin> reliability;

  LogBayesFactor againstUniform;
  LogBayesFactor againstBaseRate;
};

// `forecasts` must not be empty, and `losses` are its own.
Summary summarize(const Forecasts& forecasts, const Losses& losses,
                  std::size_t bins = kReliabilityBinsDefault);

}  // namespace lavex::scoring
