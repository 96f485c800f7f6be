#include "tools/modelling/fit/lattice.h"

#include <array>
#include <cmath>
#include <numbers>

#include "engine/numeric/vector.h"

namespace lavex::fit {

Lattice::Lattice(std::vector<double> steps, bool shifted, std::size_t nodesMax)
    : axes(steps.size()) {
  // By the number of factors. At most about a millionth of the probability lies outside.
  constexpr std::array kRadii{7.0, 6.0, 5.5};
  constexpr std::array kUnitBallVolumes{2.0, std::numbers::pi, 4 * std::numbers::pi / 3};
  const double radius = kRadii.at(steps.size() - 1);
  double excess = kUnitBallVolumes.at(steps.size() - 1) / static_cast<double>(nodesMax);
  for (const double step : steps) excess *= radius / step;
  std::vector<std::size_t> sides;
  std::size_t boxNodes = 1;
  for (double& step : steps) {
    if (excess > 1) step *= std::pow(excess, 1 / static_cast<double>(steps.size()));
    sides.push_back(2 * static_cast<std::size_t>(std::ceil(radius / step)) + (shifted ? 0 : 1));
    boxNodes *= sides.back();
  }

  std::vector<double> node(steps.size());
  for (std::size_t index = 0; index < boxNodes; ++index) {
    double square = 0;
    for (std::size_t d = 0, digits = index; d < steps.size(); digits /= sides[d++]) {
      const auto place = static_cast<double>(digits % sides[d]);
      node[d] = steps[d] * (place - static_cast<double>(sides[d] - 1) / 2);
      square += node[d] * node[d];
    }
    if (square > radius * radius) continue;
    for (std::size_t d = 0; d < steps.size(); ++d) axes[d].push_back(node[d]);
    logWeights.push_back(-square / 2);
  }
  const double total = logSumExp(logWeights);
  for (double& weight : logWeights) weight -= total;
}

}  // namespace lavex::fit
