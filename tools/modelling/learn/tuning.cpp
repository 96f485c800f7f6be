#include "tools/modelling/learn/tuning.h"

#include <algorithm>

#include "tools/modelling/learn/frame.h"
#include "tools/modelling/learn/parallel.h"

namespace lavex::learn {
namespace {

struct FoldResult {
  std::vector<double> logOdds;
  std::size_t rounds = 0;
};

// Takes a trial's results, and keeps its forecasts if it is the model's best so far.
void addTrial(TunedModel& model, const Settings& settings, std::span<const FoldResult> folds,
              const Examples& examples, const Parts& parts) {
  std::vector<double> logOdds(parts.tuning.first, kMissing);
  std::size_t rounds = 0;
  for (const FoldResult& fold : folds) {
    logOdds.insert(logOdds.end(), fold.logOdds.begin(), fold.logOdds.end());
    rounds += fold.rounds;
  }
  const double loss = meanLogLoss(parts.tuning.of(logOdds), parts.tuning.of(examples.outcomes));
  model.trials.push_back({settings, loss, rounds / folds.size()});
  if (model.trials.size() > 1 && !(loss < model.best.logLoss)) return;
  model.best = model.trials.back();
  model.logOdds = std::move(logOdds);
}

}  // namespace

Sample TuningOptions::sampleBefore(const Examples& examples, std::size_t last) const {
  return examples.sample(rowsBefore(examples.times, last, slidingRows), halfLife);
}

std::vector<TunedModel> tune(const std::vector<ModelFamily>& families, const Examples& examples,
                             const Parts& parts, const TuningOptions& options,
                             const std::function<void(double)>& progress) {
  const std::vector<RowRange> folds = cutEvenly(examples.times, parts.tuning, options.folds);
  const std::size_t fitsEach = options.trials * folds.size();
  const double searchShare = static_cast<double>(fitsEach) / static_cast<double>(fitsEach + 1);
  std::vector<std::vector<Settings>> settings;
  settings.reserve(families.size());
  for (const ModelFamily& family : families)
    settings.push_back(family.settingsToTry(options.trials, options.seed));
  // The slower families start first, so that the cores finish together.
  const auto familyOf = [&](std::size_t turn) { return families.size() - 1 - turn; };

  std::vector<std::vector<FoldResult>> results(families.size(), std::vector<FoldResult>(fitsEach));
  const auto runFold = [&](std::size_t task) {
    const std::size_t family = familyOf(task / fitsEach);
    const std::size_t own = task % fitsEach;
    const RowRange fold = folds[own % folds.size()];
    const FitRequest request{options.sampleBefore(examples, fold.first),
                             settings[family][own / folds.size()], options.seed,
                             examples.sample(fold)};
    const Fit fit = families[family].fit(request);
    results[family][own] = {logOddsOf(fit.predictor, request.validation->inputs), fit.rounds};
  };
  inParallel(families.size() * fitsEach, runFold,
             [&](double done) { progress(searchShare * done); });

  std::vector<TunedModel> models(families.size());
  const auto refit = [&](std::size_t turn) {
    const std::size_t family = familyOf(turn);
    TunedModel& model = models[family];
    model.family = families[family].name;
    for (std::size_t trial = 0; trial < options.trials; ++trial) {
      addTrial(model, settings[family][trial],
               std::span(results[family]).subspan(trial * folds.size(), folds.size()), examples,
               parts);
    }
    const FitRequest request{options.sampleBefore(examples, parts.tuning.last), model.best.settings,
                             options.seed, std::nullopt, model.best.rounds};
    model.predictor = families[family].fit(request).predictor;
    const std::vector<double> later = logOddsOf(
        model.predictor, examples.inputs.view().part({parts.tuning.last, parts.test.last}));
    model.logOdds.insert(model.logOdds.end(), later.begin(), later.end());
  };
  inParallel(families.size(), refit,
             [&](double done) { progress(searchShare + (1 - searchShare) * done); });
  return models;
}

}  // namespace lavex::learn
