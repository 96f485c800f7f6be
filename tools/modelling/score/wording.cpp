#include "tools/modelling/score/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/text.h"

namespace lavex::score {
namespace {

using terminal::counted;

std::string decimals(double value, int places = 5) {
  if (std::isnan(value)) return "-";
  if (std::isinf(value)) return value > 0 ? "infinite" : "-infinite";
  return fmt::format("{:.{}f}", value, places);
}

std::string pValueText(const std::optional<scoring::TestResult>& test) {
  if (!test) return "-";
  return test->pValue < 0.001 ? "<0.001" : decimals(test->pValue, 3);
}

std::vector<std::string> summaryRow(std::string name, const scoring::Summary& summary) {
  const auto& interval = summary.skillInterval;
  return {std::move(name),
          std::to_string(summary.events),
          decimals(summary.brier),
          decimals(summary.logLoss),
          decimals(summary.skillBrier),
          interval ? "± " + decimals((interval->high - interval->low) / 2) : "",
          decimals(summary.brierSkillScore.value_or(NAN), 3),
          decimals(summary.calibrationError, 4),
          decimals(summary.againstUniform.total, 2),
          decimals(summary.againstBaseRate.total, 2)};
}

std::vector<std::string> comparisonRow(std::string name, const PairReport& pair,
                                       const scoring::Comparison& comparison) {
  const scoring::Advantage& brier = comparison.brier;
  return {std::move(name),
          std::to_string(comparison.events),
          decimals(comparison.logBayesFactor.total, 2),
          decimals(comparison.logBayesFactor.perEvent, 4),
          decimals(brier.mean),
          pValueText(brier.pairedT),
          pValueText(brier.dieboldMariano),
          brier.isSignificant() ? (brier.mean > 0 ? pair.first : pair.second) + " is better"
                                : "cannot be told apart"};
}

std::string groupName(const std::string& group) {
  return "· " + (group.empty() ? "(empty)" : group);
}

Section scoresSection(const Report& report, bool ofRanked) {
  Section section{ofRanked
                      ? "Scores, with log Bayes factors against a uniform guess and the base rate"
                      : "Too few events to be ranked",
                  {{"forecaster", "events", "Brier", "log loss", "Skill-Brier", "95%", "BSS", "ECE",
                    "uniform", "base rate"}},
                  "lrrrrlrrrr"};
  for (const ForecasterReport& own : report.forecasters) {
    if (own.isRanked != ofRanked) continue;
    section.rows.push_back(summaryRow(own.forecaster->name, own.summary));
    for (const auto& [group, summary] : own.groups)
      section.rows.push_back(summaryRow(groupName(group), summary));
  }
  return section;
}

Section comparisonsSection(const Report& report) {
  Section section{"Comparisons, on the events that both forecast",
                  {{"pair", "events", "log Bayes factor", "per event", "Brier gain", "p (t)",
                    "p (DM)", "verdict"}},
                  "lrrrrrrl"};
  for (const PairReport& pair : report.pairs) {
    section.rows.push_back(
        comparisonRow(fmt::format("{} over {}", pair.first, pair.second), pair, pair.comparison));
    for (const auto& [group, own] : pair.groups)
      section.rows.push_back(comparisonRow(groupName(group), pair, own));
  }
  return section;
}

Section recalibrationSection(const Report& report) {
  Section section{
      "Brier scores on the later events, after recalibrating on the earlier",
      {{"forecaster", "earlier", "later", "unchanged", "Platt", "isotonic", "temperature"}},
      "lrrrrrr"};
  for (const ForecasterReport& own : report.forecasters) {
    if (!own.recalibration) continue;
    const scoring::Recalibration& fit = *own.recalibration;
    section.rows.push_back({own.forecaster->name, std::to_string(fit.fittedEvents),
                            std::to_string(fit.judgedEvents), decimals(fit.unchanged.brier),
                            decimals(fit.byPlatt.brier), decimals(fit.byIsotonic.brier),
                            decimals(fit.byTemperature.brier)});
  }
  return section;
}

std::string placesText(const Dataset& dataset, const std::vector<Place>& first, std::size_t count) {
  std::string text;
  for (std::size_t at = 0; at < first.size(); ++at) {
    const bool endsFile = at + 1 == first.size() || first[at + 1].file != first[at].file;
    text.append(at > 0 ? ", " : "");
    text += endsFile ? dataset.describe(first[at]) : fmt::format("line {}", first[at].line);
  }
  return count > first.size() ? text + ", …" : text;
}

void addRemarks(const Report& report, const ForecasterReport& own,
                std::vector<std::string>& remarks) {
  const Dataset& dataset = *report.dataset;
  const std::vector<std::size_t>& misses = own.summary.certainMisses;
  if (!misses.empty()) {
    std::vector<Place> first;
    for (std::size_t at = 0; at < std::min<std::size_t>(misses.size(), 5); ++at)
      first.push_back(report.placeOf(own, misses[at]));
    const std::string rest =
        misses.size() == own.summary.events
            ? ""
            : fmt::format(" Without those it is {}.", decimals(own.summary.logLossWithoutMisses));
    remarks.push_back(
        fmt::format("{} was certain and wrong {} ({}), so its log loss is infinite.{} See --clip.",
                    own.forecaster->name, counted(misses.size(), "time"),
                    placesText(dataset, first, misses.size()), rest));
  }
  for (const scoring::Drift drift : {scoring::Drift::worse, scoring::Drift::better}) {
    const auto point = std::ranges::find(own.rolling, drift, &scoring::RollingPoint::drift);
    if (point == own.rolling.end()) continue;
    remarks.push_back(fmt::format(
        "{} has drifted: in the {} events up to {}, its Brier score of {} was {} than before.",
        own.forecaster->name, own.window, dataset.describe(report.placeOf(own, point->lastEvent)),
        decimals(point->loss, 4), drift == scoring::Drift::worse ? "worse" : "better"));
  }
}

}  // namespace

std::vector<Section> sectionsOf(const Report& report) {
  std::vector<Section> sections{scoresSection(report, true), scoresSection(report, false),
                                comparisonsSection(report), recalibrationSection(report)};
  std::erase_if(sections, [](const Section& section) { return section.rows.size() == 1; });
  return sections;
}

std::vector<std::string> remarksOn(const Report& report) {
  const Dataset& dataset = *report.dataset;
  std::vector<std::string> remarks{fmt::format("Read {}.", counted(dataset.rows, "row"))};
  if (dataset.filteredOut > 0)
    remarks[0] += fmt::format(" --where left out {}.", dataset.filteredOut);
  std::size_t skipped = 0;
  for (const files::Notes& file : dataset.skipped) {
    for (const files::Notes::Note& reason : file.all()) skipped += reason.count;
  }
  if (skipped > 0) remarks[0] += fmt::format(" Skipped {}.", skipped);
  for (const ForecasterReport& own : report.forecasters) addRemarks(report, own, remarks);
  return remarks;
}

void printReport(const Report& report) {
  for (const Section& section : sectionsOf(report)) {
    fmt::print("{}\n", section.title);
    terminal::printTable(section.rows, section.alignments);
    fmt::print("\n");
  }
  for (const std::string& remark : remarksOn(report)) fmt::print("{}\n", oneLine(remark));
}

}  // namespace lavex::score
