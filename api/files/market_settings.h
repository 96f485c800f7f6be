#pragma once

#include <optional>
#include <vector>

#include "api/files/table.h"
#include "engine/exchange/commands.h"

namespace lavex::files {

// The rows such as "#link,logit" above a market file's header. They are kept for every model
// family, because the columns help to decide which family the market has.
struct MarketSettings {
  // Its text and funding, without the latent.
  CreateMarket market;
  LatentLabels labels;
  ContinuousTerms continuous;
  ScenarioTerms scenarios;
  FactorTerms factors;
  std::vector<LatentLabels> factorLabels;
  // The name of a row that set `labels`, and of one that set `continuous`.
  std::optional<Cell> labelRow;
  std::optional<Cell> continuousRow;
};

MarketSettings readMarketSettings(const Table& table);

}  // namespace lavex::files
