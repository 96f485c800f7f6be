#include "engine/families/continuous/curve_solver.h"

#include <algorithm>

#include "engine/families/continuous/effective_curve.h"
#include "engine/families/continuous/estimates.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/normal.h"

namespace lavex::continuous {

Level levelOf(const Posterior& z, const TiltedResponse& question) {
  const Response& response = question.response;
  if (response.isBinned() && question.tilt == nullptr) return locationUnder(z, response);
  const std::vector<double> prices = pricesUnder(z, question);
  if (!response.isBinned()) return std::log((prices[kYes] + 1e-300) / (prices[kNo] + 1e-300));
  const auto [median, low, high] = quantilesOf(prices, response.cuts);
  return Location{median, std::max((high - low) / (2 * kRangeHalfWidth), kSpreadMin)};
}

Level levelOf(const Answers& answers, const Estimate& estimate) {
  if (answers.isYesNo()) return logOdds(probabilityOf(estimate));
  return locationOf(answers, estimate);
}

Residual residualOf(const Posterior& z, const TiltedResponse& question, const Level& target) {
  const auto& [curve, categories, link, cuts] = question.response;
  const Level now = levelOf(z, question);
  if (const Location* wanted = std::get_if<Location>(&target)) {
    const auto [median, spread] = std::get<Location>(now);
    return {(cuts.at(wanted->median) - cuts.at(median)) * curve.sharpness, spread / wanted->spread};
  }
  // The tilt adds to the log-odds whatever the belief is.
  const auto height = [&, link = link](const Level& level) {
    return heightAt(link, std::get<double>(level) - question.oddsShift());
  };
  return {(height(target) - height(now)) * noiseUnder(link, curve.slope * z.sd())};
}

Posterior certainOf(double z) { return Posterior({.nodes = {z}, .weights = {1}}); }

}  // namespace lavex::continuous
