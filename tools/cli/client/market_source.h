#pragma once

#include <string>

#include "api/files/market_file.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/flags.h"
#include "tools/cli/client/shown_market.h"

namespace lavex::client {

// The flags that say how a table is written.
cli::Flags withTableFlags(cli::Flags own, files::TableOptions& options);

// A market file that a command was given.
class MarketSource {
 public:
  // Notes the columns that it ignores on standard error.
  MarketSource(const std::string& path, const files::TableOptions& options);

  const CreateMarket& market() const { return file_.market; }
  // Fills in the questions and prices of the rows that name a Manifold market.
  void fetchManifoldRows(Client& api);
  // Refuses a file with other scenarios or factors than the market's.
  void requireLatentOf(const ShownMarket& running) const;
  // The move that sets a running market to the file. Questions that are not open are left out.
  StateMove stateMoveFor(const ShownMarket& running) const;
  std::size_t line(std::size_t indicator) const { return file_.rows.at(indicator).line; }
  // The server's refusal, with the line number added if its field is like "indicators[2]".
  Refusal located(const Refusal& refusal) const;

 private:
  Refusal onLine(std::size_t indicator, const Refusal& refusal) const;

  files::MarketFile file_;
};

}  // namespace lavex::client
