#include <fmt/core.h>

#include "api/files/market_writer.h"
#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/election_flags.h"
#include "tools/cli/command.h"
#include "tools/modelling/polls/model.h"
#include "tools/terminal/layout.h"
#include "tools/terminal/progress.h"

namespace lavex::cli {
namespace {

struct PollsCommand {
  static constexpr double kDaysMax = 1500;

  struct Row {
    const polls::Model* model;
    std::string date;
    std::string state;
    polls::Outlook outlook;
    std::size_t polls;
    std::optional<bool> outcome;

    double probability() const { return outlook.probability(model->probabilityMin); }
  };

  client::ElectionFlags election;
  std::string model = "hierarchical";
  std::string asOf;
  std::string from;
  std::string output;
  bool json = false;

  Flags flags() {
    std::string names;
    for (const auto& [name, known] : polls::Model::all()) names += name + ", ";
    return election.before(
        {{"--as-of", &asOf, "Forecast on this day; by default that of the last poll", false, "",
          "DATE"},
         {"--from", &from, "Also forecast on every day from this one", false, "", "DATE"},
         {"--model", &model, names + "or all"},
         {"-o,--output,--out", &output,
          "Write a CSV file for bot, market create or score; - prints it", false, "", "FILE"},
         {"--json", &json, "Print JSON"}});
  }

  std::vector<const polls::Model*> models() const {
    if (model != "all") return {&polls::Model::named(model)};
    std::vector<const polls::Model*> all;
    for (const auto& [name, known] : polls::Model::all()) all.push_back(known);
    return all;
  }

  std::vector<Row> forecast(const std::vector<const polls::Model*>& chosen) const {
    const double last = asOf.empty() ? election.lastPollDay() : election.dayOf(asOf, "--as-of");
    const double days = from.empty() ? 1 : last - election.dayOf(from, "--from") + 1;
    if (days < 1 || days > kDaysMax) {
      refuseField("--from", fmt::format("must be at most {} days before {}, and not after it",
                                        kDaysMax, client::ElectionFlags::dateText(last)));
    }
    terminal::ProgressBar progress("Forecasting");
    std::vector<Row> rows;
    for (int done = 0; done < days; ++done) {
      progress.show(done / days);
      const polls::Evidence evidence = election.evidenceOn(last - days + 1 + done);
      const std::string date = client::ElectionFlags::dateText(evidence.today);
      for (const polls::Model* one : chosen) {
        const std::vector<polls::Outlook> outlooks = one->forecast(evidence);
        for (std::size_t s = 0; s < outlooks.size(); ++s) {
          const polls::State& state = evidence.states[s];
          rows.push_back({one, date, state.name, outlooks[s], state.polls.size(),
                          election.outcomeIn(state.name)});
        }
      }
    }
    return rows;
  }

  std::string csvOf(const std::vector<Row>& rows) const {
    const auto text = [](double value) { return fmt::format("{:.6f}", value); };
    files::TextRows table{{"title", "probability", "loading", "outcome", "state", "margin", "sd",
                           "polls", "model", "date"}};
    const bool hasWeights = election.weightOf(rows[0].state).has_value();
    if (hasWeights) table[0].emplace_back("weight");
    for (const Row& row : rows) {
      const char* outcome = row.outcome.value_or(false) ? "YES" : "NO";
      table.push_back({election.titleFor(row.state), text(row.probability()),
                       text(row.outlook.loading()), row.outcome ? outcome : "", row.state,
                       text(row.outlook.margin), text(row.outlook.sd()), std::to_string(row.polls),
                       row.model->name, row.date});
      if (hasWeights)
        table.back().push_back(std::to_string(election.weightOf(row.state).value_or(0)));
    }
    // Only one model's forecast for one day is a market.
    if (hasWeights && model != "all" && from.empty()) {
      table.insert(table.begin(),
                   {"#total", election.totalName(), std::to_string(election.majority())});
    }
    return files::csvOf(table);
  }

  std::string jsonOf(const std::vector<Row>& rows) const {
    return json::objectOf([&](json::Writer& out) {
      out.key("forecasts").objects(rows, [&](const Row& row) {
        out.field("title", election.titleFor(row.state));
        out.field("state", row.state);
        out.field("model", row.model->name);
        out.field("date", row.date);
        out.field("probability", row.probability());
        out.field("margin", row.outlook.margin);
        out.field("sd", row.outlook.sd());
        out.field("loading", row.outlook.loading());
        out.field("polls", row.polls);
        if (row.outcome) out.field("outcome", *row.outcome ? "YES" : "NO");
        out.field("weight", election.weightOf(row.state));
      });
      out.key("notes").array(election.notes());
    });
  }

  static void print(const std::vector<Row>& rows) {
    terminal::Rows table{{"state", "win", "margin", "sd", "loading", "polls", "model", "date"}};
    for (const Row& row : rows) {
      table.push_back({row.state, terminal::percent(row.probability()),
                       fmt::format("{:+.1f}", 100 * row.outlook.margin),
                       fmt::format("{:.1f}", 100 * row.outlook.sd()),
                       fmt::format("{:.2f}", row.outlook.loading()), std::to_string(row.polls),
                       row.model->name, row.date});
    }
    terminal::printTable(table, "lrrrrrll");
  }

  void run() {
    if (json && output == "-") refuseField("--json", "cannot be given with --output -");
    const std::vector<const polls::Model*> chosen = models();
    election.load();
    const std::vector<Row> rows = forecast(chosen);
    if (output == "-") return fmt::print("{}", csvOf(rows));
    if (!output.empty()) files::writeBytes(output, csvOf(rows));
    if (json) return client::printJson({jsonOf(rows)});
    if (output.empty()) return print(rows);
    fmt::print("Wrote {} to {}.\n", terminal::counted(rows.size(), "forecast"), output);
  }
};

const Subcommand<PollsCommand> kPolls("polls", "Forecast an election's states from its polls");

}  // namespace
}  // namespace lavex::cli
