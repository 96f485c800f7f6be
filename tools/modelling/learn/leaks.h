#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tools/modelling/learn/frame.h"

namespace lavex::learn {

// Columns that together give the outcome away, so that they cannot have been known before it.
using Leak = std::vector<std::string>;

// Looks in the given rows for single columns, for two categories that are equal just when the
// outcome is yes or no, and for up to eight numbers with a linear combination that tells.
std::vector<Leak> findLeaks(std::vector<const Column*> columns, const std::vector<double>& outcomes,
                            std::span<const std::size_t> rows, std::uint64_t seed);

}  // namespace lavex::learn
