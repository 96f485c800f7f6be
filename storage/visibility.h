#pragma once

#include <cstddef>
#include <string>

#include "engine/exchange/viewer.h"

// Viewer::sees in SQL, so that a page is filled from what may be seen.
namespace lavex {

// A test of the column `circle`, given visibilitiesOf() as the parameter at `place`.
std::string isSeenSql(std::size_t place);
std::string visibilitiesOf(const Viewer& viewer);

}  // namespace lavex
