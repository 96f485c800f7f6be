#include <array>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/lavex.h"
#include "tests/engine/near.h"

namespace lavex::testing {
namespace {

using nlohmann::json;
constexpr double kVectorTolerance = 1e-8;
// At this liquidity a millionth of a credit is far below the tolerance.
constexpr double kVectorLiquidity = 1e4;

double perLiquidity(Money amount) { return amount.credits() / kVectorLiquidity; }

// Plays one story, with a new account for each trade but a sale.
class VectorStory {
 public:
  explicit VectorStory(const json& story) {
    ModelTerms terms;
    for (const json& pair : story["indicators"]) {
      terms.indicators.push_back({{}, {pair[0].get<double>(), {pair[1].get<double>()}}});
    }
    state_ = openState(terms);
    const Funding funding = fundingOf(*state_, kVectorLiquidity);
    CHECK_NEAR(perLiquidity(funding.deposit), story["deposit"], kVectorTolerance);
    maker_.backing = funding.backing;
  }

  void play(const json& step, std::size_t number) {
    const std::string kind = step["kind"];
    if (kind == "answer") {
      answers_[step["index"]] = step["outcome"];
      resolve(step["index"], Status::provisional);
    } else if (kind == "finalize") {
      resolve(step["index"], Status::final);
    } else if (kind == "sell") {
      sell(step, number);
    } else {
      bet(step, number);
    }
    checkDisplay(step["after"]);
  }

  // What the trade of this step alone comes to.
  double payoffOf(std::size_t number) const {
    const Made& made = made_.at(number);
    double total = payoff(made.position.trades, Settlement(*state_)) - made.shareCost.credits();
    for (const Shares& shares : made.shares) {
      total += sharePayout(shares, state_->roster()[shares.indicator]).credits();
    }
    return total / kVectorLiquidity;
  }

 private:
  struct Made {
    Position position;
    std::vector<Shares> shares;
    Money shareCost;
  };

  static Move moveIn(const json& step) {
    const std::string kind = step["kind"];
    if (kind == "latent") return LatentMove{step["mean"], step["sd"]};
    if (kind == "news") return NewsMove{step["index"], step["probability"].get<double>()};
    if (kind == "price") return PriceMove{step["index"], step["probability"].get<double>()};
    const Category side = step["yes"] ? kYes : kNo;
    return BuyMove{step["index"], side, side,
                   Money::roundedDown(step["amount"].get<double>() * kVectorLiquidity)};
  }

  void bet(const json& step, std::size_t number) {
    const Quote quote = quoteBet(state_, maker_, moveIn(step));
    CHECK_NEAR(perLiquidity(quote.stake), step["stake"], kVectorTolerance);
    Made& made = made_[number];
    made.position.add(state_, kVectorLiquidity, quote);
    if (quote.shares) {
      const double net = quote.shares->count(kYes) - quote.shares->count(kNo);
      CHECK_NEAR(net / kVectorLiquidity, step["shares"], kVectorTolerance);
      made.shares = {*quote.shares};
      made.shareCost = quote.stake;
    }
    state_ = quote.after;
    maker_ = maker_.charged(quote.charge);
  }

  void sell(const json& step, std::size_t number) {
    const Sale sale = quoteSale(made_.at(step["of"]).position, state_, maker_, 1);
    CHECK_NEAR(perLiquidity(sale.cash), step["cash"], kVectorTolerance);
    made_[number] = {{}, sale.shares, -sale.cash};
    state_ = sale.after;
    maker_ = maker_.charged(-sale.cash);
  }

  void resolve(std::size_t index, Status status) {
    const json& answer = answers_.at(index);
    if (answer.is_boolean()) {
      state_ = state_->withStatus(index, status, answer ? kYes : kNo);
      return;
    }
    const double yes = answer;
    state_ = state_->withStatus(index, status, settlementPriceOf(std::array{1 - yes, yes}));
  }

  void checkDisplay(const json& expected) const {
    const View view = state_->view(Detail::prices);
    CHECK_NEAR(view.latents[0].mean, expected["latent"][0], kVectorTolerance);
    CHECK_NEAR(view.latents[0].sd, expected["latent"][1], kVectorTolerance);
    for (std::size_t i = 0; i < view.indicators.size(); ++i) {
      CHECK_NEAR(std::get<double>(view.indicators[i].estimate), expected["prices"][i],
                 kVectorTolerance);
      CHECK_NEAR(view.indicators[i].loadings[0], expected["loadings"][i], kVectorTolerance);
    }
    CHECK_NEAR(maker_.room(*state_) / kVectorLiquidity, expected["room"], kVectorTolerance);
  }

  StatePtr state_;
  MarketMaker maker_{kVectorLiquidity};
  std::map<std::size_t, json> answers_;
  std::map<std::size_t, Made> made_;
};

}  // namespace

TEST_CASE("every figure of the share vectors is reproduced") {
  const json stories = json::parse(std::ifstream("tests/share-vectors.json"));
  REQUIRE(stories.size() == 2);
  for (const json& story : stories) {
    VectorStory played(story);
    const json& steps = story["steps"];
    for (std::size_t number = 0; number < steps.size(); ++number) {
      INFO(steps[number].dump());
      played.play(steps[number], number);
    }
    for (std::size_t number = 0; number < steps.size(); ++number) {
      if (!steps[number].contains("payoff")) continue;
      INFO(steps[number].dump());
      CHECK_NEAR(played.payoffOf(number), steps[number]["payoff"], kVectorTolerance);
    }
  }
}

}  // namespace lavex::testing
