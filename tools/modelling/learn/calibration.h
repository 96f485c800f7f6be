#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/scoring/recalibration.h"
#include "tools/modelling/learn/fitting.h"

namespace lavex::learn {

// The simplest comes first.
enum class CalibrationMethod : std::uint8_t { none, temperature, platt, isotonic };
inline constexpr std::array<std::string_view, 4> kCalibrationNames{"none", "temperature", "platt",
                                                                   "isotonic"};

// Turns a predictor's log-odds into forecasts.
struct Calibration {
  CalibrationMethod method = CalibrationMethod::none;
  // Temperature scaling is Platt's without an intercept.
  scoring::Platt platt;
  scoring::Isotonic isotonic;

  static Calibration fit(CalibrationMethod method, std::span<const double> logOdds,
                         std::span<const float> outcomes);
  std::vector<double> operator()(std::span<const double> logOdds) const;
};

// Fits each method to the earlier half of the part, and judges it on the later half.
CalibrationMethod chooseCalibration(const std::vector<double>& logOdds, const Examples& examples,
                                    RowRange part);

}  // namespace lavex::learn
