#include "tools/bench/filled_exchange.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

#include "engine/core/refusal.h"

namespace lavex::bench {
namespace {

constexpr std::size_t kRegularsBetsPerMarket = 20;
constexpr const char* kFillTournament = R"({"title":"Cup","endsAt":4102444800000,"private":false})";

}  // namespace

FilledExchange::FilledExchange(const std::string& database, std::size_t pageSize)
    : exchange_(database, {"--no-rate-limit", "--guests", "--grace", "86400"}),
      pageSize_(pageSize) {
  bindings_["server"] = exchange_.url();
  bindings_["admin"] = exchange_.admin().post("/v1/me/keys", nlohmann::json::object()).at("apiKey");
  for (const char* role : {"creator", "regular", "visitor"}) signUp(role);
  const nlohmann::json cup = exchange_.clientWith(bindings_["creator"])
                                 .post("/v1/tournaments", nlohmann::json::parse(kFillTournament));
  bindings_["tournament"] = cup.at("id");
  bindings_["invitation"] = cup.at("invitation");
}

// Returns the id in the answer, if it has one.
std::string FilledExchange::post(const std::string& key, const std::string& path,
                                 const std::string& body) {
  return exchange_.clientWith(key).post(path, nlohmann::json::parse(body)).value("id", "");
}

void FilledExchange::signUp(const std::string& role) {
  const nlohmann::json account =
      exchange_.admin().post("/v1/accounts", {{"name", role}, {"password", "not a secret"}});
  bindings_[role + "Id"] = account.at("id");
  bindings_[role] = account.at("apiKey");
}

// One trade in four is a drag, and one in ten is followed by a sale.
void FilledExchange::trade(const std::string& key, const MixedMarket& market, std::size_t seed) {
  workload::Random random(seed);
  const std::size_t question = random.below(kMixedYesNoCount);
  post(key, market.path() + "/bets",
       random.chance(0.25) ? market.drag(random) : market.purchase(random, question));
  if (!random.chance(0.1)) return;
  try {
    post(key, market.path() + "/sell", R"({"fraction":0.5})");
  } catch (const Refusal& refusal) {
    if (refusal.code() != "cashTooLow") throw;
  }
}

void FilledExchange::growTo(std::size_t size) {
  const std::size_t added = (size - size_) * pageSize_;
  const std::size_t seed = size << 32;
  const std::vector<std::string> newcomers = exchange_.openAccounts(2 * added);
  crowd_.insert(crowd_.end(), newcomers.begin(), newcomers.end());

  std::vector<MixedMarket> opened(added + added / 5);
  for (std::size_t number = 0; number < opened.size(); ++number) {
    JsonClient creator = exchange_.clientWith(bindings_.at("creator"));
    opened[number] = openMixedMarket(creator, markets_.size() + number);
  }
  markets_.insert(markets_.end(), opened.begin(), opened.end());
  if (size_ == 0) addRegular();
  // One trade in five is in the popular market.
  inParallel(30 * added, [&](std::size_t number) {
    workload::Random random(seed + number);
    const MixedMarket& market =
        number % 5 == 0 ? markets_.front() : opened[random.below(opened.size())];
    trade(newcomers[random.below(newcomers.size())], market, 2 * seed + number);
  });
  addCommunity(newcomers);

  const auto ending = markets_.end() - static_cast<std::ptrdiff_t>(added / 5);
  inParallel(added / 5, [&](std::size_t number) { settle(ending[number]); });
  bindings_.try_emplace("settledMarket", ending->id);
  exchange_.awaitStatus(markets_.back().path(), "settled");
  markets_.erase(ending, markets_.end());
  size_ = size;
}

void FilledExchange::addRegular() {
  bindings_["market"] = markets_[0].id;
  bindings_["question"] = markets_[0].questions[0];
  bindings_["otherMarket"] = markets_[1].id;
  const std::string& regular = bindings_.at("regular");
  inParallel(pageSize_, [&](std::size_t number) {
    const MixedMarket& market = markets_[number];
    for (std::size_t bet = 0; bet < kRegularsBetsPerMarket; ++bet) {
      trade(regular, market, number * kRegularsBetsPerMarket + bet);
    }
    post(regular, market.path() + "/orders",
         fmt::format(R"({{"questionId":"{}","when":"below","threshold":0.02,"budget":5}})",
                     market.questions[0]));
  });
  bindings_["comment"] = post(regular, markets_[0].path() + "/comments", R"({"text":"Why?"})");
  post(regular, "/v1/memberships",
       fmt::format(R"({{"invitation":"{}"}})", bindings_["invitation"]));
  bindings_["tournamentMarket"] = post(bindings_["creator"], "/v1/markets",
                                       nlohmann::json{{"title", "Final"},
                                                      {"liquidity", 50},
                                                      {"tournamentId", bindings_["tournament"]},
                                                      {"indicators", evenIndicators(4)}}
                                           .dump());
}

// Half of the newcomers each do a bit of everything.
void FilledExchange::addCommunity(const std::vector<std::string>& newcomers) {
  const Bindings& known = bindings_;
  inParallel(newcomers.size() / 2, [&](std::size_t number) {
    const std::string& key = newcomers[number];
    const MixedMarket& market = markets_[number % markets_.size()];
    post(key, markets_[0].path() + "/comments",
         fmt::format(R"({{"text":"Because of the **report**.","parentId":"{}"}})",
                     known.at("comment")));
    post(key, market.path() + "/comments", R"({"text":"This looks too high to me."})");
    post(key, market.path() + "/orders",
         fmt::format(R"({{"questionId":"{}","when":"below","threshold":0.3,"budget":2}})",
                     market.questions[1]));
    post(key, "/v1/tournaments", kFillTournament);
    post(key, "/v1/memberships", fmt::format(R"({{"invitation":"{}"}})", known.at("invitation")));
    post(key, fmt::format("/v1/markets/{}/bets", known.at("tournamentMarket")),
         fmt::format(R"({{"move":{{"kind":"buy","index":{},"answer":"{}","amount":1}}}})",
                     number / 2 % 4, number % 2 == 0 ? "YES" : "NO"));
    const std::string question = post(key, "/v1/questions", R"({"title":"Rain?"})");
    post(known.at("admin"), "/v1/questions/" + question + "/resolve", R"({"outcome":"YES"})");
  });
}

void FilledExchange::settle(const MixedMarket& market) {
  for (std::size_t i = 0; i < market.questions.size(); ++i) {
    const std::string path = "/v1/questions/" + market.questions[i];
    const char* yesNo = i % 3 == 0 ? R"("NO")" : R"("YES")";
    post(bindings_.at("creator"), path + "/resolve",
         fmt::format(R"({{"outcome":{}}})", i < kMixedYesNoCount ? yesNo : "40"));
    post(bindings_.at("admin"), path + "/finalize");
  }
}

void FilledExchange::awaitValuations() {
  JsonClient regular = exchange_.clientWith(bindings_.at("regular"));
  const auto isValued = [](const nlohmann::json& held) { return held.contains("prospects"); };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(10);
  while (!std::ranges::all_of(regular.get("/v1/me/positions").at("items"), isValued) ||
         regular.get("/v1/leaderboard").at("rankedCount") < crowd_.size() * 9 / 10) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("the positions were not valued");
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
}

}  // namespace lavex::bench
