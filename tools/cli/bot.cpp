#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "api/files/text.h"
#include "api/wire/requests.h"
#include "tools/cli/client/bot_turn.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/client/move_flags.h"
#include "tools/cli/client/trial_file.h"
#include "tools/cli/command.h"
#include "tools/modelling/bot/blend.h"

namespace lavex::cli {
namespace {

class BotCommand {
 public:
  Flags flags() {
    Flags own{
        {"FILE", &path_, "The belief: a market file, as lavex fit and lavex polls write", true},
        {"MARKET,--market", &marketId_, "The market's id", true},
        {"--kelly", &turn_.sizing.kelly, "The part of your credits that is the bot's bankroll"},
        {"--budget", &budget_, "The most to stake on this bet", false, "", "CREDITS"},
        {"--dry-run", &turn_.dryRun, "Only say what it would bet"},
        {"--trial", &trialPath_, "Where to keep both beliefs' forecasts until they are scored",
         false, "", "FILE"},
        {"--challenger-share", &share_, "The challenger's part of the bankroll; 0 is in shadow"}};
    std::ranges::copy(
        challengerFile_.flagsWithColumns("A second belief, to compare with the first"),
        std::back_inserter(own));
    return connection_.after(reading_.after(own));
  }

  void run() {
    applyFlags();
    const client::MarketSource source(path_, reading_);
    notes_ = source.notes();
    client::Client api(connection_);
    const client::ShownMarket market = client::fetchMarket(api, marketId_);
    const bot::Opinion opinion = opinionIn(source, market);
    if (!trialPath_.empty()) {
      runTrial(api, market, opinion);
    } else if (opinion.stated.indicators.empty()) {
      files::refuseFile("none of the file's questions is open");
    } else {
      report_ = turn_.play(api, market, opinion);
    }
    connection_.json ? printJson(market) : print(market);
  }

 private:
  void applyFlags() {
    requireBetween("--kelly", turn_.sizing.kelly, 1e-6, 1);
    requireBetween("--challenger-share", share_, 0, 1);
    if (budget_) turn_.sizing.budget = Money::fromCredits(*budget_, "--budget");
    if (!challengerFile_.path().empty()) {
      if (trialPath_.empty()) refuseField("--challenger", "needs a file such as --trial trial.csv");
    } else if (!trialPath_.empty() || share_ > 0) {
      refuseField(share_ > 0 ? "--challenger-share" : "--trial", "needs --challenger");
    }
  }

  static bot::Opinion opinionIn(const client::MarketSource& source,
                                const client::ShownMarket& market) {
    const auto* factors = std::get_if<FactorTerms>(&source.market().latent);
    return {source.stateMoveFor(market),
            factors != nullptr ? factors->correlations : std::vector<double>()};
  }

  // Once the champion's questions have closed, it only brings the trial up to date.
  void runTrial(client::Client& api, const client::ShownMarket& market,
                const bot::Opinion& champion) {
    const StatePtr state = client::fetchSubject(api, market.id).state;
    const bool isOpen = !champion.stated.indicators.empty();
    bot::Opinion challenger;
    const std::string& path = challengerFile_.path();
    files::readNamed(path, [&] {
      const client::MarketSource source(
          path, {challengerFile_.optionsBeside(reading_.table), reading_.clip}, path);
      std::ranges::copy(source.notes(), std::back_inserter(notes_));
      challenger = opinionIn(source, market);
      if (isOpen && challenger.stated.indicators.empty()) {
        files::refuseFile("none of the file's questions is open");
      }
    });

    client::TrialFile trial(trialPath_, api);
    trial_ =
        trial.update(isOpen ? trial.entriesFor(market, state, champion, challenger) : bot::Trial(),
                     turn_.dryRun);
    client::printNotes(trial.notes());
    std::ranges::copy(trial.notes(), std::back_inserter(notes_));
    if (!isOpen) return;
    if (share_ == 0) {
      shadow_ =
          client::BotTurn{.sizing = turn_.sizing, .dryRun = true}.play(api, market, challenger);
    }
    report_ = turn_.play(api, market,
                         share_ == 0 ? champion : bot::blend(champion, challenger, share_, state));
  }

  static void writeDecision(json::Writer& out, const std::optional<bot::Decision>& decision,
                            const client::ShownMarket& market) {
    out.field("bet", decision.has_value());
    out.field("stake", decision ? decision->quote.stake : Money());
    if (!decision) return;
    out.key("move").object([&] { api::writeMove(out, decision->move, market.questions); });
    out.field("growth", decision->growth);
    out.field("expectedProfit", decision->expectedProfit);
  }

  void printJson(const client::ShownMarket& market) const {
    const std::string own = json::objectOf([&](json::Writer& out) {
      out.field("dryRun", turn_.dryRun);
      writeDecision(out, report_ ? report_->decision : std::nullopt, market);
      if (!report_) return;
      out.field("bankroll", report_->bankroll);
      out.field("allowance", report_->allowance);
      if (shadow_) out.key("shadow").object([&] { writeDecision(out, shadow_->decision, market); });
    });
    client::printJson({own, report_ && report_->bet ? report_->bet->text() : "{}",
                       trial_ ? client::trialJson(*trial_) : "{}", client::notesJson(notes_)});
  }

  static void printTurn(const client::BotReport& report, const client::ShownMarket& market,
                        bool dryRun) {
    if (!report.decision) {
      return fmt::print("No bet would make a bankroll of {} credits grow, staking at most {}.\n",
                        client::credits(report.bankroll), report.allowance.text());
    }
    const bot::Decision& decision = *report.decision;
    client::printBet(market, client::indicatorBoughtBy(decision.move), *report.bet, dryRun);
    fmt::print(
        "If the belief is right, it earns {:.2f} on average, and the log of a bankroll of {} "
        "grows by {:.3g}.\n",
        decision.expectedProfit, client::credits(report.bankroll), decision.growth);
  }

  void print(const client::ShownMarket& market) const {
    if (report_) {
      printTurn(*report_, market, turn_.dryRun);
    } else {
      fmt::print("None of the file's questions is open, so there is no bet.\n");
    }
    if (shadow_) {
      fmt::print("\nThe challenger is in shadow. In the champion's place:\n");
      printTurn(*shadow_, market, true);
    }
    if (trial_) fmt::print("\n{}\n", client::trialText(*trial_));
  }

  std::string path_;
  std::string marketId_;
  std::optional<double> budget_;
  client::BotTurn turn_;
  client::MarketFileFlags reading_;
  client::SideTable challengerFile_{"--challenger"};
  double share_ = 0;
  std::string trialPath_;
  client::Connection connection_;

  std::vector<std::string> notes_;
  std::optional<client::BotReport> report_;
  // What the challenger would have bet.
  std::optional<client::BotReport> shadow_;
  std::optional<bot::TrialResult> trial_;
};

const Subcommand<BotCommand> kBot("bot", "Trade a belief file against a market, by Kelly's rule");

}  // namespace
}  // namespace lavex::cli
