#include "api/json/writer.h"
#include "tools/modelling/learn/report.h"

namespace lavex::learn {
namespace {

void writeScores(json::Writer& out, const Result& result) {
  out.field("name", result.name);
  out.field("rows", result.test.events);
  out.field("brier", result.test.brier);
  out.field("logLoss", result.test.logLoss);
  out.field("expectedCalibrationError", result.test.calibrationError);
}

void writeTrial(json::Writer& out, const Trial& trial) {
  out.key("settings").object([&] {
    for (const auto& [name, value] : trial.settings) out.field(name, value);
  });
  if (trial.rounds > 0) out.field("rounds", trial.rounds);
  out.field("tuningLogLoss", trial.logLoss);
}

void writeModels(json::Writer& out, const Learned& learned) {
  out.key("models").objects(learned.models, [&](const Result& model) {
    writeScores(out, model);
    out.field("heldOutBrier", model.heldOutBrier);
    out.field("calibration", kCalibrationNames[static_cast<std::size_t>(model.calibration)]);
    writeTrial(out, model.best);
    out.key("trials").objects(model.trials, [&](const Trial& trial) { writeTrial(out, trial); });
  });
  out.key("baseRate").object([&] { writeScores(out, learned.baseRate); });
  if (learned.baseline) out.key("baseline").object([&] { writeScores(out, *learned.baseline); });
  if (learned.incumbent) out.key("against").object([&] { writeScores(out, *learned.incumbent); });
}

void writePairings(json::Writer& out, const Learned& learned) {
  std::vector<Pairing> pairings = learned.pairings;
  if (learned.challenge) pairings.push_back(*learned.challenge);
  out.key("comparisons").objects(pairings, [&](const Pairing& pairing) {
    const scoring::Advantage& gain = pairing.comparison.brier;
    out.field("first", pairing.first);
    out.field("second", pairing.second);
    out.field("rows", pairing.comparison.events);
    out.field("brierGain", gain.mean);
    if (gain.pairedT) out.field("pPairedT", gain.pairedT->pValue);
    if (gain.dieboldMariano) out.field("pDieboldMariano", gain.dieboldMariano->pValue);
    out.field("significant", gain.isSignificant());
  });
}

void writeFeatures(json::Writer& out, const Learned& learned) {
  std::vector<std::string> leaks;
  for (const Leak& leak : learned.leaks) leaks.insert(leaks.end(), leak.begin(), leak.end());
  out.key("leaks").array(leaks);
  out.key("dropped").objects(learned.dropped, [&](const DroppedFeature& dropped) {
    out.field("feature", dropped.name);
    out.field("reason", dropped.reason);
  });
  out.key("importance").objects(learned.effects, [&](const FeatureEffect& effect) {
    out.field("feature", effect.column.feature.name);
    out.field("value", effect.importance);
  });
}

void writeLoadings(json::Writer& out, const Loadings& loadings) {
  out.field("events", loadings.events);
  out.field("common", loadings.common);
  out.key("questions").objects(loadings.byQuestion, [&](const auto& entry) {
    out.field("question", entry.first);
    out.field("loading", entry.second);
  });
}

}  // namespace

std::string reportJson(const Learned& learned, const std::vector<std::string>& notes) {
  return json::objectOf([&](json::Writer& out) {
    out.field("best", learned.model.family);
    out.field("version", learned.model.version);
    if (learned.challenge) out.field("replaced", learned.isAdopted());
    out.key("parts").objects(learned.parts, [&](const PartSummary& part) {
      out.field("name", part.name);
      out.field("rows", part.rows);
      out.field("from", part.from);
      out.field("to", part.to);
    });
    writeModels(out, learned);
    writePairings(out, learned);
    writeFeatures(out, learned);
    if (learned.model.loadings)
      out.key("loadings").object([&] { writeLoadings(out, *learned.model.loadings); });
    out.key("findings").array(findingsOf(learned));
    out.key("notes").array(notes);
  });
}

}  // namespace lavex::learn
