#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/manifold.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct MarketCreate {
  static constexpr double kSubsidyDefault = 100;

  std::string path;
  std::string title;
  std::string description;
  std::optional<double> liquidity;
  std::optional<double> subsidy;
  std::string link;
  std::optional<double> mean;
  std::optional<double> sd;
  bool dryRun = false;
  files::TableOptions table;
  client::Connection connection;

  Flags flags() {
    return connection.after(client::withTableFlags(
        {{"FILE", &path, "A CSV file with title, probability, and perhaps loading and weight",
          true},
         {"--title", &title, "By default the file's #title, or else its name"},
         {"--description", &description, "What the market is about"},
         {"--subsidy", &subsidy, "The credits to deposit; 100 by default"},
         {"--liquidity", &liquidity, "The liquidity to open with, whatever deposit that takes"},
         {.name = "--link",
          .target = &link,
          .help = "By default probit",
          .choices = {"probit", "logit"}},
         {"--mean", &mean, "The latent's opening mean; 0 by default"},
         {"--sd", &sd, "The latent's opening sd; 1 by default"},
         {"--dry-run", &dryRun, "Only say what it would cost"}},
        table));
  }

  // Flags override the file's settings.
  nlohmann::json request(nlohmann::json market) const {
    if (!title.empty()) market["title"] = title;
    if (!market.contains("title")) {
      market["title"] = path == "-" ? "Untitled" : std::filesystem::path(path).stem().string();
    }
    if (!description.empty()) market["description"] = description;
    if (liquidity || subsidy) {
      market.erase("liquidity");
      market.erase("subsidy");
    }
    if (liquidity) market["liquidity"] = *liquidity;
    if (subsidy) market["subsidy"] = *subsidy;
    if (!market.contains("liquidity")) market.emplace("subsidy", kSubsidyDefault);
    if (!link.empty()) market["latent"]["link"] = link;
    if (mean) market["latent"]["mean"] = *mean;
    if (sd) market["latent"]["sd"] = *sd;
    return market;
  }

  void run() const {
    const client::MarketSource source(path, table);
    client::Client api(connection);
    nlohmann::json market = request(source.market());
    try {
      client::mirrorManifoldRows(market["indicators"], api);
      if (dryRun && connection.json)
        return client::printJson(api.post("/v1/market-previews", market));
      if (connection.json) return client::printJson(api.post("/v1/markets", market));
      const nlohmann::json preview = api.post("/v1/market-previews", market);
      if (!dryRun) {
        const nlohmann::json created = api.post("/v1/markets", market);
        client::printMarket(created);
        fmt::print("\nOpened at {}/markets/{}\n", api.server(), created.value("id", ""));
      }
      fmt::print(
          "A liquidity of {} takes a deposit of {} credits, of which you can expect to lose "
          "{:.2f}.\n",
          terminal::figure(preview.at("liquidity")), client::credits(preview.at("deposit")),
          preview.value("expectedCost", 0.0));
    } catch (const Refusal& refusal) {
      throw source.located(refusal);
    }
  }
};

const Subcommand<MarketCreate> kMarketCreate("market create", "Open a market from a CSV file");

}  // namespace
}  // namespace lavex::cli
