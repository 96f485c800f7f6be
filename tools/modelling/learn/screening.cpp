#include "tools/modelling/learn/screening.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/scoring/statistics.h"
#include "tools/modelling/learn/parallel.h"
#include "tools/modelling/learn/sampling.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kShuffledRowsMax = 5000;
// In standard errors. The bar is low, since a useless feature costs less than a lost one.
constexpr double kHarmMin = 1.5;
// Shuffling helps this much where a feature's effect has turned round since the training part.
constexpr double kHelpMin = 3;

using Screeners = std::array<Predictor, 2>;

bool isSame(double one, double other) {
  return one == other || (std::isnan(one) && std::isnan(other));
}

Screeners fitScreeners(const Examples& examples, const Parts& parts, const TuningOptions& options) {
  Screeners screeners;
  inParallel(screeners.size(), [&](std::size_t at) {
    const ModelFamily& family = familyNamed(at == 0 ? "logistic" : "boosting");
    const FitRequest request{options.sampleBefore(examples, parts.tuning.first),
                             family.usualSettings(), options.seed, examples.sample(parts.tuning)};
    screeners[at] = family.fit(request).predictor;
  });
  return screeners;
}

std::vector<double> logLosses(const Predictor& predictor, const Sample& sample) {
  std::vector<double> losses = logOddsOf(predictor, sample.inputs);
  for (std::size_t row = 0; row < losses.size(); ++row)
    losses[row] = logLossAt(losses[row], sample.outcomes[row]);
  return losses;
}

std::vector<double> lossesOfBetter(const Screeners& screeners, const Sample& sample) {
  std::vector<double> first = logLosses(screeners[0], sample);
  std::vector<double> second = logLosses(screeners[1], sample);
  return scoring::mean(first) <= scoring::mean(second) ? first : second;
}

// How much the losses grew, in standard errors.
double harmBetween(const std::vector<double>& before, std::vector<double> after) {
  for (std::size_t row = 0; row < after.size(); ++row) after[row] -= before[row];
  const std::optional<scoring::TestResult> test = scoring::pairedT(after);
  return test ? test->statistic : 0;
}

// For each feature, whether shuffling it matters to either model.
std::vector<char> whichMatter(const Screeners& screeners, const Sample& sample,
                              const std::vector<std::size_t>& featureOfInput, std::uint64_t seed) {
  const std::array before{logLosses(screeners[0], sample), logLosses(screeners[1], sample)};
  Random random(seed);
  const std::vector<std::size_t> order = permutation(sample.outcomes.size(), random);
  const std::size_t width = sample.inputs.width;
  std::vector<char> matters(featureOfInput.back() + 1);
  inParallel(matters.size(), [&](std::size_t feature) {
    std::vector<float> values(sample.inputs.values.begin(), sample.inputs.values.end());
    for (std::size_t input = 0; input < width; ++input) {
      for (std::size_t row = 0; featureOfInput[input] == feature && row < order.size(); ++row)
        values[row * width + input] = sample.inputs[order[row]][input];
    }
    const Sample shuffled{{values, width}, sample.outcomes};
    for (std::size_t at = 0; at < screeners.size(); ++at) {
      const double harm = harmBetween(before[at], logLosses(screeners[at], shuffled));
      if (harm > kHarmMin || harm < -kHelpMin) matters[feature] = 1;
    }
  });
  return matters;
}

}  // namespace

std::vector<DroppedFeature> dropRedundant(std::vector<FeatureColumn>& columns,
                                          std::span<const std::size_t> rows) {
  std::vector<DroppedFeature> dropped;
  std::vector<FeatureColumn> kept;
  for (FeatureColumn& column : columns) {
    const std::vector<double>& values = column.values;
    const auto isFirstValue = [&](std::size_t row) { return isSame(values[row], values[rows[0]]); };
    const auto twin = std::ranges::find_if(kept, [&](const FeatureColumn& other) {
      return std::ranges::all_of(
          rows, [&](std::size_t row) { return isSame(values[row], other.values[row]); });
    });
    if (column.feature.width() == 0) {
      dropped.push_back({column.feature.name, "has no value that repeats often enough"});
    } else if (std::ranges::all_of(rows, isFirstValue)) {
      dropped.push_back({column.feature.name, "is constant"});
    } else if (twin != kept.end()) {
      dropped.push_back({column.feature.name, "repeats " + twin->feature.name});
    } else {
      kept.push_back(std::move(column));
    }
  }
  columns = std::move(kept);
  return dropped;
}

std::vector<DroppedFeature> dropUseless(std::vector<FeatureColumn>& columns, Examples& examples,
                                        std::span<const std::size_t> rows, const Parts& parts,
                                        const TuningOptions& options,
                                        const std::vector<std::string>& kept) {
  const Screeners screeners = fitScreeners(examples, parts, options);
  const RowRange latest{parts.tuning.last - std::min(parts.tuning.size(), kShuffledRowsMax),
                        parts.tuning.last};
  const std::vector<char> matters =
      whichMatter(screeners, examples.sample(latest), featureOfEachInput(columns), options.seed);

  std::vector<DroppedFeature> dropped;
  std::vector<FeatureColumn> useful;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (matters[at] != 0 || std::ranges::count(kept, columns[at].feature.name) > 0) {
      useful.push_back(columns[at]);
    } else {
      dropped.push_back({columns[at].feature.name, "does not help"});
    }
  }
  if (useful.empty() || dropped.empty()) return {};

  Examples fewer{encode(useful, rows), examples.outcomes, examples.times};
  const double harm = harmBetween(
      lossesOfBetter(screeners, examples.sample(parts.calibration)),
      lossesOfBetter(fitScreeners(fewer, parts, options), fewer.sample(parts.calibration)));
  if (harm > kHarmMin) return {};
  columns = std::move(useful);
  examples = std::move(fewer);
  return dropped;
}

}  // namespace lavex::learn
