#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "tools/cli/client/client.h"
#include "tools/cli/client/election_flags.h"

namespace lavex::client {

struct ReplayTerms {
  std::string title;
  double firstDay = 0;
  double kelly = 0.5;
};

// Opens a market on an election, lets a bot for each poll model trade it on every day up to the
// eve, and resolves it. Gives {marketId, days, settled, forecasters}, whose first is the market.
nlohmann::json replayElection(const ElectionFlags& election, const ReplayTerms& terms,
                              const Connection& server);

}  // namespace lavex::client
