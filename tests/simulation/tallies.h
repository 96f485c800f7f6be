#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace lavex::simulation {

// How often each notable thing happened, such as "sale" or "power cut".
using Tallies = std::map<std::string, std::int64_t>;

}  // namespace lavex::simulation
