#include "tools/modelling/learn/leaks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/numeric/normal.h"
#include "tools/modelling/learn/fitting.h"
#include "tools/modelling/learn/ranges.h"
#include "tools/modelling/learn/sampling.h"

namespace lavex::learn {
namespace {

// Forecasts that remove this share of the base rate's Brier score are too good to be true.
constexpr double kLeakSkill = 0.95;
constexpr std::size_t kLeakRowsOfEachOutcome = 2000;
constexpr std::size_t kLeakColumnsMax = 8;
// A combination of more columns than one for so many rows of the rarer outcome could fit by chance.
constexpr std::size_t kRowsPerLeakColumn = 10;

using Columns = std::vector<const Column*>;

class LeakTests {
 public:
  LeakTests(const std::vector<double>& outcomes, std::span<const std::size_t> rows,
            std::uint64_t seed) {
    Random random(seed);
    std::array<std::vector<std::size_t>, 2> byOutcome;
    for (const std::size_t row : rows) byOutcome[outcomes[row] == 1 ? 1 : 0].push_back(row);
    for (const int outcome : {0, 1}) {
      const auto sample = sampleOf(byOutcome[outcome], kLeakRowsOfEachOutcome, random);
      rows_.insert(rows_.end(), sample.begin(), sample.end());
      outcomes_.resize(rows_.size(), static_cast<float>(outcome));
    }
    const std::size_t rarer = std::min(byOutcome[0].size(), byOutcome[1].size());
    columnsMax_ = std::clamp<std::size_t>(rarer / kRowsPerLeakColumn, 1, kLeakColumnsMax);
  }

  bool tellsAlone(const Column& column) const {
    if (column.spec.kind == ColumnKind::category)
      return binsTell(
          [&](std::size_t row) { return static_cast<std::size_t>(column.values[row]); });
    const QuantileBins bins = QuantileBins::of(column.values, rows_, rows_.size() / 20 + 2);
    return binsTell([&](std::size_t row) { return bins.binOf(column.values[row]); });
  }

  // As where one column names a team and the other the winner.
  bool equalityTells(const Column& one, const Column& other) const {
    const auto labelOf = [](const Column& column, std::size_t row) -> const std::string& {
      return column.labels[static_cast<std::size_t>(column.values[row])];
    };
    return binsTell([&](std::size_t row) { return labelOf(one, row) == labelOf(other, row); });
  }

  // Empty if there is none. A regression on all the columns finds those that matter most, and then
  // each that is not needed is left out.
  Columns linearLeakAmong(const Columns& columns) const {
    if (columns.empty()) return {};
    const Network all = std::get<Network>(regress(inputsOf(columns)));
    std::vector<double> sizes(columns.size());
    for (std::size_t at = 0; at < all.scalings.size(); ++at)
      sizes[all.scalings[at].input] += std::abs(all.layers[0].weights[at]);
    std::vector<std::size_t> ranking(columns.size());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking, {}, [&](std::size_t at) { return -sizes[at]; });

    Columns leak(std::min(columns.size(), columnsMax_));
    for (std::size_t at = 0; at < leak.size(); ++at) leak[at] = columns[ranking[at]];
    if (!regressionTells(leak)) return {};
    for (std::size_t at = leak.size(); at-- > 0 && leak.size() > 1;) {
      Columns fewer = leak;
      std::erase(fewer, leak[at]);
      if (regressionTells(fewer)) leak = std::move(fewer);
    }
    return leak;
  }

 private:
  bool tell(const std::vector<double>& forecasts) const {
    const double rate = Sample{.outcomes = outcomes_}.baseRate();
    double loss = 0;
    for (std::size_t at = 0; at < rows_.size(); ++at)
      loss += std::pow(forecasts[at] - outcomes_[at], 2) / static_cast<double>(rows_.size());
    return loss < (1 - kLeakSkill) * rate * (1 - rate);
  }

  // Forecasts each row by the other rows of its bin.
  bool binsTell(const std::function<std::size_t(std::size_t)>& binOf) const {
    std::vector<std::size_t> bins(rows_.size());
    std::ranges::transform(rows_, bins.begin(), binOf);
    std::vector<double> counts(std::ranges::max(bins) + 1);
    std::vector<double> hits(counts.size());
    for (std::size_t at = 0; at < bins.size(); ++at) {
      ++counts[bins[at]];
      hits[bins[at]] += outcomes_[at];
    }
    std::vector<double> forecasts(bins.size(), 0.5);
    for (std::size_t at = 0; at < bins.size(); ++at) {
      const double others = counts[bins[at]] - 1;
      if (others > 0) forecasts[at] = (hits[bins[at]] - outcomes_[at]) / others;
    }
    return tell(forecasts);
  }

  InputMatrix inputsOf(const Columns& columns) const {
    InputMatrix inputs{.width = columns.size()};
    for (const std::size_t row : rows_) {
      for (const Column* column : columns)
        inputs.values.push_back(static_cast<float>(column->values[row]));
    }
    return inputs;
  }

  // The penalty is so slight that the difference of two nearly equal columns can tell.
  Predictor regress(const InputMatrix& inputs) const {
    return fitLogistic({{inputs.view(), outcomes_}, {{"penalty", 1e-6}}}).predictor;
  }

  bool regressionTells(const Columns& columns) const {
    const InputMatrix inputs = inputsOf(columns);
    std::vector<double> forecasts = logOddsOf(regress(inputs), inputs.view());
    for (double& forecast : forecasts) forecast = logistic(forecast);
    return tell(forecasts);
  }

  std::vector<std::size_t> rows_;
  std::vector<float> outcomes_;
  std::size_t columnsMax_;
};

}  // namespace

std::vector<Leak> findLeaks(std::vector<const Column*> columns, const std::vector<double>& outcomes,
                            std::span<const std::size_t> rows, std::uint64_t seed) {
  const LeakTests tests(outcomes, rows, seed);
  std::vector<Leak> leaks;
  const auto takeOut = [&](const Columns& found) {
    Leak& leak = leaks.emplace_back();
    std::erase_if(columns, [&](const Column* column) {
      if (std::ranges::count(found, column) == 0) return false;
      leak.push_back(column->spec.name);
      return true;
    });
  };
  const auto remaining = [&](bool categories) {
    Columns some = columns;
    std::erase_if(some, [&](const Column* column) {
      return (column->spec.kind == ColumnKind::category) != categories;
    });
    return some;
  };

  for (const Column* column : Columns(columns)) {
    if (tests.tellsAlone(*column)) takeOut({column});
  }
  const Columns categories = remaining(true);
  for (const Column* one : categories) {
    for (const Column* other : categories) {
      if (one < other && tests.equalityTells(*one, *other)) takeOut({one, other});
    }
  }
  for (Columns found; !(found = tests.linearLeakAmong(remaining(false))).empty();) takeOut(found);
  std::erase(leaks, Leak());
  return leaks;
}

}  // namespace lavex::learn
