#include "tools/modelling/learn/belief.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/files/market_writer.h"
#include "api/json/writer.h"
#include "engine/numeric/normal.h"
#include "tools/terminal/layout.h"

namespace lavex::learn {
namespace {

Frame readNewRows(const Model& model, files::Table& table) {
  if (table.rows() == 0) files::refuseFile("the file has no rows to forecast");
  Layout layout = model.layout;
  if (model.trails.empty()) layout.order.clear();
  Frame frame = readFrame(table, layout);
  if (layout.order.empty()) {
    for (double& time : frame.times) time += model.lastTime + 1;
  } else if (frame.times.front() < model.lastTime) {
    table.notes().add(
        fmt::format("the model holds only the end of each history, up to {}, so trailing features "
                    "of earlier rows need the rows before them in this file",
                    timeText(model.lastTime, layout)));
  }
  return frame;
}

// Empty if the model has seen the like of the value.
std::string noveltyOf(const Feature& feature, const TrainingRange& range, double value) {
  if (feature.kind == FeatureKind::category) {
    const bool isKnown = value < static_cast<double>(feature.levels.size());
    return isKnown ? "" : "has a value that was rare or unknown in training";
  }
  if (std::isnan(value))
    return range.hadMissing() ? "" : "is missing, which it never was in training";
  if (value >= range.low && value <= range.high) return "";
  const auto shown = [&](double end) {
    return terminal::figure(feature.kind == FeatureKind::logOdds ? logistic(end) : end);
  };
  return fmt::format("is outside its training range, {} to {}", shown(range.low),
                     shown(range.high));
}

void checkInputs(const Model& model, const Prediction& prediction, Belief& belief,
                 files::Notes& notes) {
  for (std::size_t at = 0; at < model.features.size(); ++at) {
    const auto& [feature, values] = prediction.columns[at];
    const TrainingRange& range = model.ranges[at];
    for (std::size_t row = 0; row < values.size(); ++row) {
      const std::string novelty = noveltyOf(feature, range, values[row]);
      if (novelty.empty()) continue;
      belief.rows[row].outside.push_back(feature.name);
      notes.add(belief.rows[row].line, fmt::format("{} {}", feature.name, novelty));
    }
    if (!range.hasDrifted(values)) continue;
    belief.drift.push_back({feature.name, range.stabilityIndex(values)});
    notes.add(fmt::format("{} has drifted from training, with a stability index of {:.2f}",
                          feature.name, belief.drift.back().stabilityIndex));
  }
}

void addLoadings(const Loadings& loadings, const Frame& frame, Belief& belief,
                 files::Notes& notes) {
  if (const std::size_t events = frame[loadings.event].labels.size(); events > 1) {
    return notes.add(
        fmt::format("the rows are of {} events and a market has one latent, so there are no "
                    "loadings; choose one {} with --where",
                    events, loadings.event));
  }
  std::map<std::string, double> byKey;
  for (const auto& [question, loading] : loadings.byQuestion) byKey[keyOf(question)] = loading;
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    belief.rows[row].loading = loadings.common;
    if (loadings.question.empty()) continue;
    const Column& questions = frame[loadings.question];
    const auto own =
        byKey.find(keyOf(questions.labels[static_cast<std::size_t>(questions.values[row])]));
    if (own != byKey.end()) belief.rows[row].loading = own->second;
  }
}

void writeExplanation(json::Writer& out, const Model& model, const Explanation& explanation) {
  out.field("base", explanation.base);
  out.key("features").objects(json::indices(model.features.size()), [&](std::size_t at) {
    out.field("feature", model.features[at].name);
    out.field("value", explanation.values[at]);
  });
  out.field("calibration", explanation.calibration);
}

}  // namespace

Belief beliefOf(const Model& model, files::Table& table, bool withExplanations) {
  const Frame frame = readNewRows(model, table);
  const Prediction prediction = predict(model, frame);
  Belief belief{std::vector<RowForecast>(frame.rows())};
  for (std::size_t row = 0; row < frame.rows(); ++row)
    belief.rows[row] = {.line = frame.lines[row], .probability = prediction.probabilities[row]};
  checkInputs(model, prediction, belief, table.notes());
  // A market of one question has no latent.
  if (model.loadings && frame.rows() > 1)
    addLoadings(*model.loadings, frame, belief, table.notes());
  if (withExplanations) {
    std::vector<std::size_t> rows(frame.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<Explanation> explanations = explain(model, prediction.columns, rows);
    for (const std::size_t row : rows) belief.rows[row].explanation = std::move(explanations[row]);
  }
  std::ranges::stable_sort(belief.rows, {}, &RowForecast::line);
  return belief;
}

std::string marketFileOf(const Belief& belief) {
  constexpr int kDigits = 10;
  CreateMarket market;
  for (const RowForecast& row : belief.rows) {
    IndicatorDraft& indicator = market.indicators.emplace_back();
    indicator.terms.title = row.title;
    indicator.forecast.overall = row.probability;
    if (row.loading) indicator.forecast.loadings = {*row.loading};
  }
  return files::csvOf(files::indicatorTable(market, kDigits));
}

std::string beliefJson(const Model& model, const Belief& belief,
                       const std::vector<std::string>& notes) {
  return json::objectOf([&](json::Writer& out) {
    out.field("model", model.family);
    out.field("version", model.version);
    out.key("forecasts").objects(belief.rows, [&](const RowForecast& row) {
      out.field("line", row.line);
      out.field("title", row.title);
      out.field("probability", row.probability);
      out.field("loading", row.loading);
      out.key("outside").array(row.outside);
      if (row.explanation)
        out.key("explanation").object([&] { writeExplanation(out, model, *row.explanation); });
    });
    out.key("drift").objects(belief.drift, [&](const FeatureDrift& drift) {
      out.field("feature", drift.feature);
      out.field("stabilityIndex", drift.stabilityIndex);
    });
    out.key("notes").array(notes);
  });
}

}  // namespace lavex::learn
