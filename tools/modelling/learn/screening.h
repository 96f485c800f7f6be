#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/modelling/learn/features.h"
#include "tools/modelling/learn/tuning.h"

namespace lavex::learn {

struct DroppedFeature {
  std::string name;
  std::string reason;
};

// Drops the features that are constant in these rows, or equal to an earlier feature there.
std::vector<DroppedFeature> dropRedundant(std::vector<FeatureColumn>& columns,
                                          std::span<const std::size_t> rows);

// Drops the features that can be shuffled in the tuning part without effect on a logistic
// regression or boosted trees. All stay if the calibration part shows that they helped together.
// `rows` are those of the examples, whose inputs must encode the columns, and still do afterwards.
std::vector<DroppedFeature> dropUseless(std::vector<FeatureColumn>& columns, Examples& examples,
                                        std::span<const std::size_t> rows, const Parts& parts,
                                        const TuningOptions& options,
                                        const std::vector<std::string>& kept);

}  // namespace lavex::learn
