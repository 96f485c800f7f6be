#pragma once

#include <span>

#include "engine/families/continuous/grid.h"
#include "engine/numeric/rows.h"

// What one indicator adds to a cone, whatever its answer, without a table of all its rows. Time and
// memory follow how much its rows vary, and not the size of the grid.
namespace lavex::continuous {

// Whether addStepLimits() below is slightly looser for it than a table of its rows would be.
bool isSampled(const Response& response, double step);

// Adds `sign` times a lower and an upper limit on its rows' steps from node to node.
void addStepLimits(const Response& response, const Grid& grid, double sign, std::span<double> lo,
                   std::span<double> hi);

// Adds an upper limit on how far a row of `above` exceeds that of `below`, at each node.
void addRatioLimits(const Response& above, const Response& below, const Grid& grid,
                    std::span<double> sums);

}  // namespace lavex::continuous
