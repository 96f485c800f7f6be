// Random forests and gradient boosting. XGBoost grows the trees, which are then copied out of it.
#include <fmt/core.h>
#include <xgboost/c_api.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "engine/numeric/normal.h"
#include "tools/modelling/learn/fitting.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kForestTrees = 100;
constexpr std::size_t kBoostingRoundsMax = 1000;
constexpr std::size_t kBoostingRoundsOfPatience = 20;

using XgboostHandle = std::unique_ptr<void, int (*)(void*)>;

void checkStatus(int status) {
  if (status != 0) throw std::runtime_error(fmt::format("XGBoost failed: {}", XGBGetLastError()));
}

XgboostHandle matrixOf(const Sample& sample) {
  DMatrixHandle handle = nullptr;
  checkStatus(XGDMatrixCreateFromMat_omp(sample.inputs.values.data(), sample.inputs.rows(),
                                         sample.inputs.width, NAN, &handle, 1));
  XgboostHandle matrix(handle, XGDMatrixFree);
  checkStatus(
      XGDMatrixSetFloatInfo(handle, "label", sample.outcomes.data(), sample.outcomes.size()));
  if (!sample.weights.empty()) {
    checkStatus(
        XGDMatrixSetFloatInfo(handle, "weight", sample.weights.data(), sample.weights.size()));
  }
  return matrix;
}

// From XGBoost's JSON schema of a model, in which a leaf's children are -1.
Tree treeFrom(const nlohmann::json& source) {
  const nlohmann::json& lefts = source.at("left_children");
  const nlohmann::json& rights = source.at("right_children");
  const nlohmann::json& inputs = source.at("split_indices");
  const nlohmann::json& values = source.at("split_conditions");
  const nlohmann::json& defaults = source.at("default_left");
  Tree tree(lefts.size());
  for (std::size_t at = 0; at < tree.size(); ++at) {
    tree[at].value = values.at(at);
    if (lefts.at(at).get<int>() < 0) continue;
    tree[at] = {tree[at].value, inputs.at(at), lefts.at(at), rights.at(at),
                defaults.at(at).get<int>() != 0};
  }
  return tree;
}

class Booster {
 public:
  Booster(const Sample& training, const std::optional<Sample>& validation, std::uint64_t seed) {
    // XGBoost keeps its sums for these rows from one round to the next.
    std::vector<DMatrixHandle> cached{matrices_.emplace_back(matrixOf(training)).get()};
    if (validation) cached.push_back(matrices_.emplace_back(matrixOf(*validation)).get());
    BoosterHandle handle = nullptr;
    checkStatus(XGBoosterCreate(cached.data(), cached.size(), &handle));
    booster_.reset(handle);
    set("tree_method", "hist");
    set("max_bin", 64);
    set("verbosity", 0);
    // Several fits run side by side, which needs no waiting between threads.
    set("nthread", 1);
    // Its random numbers belong to the thread, and would otherwise depend on earlier fits there.
    set("seed_per_iteration", 1);
    set("seed", seed % 1'000'000'000);
  }

  template <class Value>
  void set(const char* name, const Value& value) {
    checkStatus(XGBoosterSetParam(booster_.get(), name, fmt::format("{}", value).c_str()));
  }

  void runRound() {
    checkStatus(XGBoosterUpdateOneIter(booster_.get(), rounds_++, matrices_[0].get()));
  }

  std::vector<double> validationLogOdds() {
    constexpr const char* kMargins =
        R"({"type":1,"training":false,"iteration_begin":0,"iteration_end":0,"strict_shape":true})";
    const bst_ulong* shape = nullptr;
    bst_ulong dimensions = 0;
    const float* margins = nullptr;
    checkStatus(XGBoosterPredictFromDMatrix(booster_.get(), matrices_[1].get(), kMargins, &shape,
                                            &dimensions, &margins));
    return {margins, margins + shape[0]};
  }

  std::vector<Tree> firstTrees(std::size_t count) {
    bst_ulong length = 0;
    const char* text = nullptr;
    checkStatus(XGBoosterSaveModelToBuffer(booster_.get(), R"({"format":"ubj"})", &length, &text));
    const nlohmann::json model = nlohmann::json::from_ubjson(text, text + length);
    const nlohmann::json& sources =
        model.at("learner").at("gradient_booster").at("model").at("trees");
    std::vector<Tree> trees(count);
    for (std::size_t at = 0; at < count; ++at) trees[at] = treeFrom(sources.at(at));
    return trees;
  }

 private:
  std::vector<XgboostHandle> matrices_;
  XgboostHandle booster_{nullptr, XGBoosterFree};
  int rounds_ = 0;
};

}  // namespace

Fit fitForest(const FitRequest& request) {
  const double baseRate = request.training.baseRate();
  const double rarer = std::min(baseRate, 1 - baseRate);
  Booster booster(request.training, std::nullopt, request.seed);
  booster.set("objective", "reg:squarederror");
  booster.set("base_score", baseRate);
  booster.set("num_parallel_tree", kForestTrees);
  booster.set("eta", 1);
  booster.set("subsample", 0.5);
  // Each leaf starts with enough rows at the base rate to hold one rare outcome, so that no leaf's
  // frequency is 0 or 1.
  booster.set("lambda", 1 / rarer);
  booster.set("max_depth", request.settings.at("depth"));
  booster.set("min_child_weight", request.settings.at("leafRows"));
  booster.set("colsample_bynode", request.settings.at("inputShare"));
  booster.runRound();

  // XGBoost's leaf is its frequency less the base rate, divided by the number of trees.
  Ensemble forest{0, booster.firstTrees(kForestTrees)};
  const double margin = rarer / 1000;
  for (Tree& tree : forest.trees) {
    for (TreeNode& node : tree) {
      if (!node.isLeaf()) continue;
      const double frequency = std::clamp(baseRate + kForestTrees * node.value, margin, 1 - margin);
      node.value = static_cast<float>(logOdds(frequency) / kForestTrees);
    }
  }
  return {std::move(forest)};
}

Fit fitBoosting(const FitRequest& request) {
  const Settings& settings = request.settings;
  const double baseRate = request.training.baseRate();
  Booster booster(request.training, request.validation, request.seed);
  booster.set("objective", "binary:logistic");
  booster.set("base_score", baseRate);
  booster.set("eta", settings.at("rate"));
  booster.set("lambda", settings.at("penalty"));
  booster.set("subsample", settings.at("rowShare"));
  booster.set("colsample_bytree", settings.at("inputShare"));
  if (settings.contains("leaves")) {
    booster.set("grow_policy", "lossguide");
    booster.set("max_leaves", settings.at("leaves"));
    booster.set("max_depth", 0);
  } else {
    booster.set("max_depth", settings.at("depth"));
  }

  const std::optional<Sample>& validation = request.validation;
  EarlyStopping stopping(kBoostingRoundsOfPatience);
  const std::size_t roundsMax = validation ? kBoostingRoundsMax : request.rounds;
  for (std::size_t round = 0; round < roundsMax && !stopping.isOver(); ++round) {
    booster.runRound();
    if (validation)
      stopping.improves(meanLogLoss(booster.validationLogOdds(), validation->outcomes));
  }
  const std::size_t rounds = validation ? stopping.bestRounds() : request.rounds;
  return {Ensemble{logOdds(baseRate), booster.firstTrees(rounds)}, rounds};
}

}  // namespace lavex::learn
