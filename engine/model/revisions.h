#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "engine/model/move.h"

namespace lavex {

// Calls `visit` with each revision's indicator and forecast, and places what it refuses within
// "indicators[2]". Refuses an indicator that appears twice.
void visitRevisions(std::span<const Revision> revisions,
                    const std::function<void(std::size_t, const Forecast&)>& visit);

}  // namespace lavex
