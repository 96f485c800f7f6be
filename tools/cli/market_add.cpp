#include <fmt/core.h>

#include "api/wire/terms.h"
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
  client::MarketFileFlags reading;
  client::Connection connection;

  Flags flags() {
    return connection.after(
        reading.after({{"MARKET", &market, "The market's id", true},
                       {"FILE", &path, "A market file with the new questions"},
                       {"--manifold", &manifold,
                        "Instead, a Manifold market: its URL, slug, id or saved .json file"},
                       {"--answer", &answer, "Mirror one of its answers as a yes/no question"},
                       {"--loading", &loading,
                        "The Manifold question's loading; by default 0.5, or 0 for a choice"}}));
  }

  void run() const {
    if (path.empty() == manifold.empty() || (manifold.empty() && (loading || !answer.empty()))) {
      throw std::runtime_error("give a FILE, or else --manifold with its --answer and --loading");
    }
    client::Client api(connection);
    std::vector<std::string> notes;
    const client::Reply result = manifold.empty() ? addFile(api, notes) : addMirror(api);
    connection.json ? client::printJson({result.text(), client::notesJson(notes)})
                    : client::printMarket(client::ShownMarket(result));
  }

  client::Reply add(client::Client& api, const IndicatorDraft& indicator, bool dryRun) const {
    return api.post(client::marketPath(market) + "/indicators", [&](json::Writer& out) {
      api::writeIndicatorDraft(out, indicator);
      out.field("dryRun", dryRun);
    });
  }

  client::Reply addMirror(client::Client& api) const {
    IndicatorDraft indicator = client::manifoldIndicator(manifold, answer, api);
    if (client::fetchMarket(api, market).view.latents.size() != 1)
      indicator.forecast.loadings.clear();
    if (loading) indicator.forecast.loadings = {*loading};
    return add(api, indicator, false);
  }

  client::Reply addFile(client::Client& api, std::vector<std::string>& notes) const {
    client::MarketSource source(path, reading);
    notes = source.notes();
    const client::ShownMarket running = client::fetchMarket(api, market);
    source.requireLatentOf(running);
    source.fetchManifoldRows(api, running.view.latents.size() == 1);
    const std::vector<IndicatorDraft>& indicators = source.market().indicators;
    std::optional<client::Reply> result;
    // Each question is its own request, so all are tried before any is added.
    for (const bool dryRun : {true, false}) {
      for (std::size_t index = 0; index < indicators.size(); ++index) {
        try {
          result = add(api, indicators[index], dryRun);
        } catch (const Refusal& refusal) {
          throw std::runtime_error(fmt::format("line {}: {} ({} added)", source.line(index),
                                               refusal.what(),
                                               terminal::counted(dryRun ? 0 : index, "question")));
        }
      }
    }
    return result.value();
  }
};

const Subcommand<MarketAdd> kMarketAdd("market add", "Add questions to your running market");

}  // namespace
}  // namespace lavex::cli
