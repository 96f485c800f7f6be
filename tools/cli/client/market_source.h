#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "api/files/market_file.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/flags.h"

namespace lavex::client {

// The flags that say how a table is written.
cli::Flags withTableFlags(cli::Flags own, files::TableOptions& options);

// A market file on its way to the server.
class MarketSource {
 public:
  // Notes the columns that it ignores on standard error.
  MarketSource(const std::string& path, const files::TableOptions& options);

  nlohmann::json market() const;
  // Its indicators, for a running market. Refuses other scenarios or factors than the market's.
  nlohmann::json indicatorsFor(const nlohmann::json& running) const;
  // The `state` move that sets a running market to it. Questions that are not open are left out.
  nlohmann::json stateMoveFor(const nlohmann::json& running) const;
  std::size_t line(std::size_t indicator) const { return file_.lines.at(indicator); }
  // The server's refusal, which speaks of "indicators[2]", with that indicator's line.
  Refusal located(const Refusal& refusal) const;

 private:
  files::MarketFile file_;
};

// The indicator with this question id or title, or else the only one whose title holds the text.
const nlohmann::json& findIndicator(const nlohmann::json& market, const std::string& question);

}  // namespace lavex::client
