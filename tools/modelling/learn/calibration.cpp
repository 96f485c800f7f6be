#include "tools/modelling/learn/calibration.h"

#include "engine/numeric/normal.h"
#include "tools/modelling/learn/parts.h"
#include "tools/modelling/learn/selection.h"

namespace lavex::learn {

Calibration Calibration::fit(CalibrationMethod method, std::span<const double> logOdds,
                             std::span<const float> outcomes) {
  Calibration result;
  const scoring::Forecasts forecasts = forecastsOf(result(logOdds), outcomes);
  result.method = method;
  if (method == CalibrationMethod::temperature)
    result.platt.slope = 1 / scoring::fitTemperature(forecasts, forecasts.size());
  if (method == CalibrationMethod::platt) result.platt = scoring::Platt::fit(forecasts.claims());
  if (method == CalibrationMethod::isotonic)
    result.isotonic = scoring::Isotonic::fit(forecasts.claims());
  return result;
}

std::vector<double> Calibration::operator()(std::span<const double> logOdds) const {
  std::vector<double> forecasts;
  forecasts.reserve(logOdds.size());
  for (const double own : logOdds) {
    const double raw = logistic(own);
    forecasts.push_back(method == CalibrationMethod::isotonic ? isotonic(raw) : platt(raw));
  }
  return forecasts;
}

CalibrationMethod chooseCalibration(const std::vector<double>& logOdds, const Examples& examples,
                                    RowRange part) {
  // A correction that is judged on fewer of either outcome can win by predicting that it never
  // comes.
  constexpr std::ptrdiff_t kOutcomesMin = 10;
  const std::vector<RowRange> halves = cutEvenly(examples.times, part, 2);
  const auto isTooSmall = [&](const RowRange& half) {
    const std::span<const float> outcomes = half.of(examples.outcomes);
    return std::min(std::ranges::count(outcomes, 0.0F), std::ranges::count(outcomes, 1.0F)) <
           kOutcomesMin;
  };
  if (halves.size() < 2 || std::ranges::any_of(halves, isTooSmall)) return CalibrationMethod::none;
  std::vector<scoring::Losses> losses;
  for (std::size_t method = 0; method < kCalibrationNames.size(); ++method) {
    const Calibration calibration =
        Calibration::fit(static_cast<CalibrationMethod>(method), halves[0].of(logOdds),
                         halves[0].of(examples.outcomes));
    losses.push_back(scoring::lossesOf(
        forecastsOf(calibration(halves[1].of(logOdds)), halves[1].of(examples.outcomes))));
  }
  return static_cast<CalibrationMethod>(simplestUnbeaten(losses));
}

}  // namespace lavex::learn
