#include <fmt/core.h>

#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/command.h"

namespace lavex::cli {
namespace {

struct MarketFund {
  std::string market;
  std::optional<double> subsidy;
  std::optional<double> liquidity;
  std::optional<double> maxDeposit;
  bool fromHouse = false;
  bool asksHouse = false;
  bool dryRun = false;
  client::Connection connection;

  Flags flags() {
    return connection.after(
        {{"MARKET", &market, "The market's id", true},
         {"--subsidy", &subsidy, "The credits to deposit"},
         {"--liquidity", &liquidity, "The liquidity to add, whatever deposit that takes"},
         {"--max-deposit", &maxDeposit, "Refuse if the deposit is more than this"},
         {"--from-house", &fromHouse, "For admins: the house pays; a liquidity of 100 by default"},
         {"--ask-house", &asksHouse, "For its creator: ask the admins for the house's liquidity"},
         {"--dry-run", &dryRun, "Only say what it would cost"}});
  }

  void run() const {
    client::Client api(connection);
    asksHouse ? ask(api) : fund(api);
  }

  void ask(client::Client& api) const {
    if (subsidy || liquidity || maxDeposit || fromHouse || dryRun) {
      throw std::runtime_error("give --ask-house by itself: an admin chooses the amount");
    }
    const client::Reply asked =
        api.call("POST", client::marketPath(market) + "/funding-request", "{}");
    if (connection.json) return client::printJson({asked.text()});
    fmt::print("The admins have been asked. You will be notified if one of them agrees.\n");
  }

  void fund(client::Client& api) const {
    if ((subsidy && liquidity) || (!subsidy && !liquidity && !fromHouse)) {
      throw std::runtime_error("give either --subsidy or --liquidity");
    }
    const client::Reply funded =
        api.post(client::marketPath(market) + "/liquidity", [&](json::Writer& out) {
          out.field("subsidy", subsidy);
          out.field("liquidity", liquidity);
          out.field("maxDeposit", maxDeposit);
          out.field("fromHouse", fromHouse);
          out.field("dryRun", dryRun);
        });
    if (connection.json) return client::printJson({funded.text()});
    if (!dryRun) return client::printMarket(client::ShownMarket(funded));
    const json::Value impact = funded["priceImpactAfter"];
    fmt::print("That takes a deposit of {} credits. After it, {}.\n",
               client::credits(funded["depositDue"].number()),
               client::impactText(
                   {impact["amount"].number(), impact["from"].number(), impact["to"].number()}));
  }
};

const Subcommand<MarketFund> kMarketFund("market fund", "Add liquidity to a market");

}  // namespace
}  // namespace lavex::cli
