#include <fmt/core.h>

#include "api/files/outcome_file.h"
#include "api/files/text.h"
#include "api/wire/ids.h"
#include "api/wire/terms.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/table_flags.h"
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
    return connection.after(client::withColumnFlags(
        {{"FILE", &path, "A CSV file with the columns title (or questionId) and outcome"},
         {"MARKET,--market", &market, "By default, your one market that has the file's questions"},
         {"--question", &question,
          "In place of a file, one question: its id or a part of its title"},
         {"--outcome", &outcome,
          "That question's outcome: YES, NO, NA, 62%, a choice, number, date or level"},
         {"--dry-run", &dryRun, "Only check the file, and list what would be resolved"}},
        table));
  }

  // Settled markets are searched last. They count so that a repeated command reports no change.
  static client::ShownMarket ownMarketFor(const files::OutcomeFile& file, client::Client& api) {
    const std::vector<client::Reply> own =
        api.all("/v1/markets?creatorId=" + api.get("/v1/me")["id"].text());
    std::vector<client::ShownMarket> found;
    for (const bool settled : {false, true}) {
      if (!found.empty()) break;
      for (const client::Reply& summary : own) {
        if ((summary["status"].text() == "settled") != settled) continue;
        client::ShownMarket candidate = client::fetchMarket(api, summary["id"].text());
        if (file.fits(candidate.questions)) found.push_back(std::move(candidate));
      }
    }
    if (found.size() == 1) return found[0];
    std::string ids;
    for (const client::ShownMarket& candidate : found) ids.append(" ").append(candidate.id);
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

  static void writeOutcome(json::Writer& out, const Question& resolved,
                           const Resolution& resolution) {
    out.field("questionId", api::idText(resolved.id));
    api::writeResolution(out.key("outcome"), resolution);
  }

  void resolveOne(const std::string& marketId) const {
    client::Client api(connection);
    const client::ShownMarket target = client::fetchMarket(api, marketId);
    const Question& chosen = target.questions[target.find(question)];
    const Resolution resolution = files::readOutcome({outcome, 0, "--outcome"}, chosen.terms);
    if (!dryRun) client::resolveQuestion(api, chosen, resolution);
    if (connection.json) {
      return client::printJson(
          {json::objectOf([&](json::Writer& out) { writeOutcome(out, chosen, resolution); })});
    }
    fmt::print("{} to {}: {}\n", dryRun ? "Would resolve" : "Resolved",
               oneLine(client::outcomeText(resolution, chosen.terms)), oneLine(chosen.terms.title));
  }

  void resolveFile() const {
    const files::OutcomeFile file(files::readBytes(path), table);
    client::printNotes(file.notes());
    client::Client api(connection);
    const client::ShownMarket target =
        market.empty() ? ownMarketFor(file, api) : client::fetchMarket(api, market);
    // The whole file is checked before the first question is resolved.
    const files::ResolutionPlan plan = file.planFor(target.questions);
    if (!dryRun) send(plan.rows, target, api);
    if (connection.json) {
      return client::printJson(
          {json::objectOf([&](json::Writer& out) { writePlan(out, plan, target); }),
           client::notesJson(file.notes())});
    }

    terminal::Rows rows;
    for (const files::ResolutionPlan::Row& row : plan.rows) {
      const QuestionTerms& terms = target.questions[row.indicator].terms;
      rows.push_back({client::outcomeText(row.resolution, terms), terms.title});
    }
    terminal::printTable(rows, "rl");
    fmt::print("{} {} in market {}. {} had that outcome already, and {} had none in the file.\n",
               dryRun ? "Would resolve" : "Resolved", terminal::counted(rows.size(), "question"),
               target.id, plan.unchanged, plan.blank);
  }

  static void writePlan(json::Writer& out, const files::ResolutionPlan& plan,
                        const client::ShownMarket& target) {
    out.field("marketId", target.id);
    out.key("resolved").objects(plan.rows, [&](const files::ResolutionPlan::Row& row) {
      out.field("line", row.line);
      out.field("title", target.questions[row.indicator].terms.title);
      writeOutcome(out, target.questions[row.indicator], row.resolution);
    });
    out.field("unchanged", plan.unchanged);
    out.field("blank", plan.blank);
  }

  static void send(const std::vector<files::ResolutionPlan::Row>& rows,
                   const client::ShownMarket& target, client::Client& api) {
    terminal::ProgressBar progress("Resolving");
    for (std::size_t done = 0; done < rows.size(); ++done) {
      const files::ResolutionPlan::Row& row = rows[done];
      try {
        client::resolveQuestion(api, target.questions[row.indicator], row.resolution);
      } catch (const Refusal& refusal) {
        throw std::runtime_error(fmt::format("line {}: {} ({} resolved before it)", row.line,
                                             refusal.what(), terminal::counted(done, "question")));
      }
      progress.show(static_cast<double>(done) / static_cast<double>(rows.size()));
    }
  }
};

const Subcommand<MarketResolve> kMarketResolve("market resolve",
                                               "Resolve one question, or those of a CSV file");

}  // namespace
}  // namespace lavex::cli
