#pragma once

#include <cstddef>
#include <vector>

#include "tools/modelling/learn/predictor.h"

namespace lavex::learn {

// For each row, the Shapley value of each feature in the predictor's log-odds. A coalition of
// features is worth the mean log-odds when the other features take the values of a background row.
// So a row's values add up to its log-odds less the background's mean.
//
// They are exact for trees and for logistic regression. For a network they are a mean over seeded
// orders of the features, two for each background row.
std::vector<std::vector<double>> shapValues(const Predictor& predictor, Inputs rows,
                                            Inputs background,
                                            const std::vector<std::size_t>& featureOfInput);

}  // namespace lavex::learn
