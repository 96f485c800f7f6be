#include "tools/modelling/learn/shap.h"

#include <cstdint>
#include <functional>

#include "tools/modelling/learn/parallel.h"
#include "tools/modelling/learn/sampling.h"

namespace lavex::learn {
namespace {

// Interventional TreeSHAP (Lundberg and others, 2020), for one row and one background row. A leaf
// is reached by the coalitions that hold certain `present` features and lack certain `absent` ones.
// Its value then counts (present - 1)! absent! / (present + absent)! for each of the first kind,
// and minus present! (absent - 1)! / (present + absent)! for each of the second.
class TreeWalk {
 public:
  TreeWalk(std::span<const float> row, const std::vector<std::size_t>& featureOfInput,
           std::vector<double>& values)
      : row_(row), featureOfInput_(featureOfInput), values_(values), roles_(values.size()) {}

  void add(const Tree& tree, std::span<const float> background) {
    tree_ = tree.data();
    background_ = background;
    descend(0, 0, 0, 1);
  }

 private:
  enum class Role : std::uint8_t { open, present, absent };

  // What the leaves below give to each feature that is present here, and take from each absent one.
  struct Credit {
    double present = 0;
    double absent = 0;
  };

  // `weight` is present! absent! / (present + absent)!
  Credit descend(std::uint32_t at, double present, double absent, double weight) {
    while (!tree_[at].isLeaf()) {
      const std::uint32_t own = tree_[at].childFor(row_);
      const std::uint32_t other = tree_[at].childFor(background_);
      const std::size_t feature = featureOfInput_[tree_[at].input];
      Role& role = roles_[feature];
      if (own == other || role != Role::open) {
        at = role == Role::absent ? other : own;
        continue;
      }
      const double share = weight / (present + absent + 1);
      role = Role::present;
      const Credit with = descend(own, present + 1, absent, share * (present + 1));
      role = Role::absent;
      const Credit without = descend(other, present, absent + 1, share * (absent + 1));
      role = Role::open;
      values_[feature] += with.present - without.absent;
      return {with.present + without.present, with.absent + without.absent};
    }
    const double value = weight * tree_[at].value;
    return {value / std::max(present, 1.0), value / std::max(absent, 1.0)};
  }

  std::span<const float> row_;
  const std::vector<std::size_t>& featureOfInput_;
  std::vector<double>& values_;
  std::vector<Role> roles_;
  const TreeNode* tree_ = nullptr;
  std::span<const float> background_;
};

// Adds the row's values against each background row to `values`.
void addShapValues(const Ensemble& ensemble, std::span<const float> row, Inputs background,
                   const std::vector<std::size_t>& featureOfInput, std::vector<double>& values) {
  TreeWalk walk(row, featureOfInput, values);
  for (const Tree& tree : ensemble.trees) {
    for (std::size_t other = 0; other < background.rows(); ++other)
      walk.add(tree, background[other]);
  }
}

// Turns the background row into the row one feature at a time, in a random order and its reverse.
// Each step only adds to the first layer's sums.
void addShapValues(const Network& network, std::span<const float> row, Inputs background,
                   const std::vector<std::size_t>& featureOfInput, std::vector<double>& values) {
  const Layer& first = network.layers.front();
  const std::size_t units = first.biases.size();
  const std::size_t features = values.size();
  Random random(1);
  for (std::size_t other = 0; other < background.rows(); ++other) {
    std::vector<double> start = first.biases;
    std::vector<double> steps(features * units);
    for (std::size_t at = 0; at < network.scalings.size(); ++at) {
      const Scaling& scaling = network.scalings[at];
      const double from = scaling(background[other]);
      const double change = scaling(row) - from;
      for (std::size_t unit = 0; unit < units; ++unit) {
        const double weight = first.weights[at * units + unit];
        start[unit] += weight * from;
        steps[featureOfInput[scaling.input] * units + unit] += weight * change;
      }
    }
    std::vector<std::size_t> order = permutation(features, random);
    for (int pass = 0; pass < 2; ++pass) {
      std::vector<double> sums = start;
      sums.resize((features + 1) * units);
      for (std::size_t at = 0; at < features; ++at) {
        for (std::size_t unit = 0; unit < units; ++unit)
          sums[(at + 1) * units + unit] = sums[at * units + unit] + steps[order[at] * units + unit];
      }
      const std::vector<double> path = network.finish(std::move(sums));
      for (std::size_t at = 0; at < features; ++at)
        values[order[at]] += (path[at + 1] - path[at]) / 2;
      std::ranges::reverse(order);
    }
  }
}

}  // namespace

std::vector<std::vector<double>> shapValues(const Predictor& predictor, Inputs rows,
                                            Inputs background,
                                            const std::vector<std::size_t>& featureOfInput) {
  std::vector<std::vector<double>> all(rows.rows(), std::vector<double>(featureOfInput.back() + 1));
  inParallel(rows.rows(), [&](std::size_t row) {
    std::visit(
        [&](const auto& model) {
          addShapValues(model, rows[row], background, featureOfInput, all[row]);
        },
        predictor);
    for (double& value : all[row]) value /= static_cast<double>(background.rows());
  });
  return all;
}

}  // namespace lavex::learn
