#include "tools/cli/client/replay.h"

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "api/files/text.h"
#include "api/guard/secrets.h"
#include "api/wire/requests.h"
#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "engine/scoring/summary.h"
#include "tools/cli/client/bot_turn.h"
#include "tools/modelling/polls/prior.h"
#include "tools/terminal/progress.h"

namespace lavex::client {
namespace {

// An account that nobody can sign in to afterwards. A name that is taken gains a number.
std::pair<std::string, Client> throwawayAccount(Connection server, const std::string& name) {
  constexpr int kNamesMax = 100;
  for (int attempt = 1;; ++attempt) {
    const std::string tried = attempt == 1 ? name : fmt::format("{} {}", name, attempt);
    try {
      const Reply account = Client::anonymous(server).post("/v1/accounts", [&](json::Writer& out) {
        out.field("name", tried);
        out.field("password", api::randomSeed());
      });
      server.key = account["apiKey"].text();
      return {tried, Client(server)};
    } catch (const Refusal& refusal) {
      if (refusal.code() != "nameTaken" || attempt == kNamesMax) throw;
    }
  }
}

// Scores one forecaster's belief on each day.
class ScoreCard {
 public:
  void add(const State& belief, const Outcome& outcome) {
    scoring::Forecasts forecasts;
    for (std::size_t s = 0; s < outcome.size(); ++s) {
      forecasts.addYesNo(belief.prices(s)[kYes], outcome[s]);
    }
    const scoring::Losses losses = scoring::lossesOf(forecasts);
    briers_.push_back(scoring::mean(losses.brier));
    independentLogScore_ = -scoring::mean(losses.log) * static_cast<double>(outcome.size());
    logScores_.push_back(belief.logScore(outcome));
  }

  ReplayScores report(const std::string& name) const {
    return {name,
            briers_.back(),
            logScores_.back(),
            independentLogScore_,
            scoring::mean(briers_),
            scoring::mean(logScores_)};
  }

 private:
  std::vector<double> briers_;
  std::vector<double> logScores_;
  double independentLogScore_ = 0;
};

class Replay {
 public:
  Replay(const ElectionFlags& election, const ReplayTerms& terms, const Connection& server)
      : election_(election),
        terms_(terms),
        opening_(election.evidenceOn(terms.firstDay)),
        outcome_(outcomeOf(opening_)),
        host_(throwawayAccount(server, "Replay host").second),
        market_(open()) {
    for (const auto& [name, model] : polls::Model::all()) {
      auto [account, api] = throwawayAccount(server, name + " bot");
      bots_.push_back({model, account, std::move(api)});
    }
  }

  ReplayReport run() {
    const int days = static_cast<int>(election_.election() - terms_.firstDay);
    terminal::ProgressBar progress("Replaying");
    for (int day = 0; day < days; ++day) {
      progress.show(static_cast<double>(day) / days);
      trade(day, days - day);
    }
    ReplayReport report{market_.id, days, settle(), {marketCard_.report("market")}};
    for (Bot& bot : bots_) {
      const Reply position = bot.api.get(market_.path() + "/position");
      ReplayScores& scores = report.forecasters.emplace_back(bot.card.report(bot.model->name));
      scores.account = bot.account;
      scores.bets = position["betCount"].integer();
      if (report.settled) scores.profit = position["profit"].number();
    }
    return report;
  }

 private:
  struct Bot {
    const polls::Model* model;
    std::string account;
    Client api;
    ScoreCard card;
  };

  Outcome outcomeOf(const polls::Evidence& evidence) const {
    Outcome outcome;
    for (const polls::State& state : evidence.states) {
      const std::optional<bool> won = election_.outcomeIn(state.name);
      if (!won || state.results.empty()) {
        refuseField("--history", fmt::format("must have this election and an earlier one for {}",
                                             files::inQuotes(state.name)));
      }
      outcome.push_back(*won ? kYes : kNo);
    }
    if (outcome.size() < 3) refuseField("--history", "must have three states or more");
    return outcome;
  }

  // Opens at the forecast from earlier elections alone, with a third of the host's credits.
  ShownMarket open() {
    constexpr double kOpeningProbabilityMin = 0.02;
    const polls::Prior prior(opening_);
    CreateMarket opening{
        .text =
            {.title = terms_.title,
             .description = fmt::format(
                 "A replay. Bots traded once for each day from {}, on the polls known by then.",
                 ElectionFlags::dateText(terms_.firstDay)),
             .latents = {{.name = "The national swing", .low = "Against", .high = "In favour"}}},
        .subsidy = Money::roundedDown(host_.get("/v1/me")["balance"].number() / 3)};
    for (const polls::State& state : opening_.states) {
      const polls::Outlook outlook = *prior.of(state);
      opening.indicators.push_back(
          {.terms = {.title = election_.titleFor(state.name)},
           .forecast = {outlook.probability(kOpeningProbabilityMin), {outlook.loading()}}});
    }
    return ShownMarket(
        host_.post("/v1/markets", [&](json::Writer& out) { api::writeNewMarket(out, opening); }));
  }

  void trade(int day, int daysLeft) {
    const polls::Evidence evidence = election_.evidenceOn(terms_.firstDay + day);
    const BotTurn turn{{terms_.kelly}, 1.0 / daysLeft};
    // The order rotates, so that no bot always trades last.
    for (std::size_t place = 0; place < bots_.size(); ++place) {
      Bot& bot = bots_[(day + place) % bots_.size()];
      StateMove belief;
      ModelTerms model;
      for (const polls::Outlook& outlook : bot.model->forecast(evidence)) {
        const Forecast forecast{outlook.probability(bot.model->probabilityMin),
                                {outlook.loading()}};
        belief.indicators.push_back({belief.indicators.size(), forecast});
        model.indicators.push_back({{}, forecast});
      }
      bot.card.add(*openState(model), outcome_);
      turn.play(bot.api, market_, {belief});
    }
    marketCard_.add(*fetchSubject(host_, market_.id).state, outcome_);
  }

  // False if the server's grace period outlasts the wait.
  bool settle() {
    using namespace std::chrono;
    constexpr auto kWaitMax = seconds(90);
    host_.post(market_.path() + "/close", [](json::Writer&) {});
    milliseconds grace{};
    for (std::size_t s = 0; s < outcome_.size(); ++s) {
      using Kind = Resolution::Kind;
      const Reply question = resolveQuestion(host_, market_.questions[s],
                                             {outcome_[s] == kYes ? Kind::yes : Kind::no});
      grace = milliseconds(question["finalAt"].integer() - question["resolvedAt"].integer());
    }
    const auto deadline = steady_clock::now() + kWaitMax;
    while (grace < kWaitMax && steady_clock::now() < deadline) {
      if (host_.get(market_.path())["status"].text() == "settled") return true;
      std::this_thread::sleep_for(milliseconds(200));
    }
    return false;
  }

  const ElectionFlags& election_;
  const ReplayTerms& terms_;
  polls::Evidence opening_;
  // For scores and for the resolution. No model sees it.
  Outcome outcome_;
  Client host_;
  std::vector<Bot> bots_;
  ShownMarket market_;
  ScoreCard marketCard_;
};

}  // namespace

ReplayReport replayElection(const ElectionFlags& election, const ReplayTerms& terms,
                            const Connection& server) {
  api::initializeSecrets();
  return Replay(election, terms, server).run();
}

}  // namespace lavex::client
