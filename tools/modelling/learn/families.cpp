#include "tools/modelling/learn/families.h"

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "tools/modelling/learn/sampling.h"

namespace lavex::learn {
namespace {

std::vector<Hyperparameter> boostingWith(const Hyperparameter& treeSize) {
  return {treeSize,
          {"rate", 0.1, 0.05, 0.2},
          {"penalty", 10, 1, 100},
          {"rowShare", 0.8, 0.5, 1},
          {"inputShare", 1, 0.6, 1}};
}

}  // namespace

Settings ModelFamily::usualSettings() const {
  Settings settings;
  for (const Hyperparameter& own : hyperparameters) settings[own.name] = own.usual;
  return settings;
}

std::vector<Settings> ModelFamily::settingsToTry(std::size_t count, std::uint64_t seed) const {
  Random random(seed);
  std::vector<Settings> all(count, usualSettings());
  for (const Hyperparameter& own : hyperparameters) {
    const std::vector<std::size_t> strata = permutation(count - 1, random);
    for (std::size_t at = 0; at < strata.size(); ++at) {
      const double way = static_cast<double>(strata[at]) + std::uniform_real_distribution()(random);
      const double value =
          own.low * std::pow(own.high / own.low, way / static_cast<double>(strata.size()));
      const double steps = own.isWhole ? 1 : 10'000;
      all[at + 1][own.name] = std::round(value * steps) / steps;
    }
  }
  return all;
}

const std::vector<ModelFamily>& modelFamilies() {
  static const std::vector<ModelFamily> kFamilies{
      {"logistic", fitLogistic, {{"penalty", 1, 0.1, 1000}}},
      {"forest",
       fitForest,
       {{"depth", 8, 4, 12, true}, {"leafRows", 5, 3, 50, true}, {"inputShare", 0.5, 0.25, 0.8}}},
      {"boosting", fitBoosting, boostingWith({"depth", 4, 2, 7, true})},
      {"leafwise", fitBoosting, boostingWith({"leaves", 16, 6, 48, true})},
      {"network",
       fitNetwork,
       {{"units", 32, 24, 64, true},
        {"dropout", 0.02, 0.005, 0.2},
        {"rate", 0.01, 0.004, 0.02},
        {"decay", 0.05, 0.01, 0.3}}}};
  return kFamilies;
}

const ModelFamily& familyNamed(const std::string& name) {
  const auto found = std::ranges::find(modelFamilies(), name, &ModelFamily::name);
  ensure(found != modelFamilies().end(), "the family exists");
  return *found;
}

}  // namespace lavex::learn
