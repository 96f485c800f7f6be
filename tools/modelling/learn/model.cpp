#include "tools/modelling/learn/model.h"

#include <numeric>

#include "engine/numeric/normal.h"
#include "engine/scoring/statistics.h"
#include "tools/modelling/learn/shap.h"

namespace lavex::learn {

Prediction predict(const Model& model, const Frame& frame) {
  std::vector<Trail> trails = model.trails;
  for (Trail& trail : trails) trail.extend(frame);
  Prediction prediction{computeFeatures(model.features, trails, frame)};
  std::vector<std::size_t> rows(frame.rows());
  std::iota(rows.begin(), rows.end(), 0);
  prediction.probabilities =
      model.calibration(logOddsOf(model.predictor, encode(prediction.columns, rows).view()));
  return prediction;
}

std::vector<Explanation> explain(const Model& model, const std::vector<FeatureColumn>& columns,
                                 std::span<const std::size_t> rows) {
  const InputMatrix inputs = encode(columns, rows);
  const double base = scoring::mean(logOddsOf(model.predictor, model.background.view()));
  const std::vector<double> raw = logOddsOf(model.predictor, inputs.view());
  const std::vector<double> forecasts = model.calibration(raw);
  std::vector<std::vector<double>> values = shapValues(
      model.predictor, inputs.view(), model.background.view(), featureOfEachInput(columns));
  std::vector<Explanation> explanations(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at)
    explanations[at] = {base, std::move(values[at]), logOdds(forecasts[at]) - raw[at]};
  return explanations;
}

}  // namespace lavex::learn
