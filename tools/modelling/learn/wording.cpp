#include <fmt/format.h>

#include <algorithm>

#include "tools/modelling/learn/report.h"
#include "tools/modelling/learn/selection.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kPrintedRowsMax = 12;

std::string scoreText(double score) { return fmt::format("{:.5f}", score); }

std::string pValueText(const std::optional<scoring::TestResult>& test) {
  return test ? fmt::format("{:.2g}", test->pValue) : "";
}

html::Section partsSection(const Learned& learned) {
  html::Section section{"Parts", {{"part", "rows", "from", "to"}}, "lrll"};
  for (const auto& [name, rows, from, to] : learned.parts)
    section.rows.push_back({name, std::to_string(rows), from, to});
  return section;
}

html::Section scoresSection(const Learned& learned) {
  html::Section section{
      "Scores on the test part",
      {{"model", "rows", "Brier", "log loss", "ECE", "held-out Brier", "calibration", ""}},
      "lrrrrrll"};
  const auto add = [&](const Result& own) -> std::vector<std::string>& {
    section.rows.push_back({own.name, std::to_string(own.test.events), scoreText(own.test.brier),
                            scoreText(own.test.logLoss), scoreText(own.test.calibrationError)});
    return section.rows.back();
  };
  for (const Result& own : learned.models) {
    std::vector<std::string>& row = add(own);
    row.push_back(scoreText(own.heldOutBrier));
    row.emplace_back(kCalibrationNames[static_cast<std::size_t>(own.calibration)]);
    row.emplace_back(own.name == learned.model.family ? "chosen" : "");
  }
  add(learned.baseRate);
  if (learned.baseline) add(*learned.baseline);
  if (learned.incumbent) add(*learned.incumbent);
  return section;
}

html::Section pairsSection(const Learned& learned, bool inFull) {
  html::Section section{"Comparisons on the test part",
                        {{"pair", "Brier gain", "p (t)", "p (DM)", "verdict"}},
                        "lrrrl"};
  std::vector<Pairing> pairings = learned.pairings;
  if (learned.challenge) pairings.push_back(*learned.challenge);
  for (const auto& [first, second, comparison] : pairings) {
    if (!inFull && first != learned.model.family && second != learned.model.family) continue;
    const scoring::Advantage& gain = comparison.brier;
    section.rows.push_back({fmt::format("{} over {}", first, second), scoreText(gain.mean),
                            pValueText(gain.pairedT), pValueText(gain.dieboldMariano),
                            gain.isSignificant() ? (gain.mean > 0 ? first : second) + " is better"
                                                 : "not told apart"});
  }
  return section;
}

html::Section importanceSection(const Learned& learned) {
  html::Section section{"Importance, as the mean size of the SHAP value in log-odds",
                        {{"feature", "importance"}},
                        "lr"};
  for (const FeatureEffect& effect : learned.effects)
    section.rows.push_back({effect.column.feature.name, fmt::format("{:.4f}", effect.importance)});
  return section;
}

html::Section loadingsSection(const Loadings& loadings) {
  html::Section section{
      fmt::format("Loadings, from {}", terminal::counted(loadings.events, "event")),
      {{"question", "loading"}, {"any other", fmt::format("{:.3f}", loadings.common)}},
      "lr"};
  if (loadings.byQuestion.empty()) section.rows[1][0] = "all";
  for (const auto& [question, loading] : loadings.byQuestion)
    section.rows.push_back({question, fmt::format("{:.3f}", loading)});
  return section;
}

std::string verdictAgainst(const Learned& learned, const std::string& rival) {
  std::vector<std::string> winners;
  bool isWorse = false;
  for (const auto& [first, second, comparison] : learned.pairings) {
    if (second != rival) continue;
    if (isBetter(comparison)) winners.push_back(first);
    if (first == learned.model.family)
      isWorse = comparison.brier.isSignificant() && !isBetter(comparison);
  }
  if (std::ranges::count(winners, learned.model.family) > 0)
    return fmt::format("It beats the {} beyond chance.", rival);
  if (winners.empty()) {
    return fmt::format("Nothing beats the {} beyond chance{}.", rival,
                       isWorse ? ", and the chosen model is worse" : "");
  }
  return fmt::format("It does not beat the {} beyond chance, though {} did on the test part.",
                     rival, fmt::join(winners, " and "));
}

void addLeakFindings(const Learned& learned, std::vector<std::string>& findings) {
  for (const Leak& leak : learned.leaks) {
    const bool isKept = std::ranges::find_first_of(leak, learned.keptLeaks) != leak.end();
    findings.push_back(fmt::format(
        "{} {} the outcome away. {}", fmt::join(leak, " and "),
        leak.size() == 1 ? "gives" : "together give",
        isKept ? "With --keep, the scores hold only if that is known before the outcome."
               : "Left out; --keep puts a column back."));
  }
}

void addDropFindings(const Learned& learned, std::vector<std::string>& findings) {
  std::vector<std::string> parts;
  for (const auto& [name, reason] : learned.dropped) {
    if (parts.size() < kPrintedRowsMax) parts.push_back(fmt::format("{} {}", name, reason));
  }
  if (parts.size() < learned.dropped.size())
    parts.push_back(fmt::format("and {} more", learned.dropped.size() - parts.size()));
  if (!parts.empty()) findings.push_back(fmt::format("Dropped: {}.", fmt::join(parts, "; ")));
}

}  // namespace

std::vector<html::Section> sectionsOf(const Learned& learned, bool inFull) {
  std::vector<html::Section> sections{partsSection(learned), scoresSection(learned),
                                      pairsSection(learned, inFull), importanceSection(learned)};
  if (learned.model.loadings) sections.push_back(loadingsSection(*learned.model.loadings));
  for (html::Section& section : sections) {
    if (inFull || section.rows.size() <= kPrintedRowsMax + 1) continue;
    const std::size_t more = section.rows.size() - kPrintedRowsMax;
    section.rows.resize(kPrintedRowsMax);
    section.rows.push_back({fmt::format("and {} more", more)});
  }
  return sections;
}

std::vector<std::string> findingsOf(const Learned& learned) {
  std::vector<std::string> findings;
  addLeakFindings(learned, findings);
  addDropFindings(learned, findings);
  findings.push_back(fmt::format(
      "Chose {}, the simplest model that the best on the held-out rows did not beat beyond chance.",
      learned.model.family));
  findings.push_back(verdictAgainst(learned, learned.baseRate.name));
  if (learned.baseline) findings.push_back(verdictAgainst(learned, learned.baseline->name));
  if (learned.challenge) {
    findings.emplace_back(
        learned.isAdopted()
            ? "It beats the model in use beyond chance, and replaces it."
            : "It does not beat the model in use beyond chance, so that one stays.");
  }
  return findings;
}

}  // namespace lavex::learn
