#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/client/client.h"
#include "tools/cli/client/election_flags.h"

namespace lavex::client {

struct ReplayTerms {
  std::string title;
  double firstDay = 0;
  double kelly = 0.5;
};

// How well the market, or one bot's model, forecast the election.
struct ReplayScores {
  std::string name;
  // On the eve of the election.
  double brier = 0;
  double logScore = 0;
  double independentLogScore = 0;
  // Over all the days.
  double meanBrier = 0;
  double meanLogScore = 0;
  // For a bot. Its profit is known once the market has settled.
  std::string account;
  std::optional<std::int64_t> bets;
  std::optional<double> profit;
};

struct ReplayReport {
  std::string marketId;
  int days = 0;
  bool settled = false;
  // The market comes first.
  std::vector<ReplayScores> forecasters;
};

// Opens a market on an election, lets a bot for each poll model trade it on every day up to the
// eve, and resolves it.
ReplayReport replayElection(const ElectionFlags& election, const ReplayTerms& terms,
                            const Connection& server);

}  // namespace lavex::client
