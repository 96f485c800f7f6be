#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "api/files/outcome_file.h"
#include "api/files/text.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"
#include "tools/terminal/progress.h"

namespace lavex::cli {
namespace {

struct MarketResolve {
  std::string path;
  std::string market;
  std::string question;
  std::string outcome;
  bool dryRun = false;
  files::TableOptions table;
  client::Connection connection;

  Flags flags() {
    return connection.after(client::withTableFlags(
        {{"FILE", &path, "A CSV file with the columns title (or questionId) and outcome"},
         {"MARKET,--market", &market, "By default, your one market that has the file's questions"},
         {"--question", &question,
          "In place of a file, one question: its id or a part of its title"},
         {"--outcome", &outcome,
          "That question's outcome: YES, NO, NA, 62%, a number, date or level"},
         {"--dry-run", &dryRun, "Only check the file, and list what would be resolved"}},
        table));
  }

  // Settled markets count only if there is no other, so that running it twice says "no change".
  static nlohmann::json ownMarketFor(const files::OutcomeFile& file, client::Client& api) {
    const std::string me = api.get("/v1/me").at("id");
    std::vector<nlohmann::json> found;
    for (const bool settled : {false, true}) {
      if (!found.empty()) break;
      for (const nlohmann::json& summary : api.all("/v1/markets?creatorId=" + me)) {
        if ((summary.at("status") == "settled") != settled) continue;
        nlohmann::json candidate = api.get(client::marketPath(summary.value("id", "")));
        if (file.fits(candidate)) found.push_back(std::move(candidate));
      }
    }
    if (found.size() == 1) return found[0];
    std::string ids;
    for (const nlohmann::json& candidate : found) ids.append(" ").append(candidate.at("id"));
    throw std::runtime_error(
        fmt::format("{} of your markets have all the file's questions; name one with --market{}",
                    found.size(), ids.empty() ? "" : ":" + ids));
  }

  void run() const {
    const bool isSingle = !(question + outcome).empty();
    // Without a file, the first word is the market.
    if (isSingle ? outcome.empty() || path.empty() == market.empty() : path.empty()) {
      throw std::runtime_error("give a FILE, or else a MARKET with --question and --outcome");
    }
    isSingle ? resolveOne(path + market) : resolveFile();
  }

  void resolveOne(const std::string& marketId) const {
    client::Client api(connection);
    const nlohmann::json target = api.get(client::marketPath(marketId));
    const nlohmann::json& indicator = client::findIndicator(target, question);
    const nlohmann::json& answers = indicator.at("answers");
    const nlohmann::json request = {
        {"outcome", files::readOutcome({outcome, 0, "--outcome"}, answers)}};
    const std::string id = indicator.at("questionId");
    if (!dryRun) api.post(fmt::format("/v1/questions/{}/resolve", id), request);
    if (connection.json) {
      return client::printJson({{"questionId", id}, {"outcome", request["outcome"]}});
    }
    fmt::print("{} to {}: {}\n", dryRun ? "Would resolve" : "Resolved",
               oneLine(client::outcomeText(request["outcome"], answers)),
               oneLine(indicator.value("title", "")));
  }

  void resolveFile() const {
    const files::OutcomeFile file(files::readBytes(path), table);
    client::Client api(connection);
    const nlohmann::json target =
        market.empty() ? ownMarketFor(file, api) : api.get(client::marketPath(market));
    // The whole file is checked before the first question is resolved.
    const nlohmann::json plan = file.resolutionsFor(target);
    if (!dryRun) send(plan.at("resolved"), api);
    if (connection.json) return client::printJson(plan);

    terminal::Rows rows;
    for (const nlohmann::json& row : plan.at("resolved")) {
      const auto& indicator = client::findIndicator(target, row.at("questionId"));
      rows.push_back(
          {client::outcomeText(row.at("outcome"), indicator.at("answers")), row.at("title")});
    }
    terminal::printTable(rows, "rl");
    fmt::print("{} {} in market {}. {} had that outcome already, and {} had none in the file.\n",
               dryRun ? "Would resolve" : "Resolved", terminal::counted(rows.size(), "question"),
               target.value("id", ""), plan.value("unchanged", 0), plan.value("blank", 0));
  }

  static void send(const nlohmann::json& rows, client::Client& api) {
    terminal::ProgressBar progress("Resolving");
    for (std::size_t done = 0; done < rows.size(); ++done) {
      const nlohmann::json& row = rows[done];
      try {
        api.post(fmt::format("/v1/questions/{}/resolve", row.value("questionId", "")),
                 {{"outcome", row.at("outcome")}});
      } catch (const Refusal& refusal) {
        throw std::runtime_error(fmt::format("line {}: {} ({} resolved before it)",
                                             row.value("line", 0), refusal.what(),
                                             terminal::counted(done, "question")));
      }
      progress.show(static_cast<double>(done) / static_cast<double>(rows.size()));
    }
  }
};

const Subcommand<MarketResolve> kMarketResolve("market resolve",
                                               "Resolve one question, or those of a CSV file");

}  // namespace
}  // namespace lavex::cli
