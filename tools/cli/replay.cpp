#include "tools/cli/client/replay.h"

#include <fmt/core.h>
#include <unistd.h>

#include <system_error>

#include "engine/core/refusal.h"
#include "tools/cli/client/process.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct ReplayCommand {
  client::ElectionFlags election;
  client::ReplayTerms terms;
  std::string from;
  std::string database;
  bool browse = false;
  int port = 8080;
  client::Connection connection;

  Flags flags() {
    return connection.after(election.before(
        {{"--from", &from, "The first day of trading", true, "", "DATE"},
         {"--title", &terms.title, "The market's title"},
         {"--kelly", &terms.kelly, "The part of its credits that is each bot's bankroll"},
         {"--db", &database, "Run a server of its own on this database, in place of --server",
          false, "", "FILE_OR_URL"},
         {"--browse", &browse, "Go on serving that database afterwards"},
         {"--port", &port, "The port for --browse"}}));
  }

  void prepare() {
    constexpr double kReplayDaysMax = 1000;
    requireBetween("--kelly", terms.kelly, 1e-6, 1);
    requireBetween("--port", port, 1, 65535);
    if (browse && database.empty()) refuseField("--browse", "needs --db");
    election.load();
    terms.firstDay = election.dayOf(from, "--from");
    const double days = election.election() - terms.firstDay;
    if (days < 1 || days > kReplayDaysMax) {
      refuseField("--from",
                  fmt::format("must be 1 to {} days before the election", kReplayDaysMax));
    }
    if (terms.title.empty()) {
      terms.title = "The election of " + client::ElectionFlags::dateText(election.election());
    }
  }

  client::ReplayReport replay() {
    if (database.empty()) return client::replayElection(election, terms, connection);
    client::Process server({client::ownProgram(), "serve", "--db", database, "--port", "0",
                            "--grant", "10000", "--grace", "0", "--no-rate-limit", "--quiet"});
    const std::string greeting = server.readLine().value_or("");
    if (greeting.empty()) throw std::runtime_error("the server did not start");
    return client::replayElection(election, terms, {greeting.substr(greeting.rfind(' ') + 1)});
  }

  static void write(json::Writer& out, const client::ReplayReport& report) {
    out.field("marketId", report.marketId);
    out.field("days", report.days);
    out.field("settled", report.settled);
    out.key("forecasters").objects(report.forecasters, [&](const client::ReplayScores& row) {
      out.field("name", row.name);
      out.field("brier", row.brier);
      out.field("logScore", row.logScore);
      out.field("independentLogScore", row.independentLogScore);
      out.field("meanBrier", row.meanBrier);
      out.field("meanLogScore", row.meanLogScore);
      out.fieldIfAny("account", row.account);
      out.field("bets", row.bets);
      out.field("profit", row.profit);
    });
  }

  void print(const client::ReplayReport& report) const {
    terminal::Rows rows{{"", "Brier", "joint log score", "as independent", "mean Brier",
                         "mean log score", "bets", "profit"}};
    const auto cell = [](std::optional<double> value, int decimals) {
      return value ? fmt::format("{:.{}f}", *value, decimals) : "";
    };
    for (const client::ReplayScores& row : report.forecasters) {
      rows.push_back({row.name, cell(row.brier, 4), cell(row.logScore, 2),
                      cell(row.independentLogScore, 2), cell(row.meanBrier, 4),
                      cell(row.meanLogScore, 2), cell(row.bets, 0), cell(row.profit, 2)});
    }
    terminal::printTable(rows, "lrrrrrrr");
    fmt::print("\nThe first three scores are the eve's, and the means are over {}.\n",
               terminal::counted(report.days, "day"));
    if (!report.settled) fmt::print("The market settles when the server's grace period ends.\n");
    if (!database.empty() && !browse) fmt::print("After `lavex serve --db {}`:\n", database);
    fmt::print("See {}/markets/{} and the leaderboard.\n",
               database.empty() ? connection.server : fmt::format("http://127.0.0.1:{}", port),
               report.marketId);
  }

  void run() {
    prepare();
    const client::ReplayReport report = replay();
    const auto fields = [&](json::Writer& out) { write(out, report); };
    connection.json
        ? client::printJson({json::objectOf(fields), client::notesJson(election.notes())})
        : print(report);
    if (!browse) return;
    std::fflush(stdout);
    execl(client::ownProgram().c_str(), "lavex", "serve", "--db", database.c_str(), "--port",
          std::to_string(port).c_str(), "--quiet", nullptr);
    throw std::system_error(errno, std::generic_category(), "cannot start the server");
  }
};

const Subcommand<ReplayCommand> kReplay(
    "replay", "Replay an election on an exchange, with a bot per poll model");

}  // namespace
}  // namespace lavex::cli
