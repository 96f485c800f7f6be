#include "tools/modelling/learn/shap.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "tests/learn/support.h"

namespace lavex::learn {
namespace {

// The last two inputs are one feature, as a category's are.
const std::vector<std::size_t> kFeatureOfInput{0, 1, 2, 3, 3};

// Shapley's definition: the mean of what a feature adds, over every order of the features.
std::vector<double> shapleyByEnumeration(const Predictor& predictor, std::span<const float> row,
                                         Inputs background) {
  std::vector<std::size_t> order{0, 1, 2, 3};
  std::vector<double> values(order.size());
  do {
    std::vector<float> mixed(background.values.begin(), background.values.end());
    const auto worth = [&] {
      const std::vector<double> all = logOddsOf(predictor, {mixed, row.size()});
      return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
    };
    for (const std::size_t feature : order) {
      const double before = worth();
      for (std::size_t at = 0; at < mixed.size(); ++at) {
        if (kFeatureOfInput[at % row.size()] == feature) mixed[at] = row[at % row.size()];
      }
      values[feature] += (worth() - before) / 24;
    }
  } while (std::ranges::next_permutation(order).found);
  return values;
}

TEST_CASE("SHAP values match Shapley's definition, and add up") {
  Random random(5);
  Examples examples = randomExamples(random, 600, 5, [](std::span<const float> x) {
    return 2 * x[0] + 4 * x[1] * x[2] + 3 * x[0] * x[3] * x[4] - x[4];
  });
  for (std::size_t at = 0; at < examples.inputs.values.size(); at += 13)
    examples.inputs.values[at] = NAN;
  const Inputs rows = examples.inputs.view().part({0, 6});
  const Inputs background = examples.inputs.view().part({6, 46});

  for (const ModelFamily& family : modelFamilies()) {
    CAPTURE(family.name);
    const Predictor predictor = usualFit(family.name, examples.sample({0, 600}));
    // A network's values are sampled. Repeating the background draws more, and changes nothing
    // else.
    std::vector<float> repeated;
    for (int copy = 0; copy < (family.name == "network" ? 40 : 1); ++copy)
      repeated.insert(repeated.end(), background.values.begin(), background.values.end());
    const auto values = shapValues(predictor, rows, {repeated, rows.width}, kFeatureOfInput);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const std::vector<double> exact = shapleyByEnumeration(predictor, rows[row], background);
      double surplus = 0;
      for (std::size_t feature = 0; feature < exact.size(); ++feature) {
        CHECK(std::abs(values[row][feature] - exact[feature]) <
              (family.name == "network" ? 0.05 : 1e-10));
        surplus += values[row][feature] - exact[feature];
      }
      CHECK(std::abs(surplus) < 1e-10);
      CHECK(exact[0] != 0);
    }
  }
}

}  // namespace
}  // namespace lavex::learn
