#pragma once

#include <cstddef>

#include "tools/modelling/fit/design.h"

namespace lavex::fit {

// The leading principal components of the standardized answers, where a search for factors starts.
struct Components {
  // Each item's correlation with each component.
  Rows correlations;
  // By pattern.
  Rows scores;
};

Components principalComponents(const Design& design, std::size_t count);

// Rotates independent factors so that each question loads on as few as it can (Kaiser's varimax).
// They end up strongest first, each pointing the way that most of its loadings do.
void rotateToSimpleStructure(Rows& loadings);

}  // namespace lavex::fit
