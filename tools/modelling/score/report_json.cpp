#include <nlohmann/json.hpp>

#include "tools/modelling/score/report.h"

// What is infinite or undefined comes out as null.
namespace lavex::score {
namespace {

using nlohmann::json;

template <class Items, class Convert>
json arrayOf(const Items& items, const Convert& convert) {
  json array = json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

json jsonOf(const std::optional<scoring::Interval>& interval) {
  return interval ? json{{"low", interval->low}, {"high", interval->high}} : json();
}

json jsonOf(const scoring::LogBayesFactor& factor) {
  return {{"total", factor.total}, {"perEvent", factor.perEvent}};
}

json jsonOf(const std::optional<scoring::TestResult>& test) {
  return test ? json{{"statistic", test->statistic}, {"pValue", test->pValue}} : json();
}

json jsonOf(const scoring::Advantage& advantage) {
  return {{"advantage", advantage.mean},
          {"pairedT", jsonOf(advantage.pairedT)},
          {"dieboldMariano", jsonOf(advantage.dieboldMariano)},
          {"distinguishable", advantage.isSignificant()}};
}

json jsonOf(const scoring::Comparison& comparison) {
  return {{"events", comparison.events},
          {"logBayesFactor", jsonOf(comparison.logBayesFactor)},
          {"horizon", comparison.horizon},
          {"brier", jsonOf(comparison.brier)},
          {"logLoss", jsonOf(comparison.logLoss)}};
}

json jsonOf(const scoring::Summary& summary) {
  return {{"events", summary.events},
          {"brier", summary.brier},
          {"logLoss", summary.logLoss},
          {"certainMisses", summary.certainMisses.size()},
          {"logLossWithoutMisses", summary.logLossWithoutMisses},
          {"baseRateBrier", summary.baseRateBrier},
          {"skillBrier", summary.skillBrier},
          {"skillBrierInterval", jsonOf(summary.skillInterval)},
          {"brierSkillScore", summary.brierSkillScore ? json(*summary.brierSkillScore) : json()},
          {"expectedCalibrationError", summary.calibrationError},
          {"logBayesFactor",
           {{"uniform", jsonOf(summary.againstUniform)},
            {"baseRate", jsonOf(summary.againstBaseRate)}}}};
}

json jsonOf(const scoring::ReliabilityBin& bin) {
  return {{"from", bin.from},           {"to", bin.to},
          {"count", bin.count},         {"meanForecast", bin.meanForecast},
          {"frequency", bin.frequency}, {"interval", jsonOf(bin.interval)}};
}

json jsonOf(const scoring::LaterScores& scores) {
  return {{"brier", scores.brier}, {"logLoss", scores.logLoss}};
}

json jsonOf(const scoring::Recalibration& fit) {
  json result = {{"fittedEvents", fit.fittedEvents},   {"judgedEvents", fit.judgedEvents},
                 {"unchanged", jsonOf(fit.unchanged)}, {"platt", jsonOf(fit.byPlatt)},
                 {"isotonic", jsonOf(fit.byIsotonic)}, {"temperature", jsonOf(fit.byTemperature)}};
  result["platt"].update({{"slope", fit.platt.slope}, {"intercept", fit.platt.intercept}});
  result["temperature"]["temperature"] = fit.temperature;
  return result;
}

template <class Scores>
json jsonOf(const std::vector<InGroup<Scores>>& groups) {
  return arrayOf(groups, [](const InGroup<Scores>& one) {
    json result = jsonOf(one.scores);
    result["group"] = one.group;
    return result;
  });
}

json placeJson(const Dataset& dataset, Place place) {
  json result = {{"line", place.line}};
  if (dataset.files.size() > 1) result["file"] = dataset.files[place.file];
  return result;
}

json rollingJson(const Report& report, const ForecasterReport& own) {
  const auto pointJson = [&](const scoring::RollingPoint& point) {
    json result = placeJson(*report.dataset, report.placeOf(own, point.lastEvent));
    result.update({{"events", point.lastEvent + 1}, {"brier", point.loss}});
    if (point.drift != scoring::Drift::none)
      result["drift"] = point.drift == scoring::Drift::worse ? "worse" : "better";
    return result;
  };
  const json points = arrayOf(own.rolling, pointJson);
  const bool drifted =
      std::ranges::any_of(points, [](const json& point) { return point.contains("drift"); });
  return {{"window", own.window}, {"drifted", drifted}, {"points", points}};
}

json eventsJson(const Report& report, const ForecasterReport& own) {
  json events = json::array();
  const scoring::Forecasts& forecasts = own.forecaster->forecasts;
  for (std::size_t index = 0; index < forecasts.size(); ++index) {
    json& event = events.emplace_back(placeJson(*report.dataset, report.placeOf(own, index)));
    event["probabilities"] = arrayOf(forecasts[index], std::mem_fn(&scoring::Claim::probability));
    event["outcomes"] = arrayOf(forecasts[index], std::mem_fn(&scoring::Claim::outcome));
    event["brier"] = own.losses.brier[index];
    event["logLoss"] = own.losses.log[index];
  }
  return events;
}

json forecasterJson(const Report& report, const ForecasterReport& own, bool perEvent) {
  json result = jsonOf(own.summary);
  result["name"] = own.forecaster->name;
  result["ranked"] = own.isRanked;
  result["adjustedSkill"] = own.adjustedSkill();
  result["certainMissesAt"] = arrayOf(own.summary.certainMisses, [&](std::size_t index) {
    return placeJson(*report.dataset, report.placeOf(own, index));
  });
  result["reliability"] =
      arrayOf(own.summary.reliability, [](const auto& bin) { return jsonOf(bin); });
  result["recalibration"] = own.recalibration ? jsonOf(*own.recalibration) : json();
  result["rolling"] = rollingJson(report, own);
  if (!own.groups.empty()) result["groups"] = jsonOf(own.groups);
  if (perEvent) result["perEvent"] = eventsJson(report, own);
  return result;
}

}  // namespace

std::string reportJson(const Report& report, bool perEvent) {
  const Dataset& dataset = *report.dataset;
  // A lone forecaster's headline figures stand at the top too.
  json result =
      report.forecasters.size() == 1 ? jsonOf(report.forecasters[0].summary) : json::object();
  result["rows"] = dataset.rows;
  result["filteredOut"] = dataset.filteredOut;
  result["notes"] = dataset.notes;
  result["skipped"] = json::array();
  for (std::uint32_t file = 0; file < dataset.skipped.size(); ++file) {
    for (const files::Notes::Note& note : dataset.skipped[file].all()) {
      const json first =
          arrayOf(note.lines, [&](std::uint32_t line) { return placeJson(dataset, {file, line}); });
      result["skipped"].push_back(
          {{"reason", note.remark}, {"count", note.count}, {"first", first}});
    }
  }
  result["forecasters"] = arrayOf(
      report.forecasters, [&](const auto& own) { return forecasterJson(report, own, perEvent); });
  result["comparisons"] = arrayOf(report.pairs, [](const PairReport& pair) {
    json one = jsonOf(pair.comparison);
    one.update({{"first", pair.first}, {"second", pair.second}});
    if (!pair.groups.empty()) one["groups"] = jsonOf(pair.groups);
    return one;
  });
  return result.dump(2, ' ', false, json::error_handler_t::replace);
}

}  // namespace lavex::score
