#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "api/files/market_file.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/shown_market.h"
#include "tools/cli/client/table_flags.h"

namespace lavex::client {

// How to read a market file, or a file of forecasts whose columns the flags name.
struct MarketFileFlags {
  // A command's own flags, followed by these.
  cli::Flags after(cli::Flags own);

  files::TableOptions table;
  std::optional<double> clip;
};

// A market file that a command was given.
class MarketSource {
 public:
  // Prints its notes on standard error. Give `name` to start them with, where there are two files.
  MarketSource(const std::string& path, const MarketFileFlags& flags, const std::string& name = {});

  const std::vector<std::string>& notes() const { return file_.notes; }
  const CreateMarket& market() const { return file_.market; }
  // Fills in the questions and prices of the rows that name a Manifold market. In a market with
  // one latent, a row without a loading takes any that the server suggests.
  void fetchManifoldRows(Client& api, bool hasOneLatent);
  // Refuses a file with other scenarios or factors than the market's.
  void requireLatentOf(const ShownMarket& running) const;
  // The move that sets a running market to the file. Questions that are not open are left out.
  StateMove stateMoveFor(const ShownMarket& running) const;
  std::size_t line(std::size_t indicator) const { return file_.rows.at(indicator).line; }
  // The server's refusal, with the line number added if its field is like "indicators[2]".
  Refusal located(const Refusal& refusal) const;

 private:
  Refusal onLine(std::size_t indicator, const Refusal& refusal) const;

  std::filesystem::path folder_;
  files::MarketFile file_;
};

}  // namespace lavex::client
