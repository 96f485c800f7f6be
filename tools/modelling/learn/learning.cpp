#include "tools/modelling/learn/learning.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "api/files/lone_dates.h"
#include "engine/core/refusal.h"
#include "tools/modelling/learn/loadings.h"
#include "tools/modelling/learn/sampling.h"
#include "tools/modelling/learn/selection.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kRowsMin = 50;
// Of yes and of no, in the training part.
constexpr std::size_t kTrainingOutcomesMin = 3;
constexpr std::size_t kChallengeRowsMin = 10;
constexpr std::size_t kInputsMax = 2000;
constexpr std::size_t kInputCellsMax = 250'000'000;
constexpr std::size_t kBackgroundRows = 50;
constexpr std::size_t kExplainedRowsMax = 300;
// Of the time, for the progress bar.
constexpr double kPreparationShare = 0.1;

class Learner {
 public:
  Learner(files::Table& table, const LearningOptions& options)
      : table_(table),
        options_(options),
        roles_(assignRoles(table, options.names)),
        frame_(readFrame(table, roles_.layout)),
        random_(options.tuning.seed) {}

  Learned run() {
    takeDecidedRows();
    noteOrder();
    cutParts();
    const std::optional<Contestant> incumbent = incumbentForecasts();
    makeFeatures();
    options_.progress(kPreparationShare);
    std::vector<TunedModel> tuned =
        tune(options_.families, examples_, parts_, options_.tuning,
             [&](double done) { options_.progress(std::lerp(kPreparationShare, 1, done)); });
    const std::size_t chosen = calibrateAndChoose(tuned);
    completeModel(std::move(tuned[chosen]));
    test(chosen, incumbent);
    if (!roles_.event.empty()) learnLoadings(heldOutForecasts(chosen));
    explainTestPart();
    return std::move(learned_);
  }

 private:
  void takeDecidedRows() {
    const std::vector<double>& outcomes = frame_[roles_.outcome].values;
    for (std::size_t row = 0; row < frame_.rows(); ++row) {
      if (std::isnan(outcomes[row])) {
        table_.notes().add(frame_.lines[row], "left out, since the outcome is missing");
      } else if (outcomes[row] == 0.5) {
        table_.notes().add(frame_.lines[row], "left out, since the outcome is a tie");
      } else {
        rows_.push_back(row);
        examples_.outcomes.push_back(static_cast<float>(outcomes[row]));
        examples_.times.push_back(frame_.times[row]);
      }
    }
    if (rows_.size() < kRowsMin) {
      files::refuseFile(
          fmt::format("too few rows: {} have an outcome, and learning needs at least {}",
                      rows_.size(), kRowsMin));
    }
    if (const auto [least, most] = std::ranges::minmax(examples_.outcomes); least == most) {
      if (most == 0 && !roles_.layout.yes.empty()) {
        refuseField("--yes",
                    fmt::format("is {}, which no row has in {}", files::inQuotes(roles_.layout.yes),
                                files::inQuotes(roles_.outcome)));
      }
      files::refuseFile(fmt::format(
          "{} has only one class: every outcome is {}, and learning needs both yes and no",
          files::inQuotes(roles_.outcome), least == 1 ? "yes" : "no"));
    }
  }

  void noteOrder() {
    if (roles_.layout.order.empty())
      table_.notes().add("without --order, the rows are taken to be oldest first");
    if (!roles_.layout.hasDates) return;
    files::LoneDates dates;
    for (const std::size_t row : rows_) dates.add(frame_.times[row], frame_.lines[row]);
    dates.doubt("is dated", "row", table_.notes());
  }

  void cutParts() {
    std::optional<double> testFrom;
    if (!options_.testFrom.empty()) {
      if (roles_.layout.order.empty()) refuseField("--test-from", "needs --order");
      files::Cell cell = table_.cell(0, 0);
      cell = {options_.testFrom, 0, "--test-from", cell.spelling};
      testFrom = timeOf(cell, roles_.layout.hasDates);
    }
    parts_ = cutIntoParts(examples_.times, options_.testShare, testFrom);
    const std::size_t yes = std::ranges::count(parts_.training.of(examples_.outcomes), 1.0F);
    if (std::min(yes, parts_.training.size() - yes) < kTrainingOutcomesMin) {
      files::refuseFile(
          fmt::format("too few rows of one class: the training part, which is the earliest, has {} "
                      "yes and {} no, and needs at least {} of each",
                      yes, parts_.training.size() - yes, kTrainingOutcomesMin));
    }
    for (const auto& [name, part] : {std::pair("training", parts_.training),
                                     {"tuning", parts_.tuning},
                                     {"calibration", parts_.calibration},
                                     {"test", parts_.test}}) {
      learned_.parts.push_back({name, part.size(),
                                timeText(examples_.times[part.first], roles_.layout),
                                timeText(examples_.times[part.last - 1], roles_.layout)});
    }
  }

  // Of the test rows that are later than any which the model in use learned from.
  std::optional<Contestant> incumbentForecasts() const {
    if (!options_.incumbent) return std::nullopt;
    const Model& model = *options_.incumbent;
    if (files::nameKey(model.outcome) != files::nameKey(roles_.outcome) ||
        keyOf(model.layout.yes) != keyOf(roles_.layout.yes))
      refuseField("--against",
                  "is a model of another outcome, in " + files::inQuotes(model.outcome));
    Frame frame;
    files::readNamed("for the model in use", [&] { frame = readFrame(table_, model.layout); });
    const std::vector<double> probabilities = predict(model, frame).probabilities;
    std::unordered_map<std::size_t, double> byLine;
    for (std::size_t row = 0; row < frame.rows(); ++row)
      byLine[frame.lines[row]] =
          frame.times[row] > model.learnedUntil ? probabilities[row] : kMissing;
    Contestant incumbent{"model in use"};
    for (const std::size_t row : parts_.test.of(rows_))
      incumbent.forecasts.push_back(byLine.at(frame_.lines[row]));
    if (knownAmong(incumbent) < kChallengeRowsMin) {
      refuseField("--against",
                  fmt::format("has learned up to {}, and a fair test needs at least {} later rows",
                              timeText(model.learnedUntil, model.layout), kChallengeRowsMin));
    }
    return incumbent;
  }

  static std::size_t knownAmong(const Contestant& contestant) {
    return std::ranges::count_if(contestant.forecasts, [](double own) { return !std::isnan(own); });
  }

  void dropLeaks(std::vector<Feature>& features) {
    std::set<const Column*> used;
    for (const Feature& feature : features) {
      for (const std::string& name : feature.columns) used.insert(&frame_[name]);
    }
    learned_.leaks = findLeaks({used.begin(), used.end()}, frame_[roles_.outcome].values,
                               parts_.beforeTest().of(rows_), options_.tuning.seed);
    for (const Leak& leak : learned_.leaks) {
      for (const std::string& name : leak) {
        if (std::ranges::count(roles_.kept, name) > 0) {
          learned_.keptLeaks.push_back(name);
        } else {
          std::erase_if(features, [&](const Feature& own) {
            return std::ranges::count(own.columns, name) > 0;
          });
        }
      }
    }
  }

  void requireWithinLimits(const std::vector<Feature>& features) const {
    std::size_t inputs = 0;
    for (const Feature& feature : features) inputs += feature.width();
    const std::size_t most = std::min(kInputsMax, kInputCellsMax / frame_.rows());
    if (inputs <= most) return;
    files::refuseFile(fmt::format(
        "the features make {} inputs, and the limit for {} rows is {}; choose some with --features",
        inputs, frame_.rows(), most));
  }

  void makeFeatures() {
    const std::span<const std::size_t> fitted = parts_.fitted().of(rows_);
    std::vector<Feature> features;
    features.reserve(roles_.features.size());
    for (const std::string& name : roles_.features)
      features.push_back(featureOf(frame_[name], fitted));
    std::ranges::copy(roles_.combinations, std::back_inserter(features));
    std::ranges::copy(trailingFeatures(roles_.trails, options_.lags, options_.windows),
                      std::back_inserter(features));
    requireWithinLimits(features);
    dropLeaks(features);
    for (Trail& trail : roles_.trails) trail.extend(frame_);
    columns_ = computeFeatures(features, roles_.trails, frame_);
    learned_.dropped = dropRedundant(columns_, fitted);
    if (columns_.empty()) refuseWithoutFeatures();

    options_.progress(kPreparationShare / 4);
    examples_.inputs = encode(columns_, rows_);
    std::vector<std::string> kept = roles_.kept;
    kept.push_back(roles_.baseline);
    std::ranges::copy(dropUseless(columns_, examples_, rows_, parts_, options_.tuning, kept),
                      std::back_inserter(learned_.dropped));
  }

  [[noreturn]] void refuseWithoutFeatures() const {
    std::string message = "no column is left to learn from";
    for (const Leak& leak : learned_.leaks) {
      for (const std::string& name : leak)
        message +=
            fmt::format("; {} gives the outcome away, and needs --keep", files::inQuotes(name));
    }
    for (const auto& [name, reason] : learned_.dropped)
      message += fmt::format("; {} {}", files::inQuotes(name), reason);
    files::refuseFile(message);
  }

  // The test part has no say in either.
  std::size_t calibrateAndChoose(const std::vector<TunedModel>& tuned) {
    const RowRange heldOut{parts_.tuning.first, parts_.calibration.last};
    std::vector<Calibration> calibrations;
    std::vector<scoring::Losses> losses;
    for (const TunedModel& model : tuned) {
      const CalibrationMethod method =
          options_.calibration ? *options_.calibration
                               : chooseCalibration(model.logOdds, examples_, parts_.calibration);
      calibrations.push_back(Calibration::fit(method, parts_.calibration.of(model.logOdds),
                                              parts_.calibration.of(examples_.outcomes)));
      const std::vector<double>& forecasts =
          forecasts_.emplace_back(calibrations.back()(model.logOdds));
      losses.push_back(
          scoring::lossesOf(forecastsOf(heldOut.of(forecasts), heldOut.of(examples_.outcomes))));
      learned_.models.push_back(
          {model.family, {}, scoring::mean(losses.back().brier), method, model.best, model.trials});
    }
    const std::size_t chosen = simplestUnbeaten(losses);
    learned_.model.calibration = calibrations[chosen];
    return chosen;
  }

  void completeModel(TunedModel tuned) {
    Model& model = learned_.model;
    model.version = options_.incumbent ? options_.incumbent->version + 1 : 1;
    model.family = tuned.family;
    model.predictor = std::move(tuned.predictor);
    model.outcome = roles_.outcome;
    model.learnedUntil = examples_.times[parts_.calibration.last - 1];
    model.lastTime = frame_.times.back();

    const auto fitted =
        rowsBefore(examples_.times, parts_.tuning.last, options_.tuning.slidingRows).of(rows_);
    model.background =
        encode(columns_, sampleOf({fitted.begin(), fitted.end()}, kBackgroundRows, random_));
    std::size_t historyLength = 0;
    for (const FeatureColumn& column : columns_) {
      model.features.push_back(column.feature);
      model.ranges.push_back(TrainingRange::of(column, fitted));
      if (column.feature.kind == FeatureKind::trailing)
        historyLength = std::max(historyLength, column.feature.length);
    }
    if (historyLength > 0) model.trails = roles_.trails;
    for (Trail& trail : model.trails) trail.keepLatest(historyLength);
    model.layout = layoutFor(model);
  }

  // New rows need not have what is only trailed, which may not be known yet.
  Layout layoutFor(const Model& model) const {
    std::set<std::string> needed;
    std::set<std::string> optional{roles_.event, roles_.question};
    for (const Feature& feature : model.features)
      needed.insert(feature.columns.begin(), feature.columns.end());
    for (const Trail& trail : model.trails) {
      needed.insert(trail.groups.begin(), trail.groups.end());
      optional.insert(trail.columns.begin(), trail.columns.end());
    }
    if (!roles_.question.empty()) needed.insert(roles_.question);
    Layout layout = roles_.layout;
    for (ColumnSpec& spec : layout.columns) spec.isOptional = !needed.contains(spec.name);
    std::erase_if(layout.columns, [&](const ColumnSpec& spec) {
      return spec.isOptional && !optional.contains(spec.name);
    });
    return layout;
  }

  void test(std::size_t chosen, const std::optional<Contestant>& incumbent) {
    const std::span<const float> outcomes = parts_.test.of(examples_.outcomes);
    const auto resultOf = [&](const Contestant& own) {
      return Result{own.name, summaryOf(own, outcomes)};
    };
    std::vector<Contestant> rivals{
        {"base rate",
         std::vector(outcomes.size(), examples_.sample(parts_.beforeTest()).baseRate())}};
    learned_.baseRate = resultOf(rivals.back());
    if (!roles_.baseline.empty()) {
      Contestant baseline{"baseline"};
      const std::vector<double>& values = frame_[roles_.baseline].values;
      for (const std::size_t row : parts_.test.of(rows_)) baseline.forecasts.push_back(values[row]);
      if (knownAmong(baseline) > 0) {
        learned_.baseline = resultOf(rivals.emplace_back(baseline));
      } else {
        table_.notes().add(
            "--baseline is empty throughout the test part, so nothing is compared with it");
      }
    }
    for (std::size_t at = 0; at < learned_.models.size(); ++at) {
      const std::span<const double> forecasts = parts_.test.of(forecasts_[at]);
      const Contestant own{learned_.models[at].name, {forecasts.begin(), forecasts.end()}};
      learned_.models[at].test = summaryOf(own, outcomes);
      for (const Contestant& rival : rivals)
        learned_.pairings.push_back(pair(own, rival, outcomes));
      rivals.push_back(own);
      if (at != chosen || !incumbent) continue;
      learned_.incumbent = resultOf(*incumbent);
      learned_.challenge = pair(own, *incumbent, outcomes);
    }
  }

  // Events are few, so those of the training part count too, forecast by a fit to the later parts.
  std::vector<double> heldOutForecasts(std::size_t chosen) const {
    const Trial& best = learned_.models[chosen].best;
    const FitRequest request{examples_.sample({parts_.tuning.first, parts_.test.last}),
                             best.settings, options_.tuning.seed, std::nullopt, best.rounds};
    const Predictor predictor = options_.families[chosen].fit(request).predictor;
    std::vector<double> forecasts = forecasts_[chosen];
    std::ranges::copy(
        learned_.model.calibration(logOddsOf(predictor, examples_.sample(parts_.training).inputs)),
        forecasts.begin());
    return forecasts;
  }

  void learnLoadings(const std::vector<double>& forecasts) {
    const Column& events = frame_[roles_.event];
    const Column* questions = roles_.question.empty() ? nullptr : &frame_[roles_.question];
    std::vector<HeldOutForecast> heldOut;
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      const auto event = static_cast<std::size_t>(events.values[rows_[at]]);
      if (events.labels[event].empty()) continue;
      const double question = questions != nullptr ? questions->values[rows_[at]] : 0;
      heldOut.push_back(
          {event, static_cast<std::size_t>(question), forecasts[at], examples_.outcomes[at] == 1});
    }
    const LoadingEstimates estimates =
        estimateLoadings(heldOut, questions != nullptr ? questions->labels.size() : 1);
    if (estimates.events == 0) {
      table_.notes().add("no rows share an --event, so there are no loadings");
      return;
    }
    Loadings loadings{roles_.event, roles_.question, estimates.common, {}, estimates.events};
    for (std::size_t at = 0; questions != nullptr && at < questions->labels.size(); ++at)
      loadings.byQuestion[questions->labels[at]] = estimates.byQuestion[at];
    learned_.model.loadings = std::move(loadings);
  }

  void explainTestPart() {
    const std::span<const std::size_t> all = parts_.test.of(rows_);
    const std::vector<std::size_t> rows =
        sampleOf({all.begin(), all.end()}, kExplainedRowsMax, random_);
    const std::vector<Explanation> explanations = explain(learned_.model, columns_, rows);
    for (std::size_t feature = 0; feature < columns_.size(); ++feature) {
      FeatureEffect& effect =
          learned_.effects.emplace_back(FeatureEffect{{columns_[feature].feature}});
      for (std::size_t at = 0; at < rows.size(); ++at) {
        effect.column.values.push_back(columns_[feature].values[rows[at]]);
        effect.shapValues.push_back(explanations[at].values[feature]);
        effect.importance += std::abs(effect.shapValues.back()) / static_cast<double>(rows.size());
      }
    }
    std::ranges::stable_sort(learned_.effects, std::greater(), &FeatureEffect::importance);
  }

  files::Table& table_;
  const LearningOptions& options_;
  Roles roles_;
  Frame frame_;
  Random random_;
  // The frame's row for each example.
  std::vector<std::size_t> rows_;
  Examples examples_;
  Parts parts_;
  std::vector<FeatureColumn> columns_;
  // Each model's, for each example after the training part.
  std::vector<std::vector<double>> forecasts_;
  Learned learned_;
};

}  // namespace

bool Learned::isAdopted() const { return !challenge || isBetter(challenge->comparison); }

Learned learnFrom(files::Table& table, const LearningOptions& options) {
  return Learner(table, options).run();
}

}  // namespace lavex::learn
