#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/manifold.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct MarketAdd {
  std::string market;
  std::string path;
  std::string manifold;
  std::string answer;
  std::optional<double> loading;
  files::TableOptions table;
  client::Connection connection;

  Flags flags() {
    return connection.after(client::withTableFlags(
        {{"MARKET", &market, "The market's id", true},
         {"FILE", &path, "A market file with the new questions"},
         {"--manifold", &manifold,
          "Instead, a Manifold market: its URL, slug, id or saved .json file"},
         {"--answer", &answer, "The answer to mirror, of a multiple-choice Manifold market"},
         {"--loading", &loading, "The Manifold question's loading; 0.5 by default"}},
        table));
  }

  void run() const {
    if (path.empty() == manifold.empty() || (manifold.empty() && (loading || !answer.empty()))) {
      throw std::runtime_error("give a FILE, or else --manifold with its --answer and --loading");
    }
    client::Client api(connection);
    const nlohmann::json result = manifold.empty() ? addFile(api) : addMirror(api);
    connection.json ? client::printJson(result) : client::printMarket(result);
  }

  std::string route() const { return client::marketPath(market) + "/indicators"; }

  nlohmann::json addMirror(client::Client& api) const {
    nlohmann::json indicator = client::manifoldIndicator(manifold, answer, api);
    if (loading) indicator["loading"] = *loading;
    return api.post(route(), indicator);
  }

  nlohmann::json addFile(client::Client& api) const {
    const client::MarketSource source(path, table);
    nlohmann::json indicators = source.indicatorsFor(api.get(client::marketPath(market)));
    try {
      client::mirrorManifoldRows(indicators, api);
    } catch (const Refusal& refusal) {
      throw source.located(refusal);
    }
    nlohmann::json result;
    // Each question is its own request, so all are tried before any is added.
    for (const bool dryRun : {true, false}) {
      for (std::size_t index = 0; index < indicators.size(); ++index) {
        indicators[index]["dryRun"] = dryRun;
        try {
          result = api.post(route(), indicators[index]);
        } catch (const Refusal& refusal) {
          throw std::runtime_error(fmt::format("line {}: {} ({} added)", source.line(index),
                                               refusal.what(),
                                               terminal::counted(dryRun ? 0 : index, "question")));
        }
      }
    }
    return result;
  }
};

const Subcommand<MarketAdd> kMarketAdd("market add", "Add questions to your running market");

}  // namespace
}  // namespace lavex::cli
