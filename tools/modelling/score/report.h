#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/scoring/comparison.h"
#include "engine/scoring/recalibration.h"
#include "engine/scoring/rolling.h"
#include "tools/modelling/score/dataset.h"

namespace lavex::score {

struct ReportOptions {
  std::size_t bins = scoring::kReliabilityBinsDefault;
  // The part of each forecaster's events, the earliest, on which recalibration is fitted.
  double train = 0.5;
  std::optional<std::size_t> window;
  std::optional<std::size_t> horizon;
  // The forecaster whom all others are compared with. By default every pair of up to six is, and
  // otherwise the best with the rest.
  std::string against;
  std::function<void(double)> progress;
};

template <class Scores>
struct InGroup {
  std::string group;
  Scores scores;
};

struct ForecasterReport {
  const Forecaster* forecaster = nullptr;
  scoring::Losses losses;
  scoring::Summary summary;
  std::vector<InGroup<scoring::Summary>> groups;
  // Absent with fewer than ten earlier events, or no later one.
  std::optional<scoring::Recalibration> recalibration;
  std::size_t window = 0;
  std::vector<scoring::RollingPoint> rolling;
  // False for a record so much shorter than others that luck could put it first.
  bool isRanked = true;

  // Skill-Brier, as if the record had 50 more events with no skill.
  double adjustedSkill() const {
    const auto events = static_cast<double>(summary.events);
    return summary.skillBrier * events / (events + 50);
  }
};

// On the events that both forecast.
struct PairReport {
  std::string first;
  std::string second;
  scoring::Comparison comparison;
  std::vector<InGroup<scoring::Comparison>> groups;
};

struct Report {
  // Which must outlive the report.
  const Dataset* dataset = nullptr;
  // By adjusted skill, best first, and then those that are not ranked.
  std::vector<ForecasterReport> forecasters;
  std::vector<PairReport> pairs;

  Place placeOf(const ForecasterReport& own, std::size_t forecast) const {
    return dataset->events[own.forecaster->events[forecast]].place;
  }
};

Report makeReport(const Dataset& dataset, const ReportOptions& options);

// With `perEvent`, each forecast's own probabilities and scores too.
std::string reportJson(const Report& report, bool perEvent);
void printReport(const Report& report);
// One page, with no scripts and nothing to fetch.
std::string reportHtml(const Report& report);

}  // namespace lavex::score
