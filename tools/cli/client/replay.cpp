#include "tools/cli/client/replay.h"

#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>

#include "api/calc/tokens.h"
#include "api/files/text.h"
#include "api/guard/secrets.h"
#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "engine/scoring/summary.h"
#include "tools/cli/client/bot_turn.h"
#include "tools/modelling/polls/prior.h"
#include "tools/terminal/progress.h"

namespace lavex::client {
namespace {

using nlohmann::json;

// An account that nobody can sign in to afterwards. A name that is taken gains a number.
std::pair<std::string, Client> throwawayAccount(Connection server, const std::string& name) {
  constexpr int kNamesMax = 100;
  for (int attempt = 1;; ++attempt) {
    const std::string tried = attempt == 1 ? name : fmt::format("{} {}", name, attempt);
    try {
      server.key = Client::anonymous(server)
                       .post("/v1/accounts", {{"name", tried}, {"password", api::randomSeed()}})
                       .at("apiKey");
      return {tried, Client(server)};
    } catch (const Refusal& refusal) {
      if (refusal.code() != "nameTaken" || attempt == kNamesMax) throw;
    }
  }
}

// How one forecaster's daily beliefs fare.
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

  json report(const std::string& name) const {
    return {{"name", name},
            {"brier", briers_.back()},
            {"logScore", logScores_.back()},
            {"independentLogScore", independentLogScore_},
            {"meanBrier", scoring::mean(briers_)},
            {"meanLogScore", scoring::mean(logScores_)}};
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
        host_(throwawayAccount(server, "Replay host").second) {
    for (const auto& [name, model] : polls::Model::all()) {
      auto [account, api] = throwawayAccount(server, name + " bot");
      bots_.push_back({model, account, std::move(api)});
    }
  }

  json run() {
    open();
    const int days = static_cast<int>(election_.election() - terms_.firstDay);
    terminal::ProgressBar progress("Replaying");
    for (int day = 0; day < days; ++day) {
      progress.show(static_cast<double>(day) / days);
      trade(day, days - day);
    }
    const bool settled = settle();
    json forecasters = json::array({marketCard_.report("market")});
    for (Bot& bot : bots_) {
      const json position = bot.api.get(path() + "/position");
      forecasters.push_back(bot.card.report(bot.model->name));
      forecasters.back().update({{"account", bot.account}, {"bets", position.at("betCount")}});
      if (settled) forecasters.back()["profit"] = position.at("profit");
    }
    return {{"marketId", market_.at("id")},
            {"days", days},
            {"settled", settled},
            {"forecasters", forecasters}};
  }

 private:
  struct Bot {
    const polls::Model* model;
    std::string account;
    Client api;
    ScoreCard card;
  };

  std::string path() const { return marketPath(market_.value("id", "")); }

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

  // At what earlier elections alone say, with a third of the host's credits.
  void open() {
    constexpr double kOpeningProbabilityMin = 0.02;
    const polls::Prior prior(opening_);
    json indicators;
    for (const polls::State& state : opening_.states) {
      const polls::Outlook outlook = *prior.of(state);
      indicators.push_back({{"title", election_.titleFor(state.name)},
                            {"probability", outlook.probability(kOpeningProbabilityMin)},
                            {"loading", outlook.loading()}});
    }
    market_ = host_.post(
        "/v1/markets",
        {{"title", terms_.title},
         {"description",
          fmt::format(
              "A replay. Bots traded once for each day from {}, on the polls known by then.",
              ElectionFlags::dateText(terms_.firstDay))},
         {"latent",
          {{"name", "The national swing"}, {"lowLabel", "Against"}, {"highLabel", "In favour"}}},
         {"subsidy", Money::roundedDown(host_.get("/v1/me").value("balance", 0.0) / 3).credits()},
         {"indicators", indicators}});
  }

  void trade(int day, int daysLeft) {
    const polls::Evidence evidence = election_.evidenceOn(terms_.firstDay + day);
    const BotTurn turn{market_.at("id"), {terms_.kelly}, 1.0 / daysLeft};
    // They take turns to have the last word.
    for (std::size_t place = 0; place < bots_.size(); ++place) {
      Bot& bot = bots_[(day + place) % bots_.size()];
      json beliefs;
      ModelTerms model;
      for (const polls::Outlook& outlook : bot.model->forecast(evidence)) {
        const double probability = outlook.probability(bot.model->probabilityMin);
        beliefs.push_back({{"index", beliefs.size()},
                           {"probability", probability},
                           {"loading", outlook.loading()}});
        model.indicators.push_back({{}, {probability, {outlook.loading()}}});
      }
      bot.card.add(*openState(model), outcome_);
      turn.play(bot.api, {{"kind", "state"}, {"indicators", beliefs}});
    }
    // Once shares are out, the displayed prices and loadings no longer give the market's belief.
    lavex::json::Document records(host_.get(path() + "/position/records").dump());
    marketCard_.add(*api::readStateToken(records.root()["state"]).state, outcome_);
  }

  // False if the server's grace period outlasts the wait.
  bool settle() {
    using namespace std::chrono;
    constexpr auto kWaitMax = seconds(90);
    host_.post(path() + "/close", json::object());
    json question;
    for (std::size_t s = 0; s < outcome_.size(); ++s) {
      question = host_.post(
          fmt::format("/v1/questions/{}/resolve", market_["indicators"][s].value("questionId", "")),
          {{"outcome", outcome_[s] == kYes ? "YES" : "NO"}});
    }
    const milliseconds grace(question.value<std::int64_t>("finalAt", 0) -
                             question.value<std::int64_t>("resolvedAt", 0));
    const auto deadline = steady_clock::now() + kWaitMax;
    while (grace < kWaitMax && steady_clock::now() < deadline) {
      if (host_.get(path()).at("status") == "settled") return true;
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
  json market_;
  ScoreCard marketCard_;
};

}  // namespace

json replayElection(const ElectionFlags& election, const ReplayTerms& terms,
                    const Connection& server) {
  api::initializeSecrets();
  return Replay(election, terms, server).run();
}

}  // namespace lavex::client
