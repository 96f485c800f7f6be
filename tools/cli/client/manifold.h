#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "tools/cli/client/client.h"

// Only the server calls Manifold.
namespace lavex::client {

// The new indicator that mirrors a Manifold market, or one of its answers. `market` is its URL,
// slug or id, or the path of its saved JSON.
nlohmann::json manifoldIndicator(const std::string& market, const std::string& answer, Client& api);

// Completes the indicators of a market file's rows that name a Manifold market.
void mirrorManifoldRows(nlohmann::json& indicators, Client& api);

}  // namespace lavex::client
