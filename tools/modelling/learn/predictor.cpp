#include "tools/modelling/learn/predictor.h"

#include <utility>

#include "engine/numeric/link.h"
#include "engine/numeric/vector.h"
#include "engine/scoring/statistics.h"

namespace lavex::learn {
namespace {

// So many rows stay in the processor's cache while each tree or layer visits them.
constexpr std::size_t kBlockRows = 512;

std::vector<double> blockLogOdds(const Ensemble& ensemble, Inputs inputs) {
  std::vector<double> sums(inputs.rows(), ensemble.intercept);
  for (const Tree& tree : ensemble.trees) {
    for (std::size_t row = 0; row < sums.size(); ++row) {
      const TreeNode* node = tree.data();
      while (!node->isLeaf()) node = &tree[node->childFor(inputs[row])];
      sums[row] += node->value;
    }
  }
  return sums;
}

std::vector<double> blockLogOdds(const Network& network, Inputs inputs) {
  std::vector<double> scaled;
  scaled.reserve(inputs.rows() * network.scalings.size());
  for (std::size_t row = 0; row < inputs.rows(); ++row) {
    for (const Scaling& scaling : network.scalings) scaled.push_back(scaling(inputs[row]));
  }
  return network.finish(network.layers.front().sums(scaled, inputs.rows()));
}

}  // namespace

std::vector<Scaling> scalingsOf(Inputs inputs) {
  std::vector<Scaling> scalings;
  const std::size_t rows = inputs.rows();
  std::vector<double> known;
  for (std::size_t input = 0; input < inputs.width; ++input) {
    known.clear();
    for (std::size_t row = 0; row < rows; ++row) {
      if (!std::isnan(inputs[row][input])) known.push_back(inputs[row][input]);
    }
    if (known.empty()) continue;
    if (const auto [low, high] = std::ranges::minmax(known); low < high) {
      // A yes/no input keeps its scale, or a rare category would all but escape the penalty.
      const bool isYesNo = std::ranges::all_of(known, [](double x) { return x == 0 || x == 1; });
      scalings.push_back({input, false, low, high, scoring::mean(known),
                          isYesNo ? 1 : std::sqrt(scoring::variance(known))});
    }
    if (known.size() < rows) scalings.push_back({input, true});
  }
  return scalings;
}

std::vector<double> Layer::sums(std::span<const double> inputs, std::size_t rows) const {
  const std::size_t units = biases.size();
  std::vector<double> result(rows * units);
  if (!weights.empty()) multiply(inputs, weights, weights.size() / units, result);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t unit = 0; unit < units; ++unit) result[row * units + unit] += biases[unit];
  }
  return result;
}

std::vector<double> Network::finish(std::vector<double> sums) const {
  const std::size_t rows = sums.size() / layers.front().biases.size();
  for (const Layer& layer : std::span(layers).subspan(1)) {
    std::vector<double> gates(sums.size());
    evaluateCurve(Link::logit, {.slope = 1}, sums, gates);
    for (std::size_t at = 0; at < sums.size(); ++at) sums[at] *= gates[at];
    sums = layer.sums(sums, rows);
  }
  return sums;
}

std::vector<double> logOddsOf(const Predictor& predictor, Inputs inputs) {
  std::vector<double> all;
  all.reserve(inputs.rows());
  for (std::size_t first = 0; first < inputs.rows(); first += kBlockRows) {
    const Inputs block = inputs.part({first, std::min(first + kBlockRows, inputs.rows())});
    const std::vector<double> own =
        std::visit([&](const auto& model) { return blockLogOdds(model, block); }, predictor);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

}  // namespace lavex::learn
