#pragma once

#include <string>

#include "engine/exchange/commands.h"
#include "tools/cli/client/client.h"

namespace lavex::client {

// A new indicator that mirrors a Manifold market, or one of its answers. `market` is its URL, slug
// or id, or the path of its saved JSON. The server calls Manifold; the command line never does.
IndicatorDraft manifoldIndicator(const std::string& market, const std::string& answer, Client& api);

}  // namespace lavex::client
