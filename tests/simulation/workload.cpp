#include "tests/simulation/workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace lavex::simulation {
namespace {

constexpr std::size_t kAccountsWanted = 5;
constexpr std::size_t kMarketsWanted = 3;
constexpr std::size_t kIndicatorsWanted = 5;
constexpr std::size_t kTournamentsWanted = 2;

}  // namespace

void Workload::notice(const Event& event) {
  books_.apply(event);
  books_.journal.clear();
  if (event.is<AccountOpened>()) accounts_.push_back(event.account);
  if (event.is<MarketOpened>()) markets_.push_back(event.market);
  if (event.is<MarketSettled>()) std::erase(markets_, event.market);
  if (event.is<TournamentOpened>()) tournaments_.push_back(event.createdId());
  if (event.is<TournamentEnded>()) std::erase(tournaments_, event.currency);
  if (event.is<IndicatorProposed>()) lastProposal_ = event.createdId();
}

Request Workload::next(Time now) {
  if (accounts_.size() < kAccountsWanted) {
    return {0, OpenAccount{
                   .name = fmt::format("trader {}", random_.below(20)),
                   .passwordHash = "hash",
                   .credentials = {{.digest = fmt::format("key {}", random_.below(1'000'000))}}}};
  }
  if (random_.chance(0.01))
    return {kOperator, GrantCredits{random_.oneOf(accounts_), amount(1, 300)}};
  if (plan_.tournamentShare > 0 &&
      (tournaments_.size() < kTournamentsWanted || random_.chance(0.1)))
    return organise(now);
  if (plan_.loneQuestionShare > 0 && random_.chance(plan_.loneQuestionShare)) {
    // Just ahead of the markets' questions, which then have to wait for these.
    return {random_.oneOf(accounts_),
            CreateQuestion{{.title = "Alone?", .closesAt = closeTime(now) - 1}}};
  }
  if (markets_.empty() || (markets_.size() < kMarketsWanted && random_.chance(0.1)))
    return openMarket(now);
  const Market& market = books_.markets.at(random_.oneOf(markets_));
  if (plan_.disputeShare > 0 && random_.chance(plan_.disputeShare)) return contest(market);
  if (random_.chance(market.phase == Phase::open ? 0.05 : 0.9)) return judge(market);
  if (random_.chance(0.07)) return upkeep(market, now);
  if (plan_.fundingShare > 0 && random_.chance(plan_.fundingShare)) return fund(market);
  const Id trader = random_.oneOf(accounts_);
  return {trader, trade(market, trader, now)};
}

Request Workload::nextForOldRelease(Time now) {
  if (accounts_.size() < kAccountsWanted) return next(now);
  const auto isOpen = [&](Id id) { return books_.markets.at(id).phase == Phase::open; };
  if (std::cmp_less(std::ranges::count_if(markets_, isOpen), kMarketsWanted) &&
      random_.chance(0.3)) {
    return openMarket(now);
  }
  if (markets_.empty() || !random_.chance(0.12)) return next(now);
  const Market& market = books_.markets.at(random_.oneOf(markets_));
  const Question& first = books_.questions.at(market.listing->indicators.front().question);
  if (market.state->size() == 1) return next(now);
  if (!random_.chance(0.3)) return judge(market);
  if (first.resolution) return {kOperator, FinalizeQuestion{first.id}};
  return {first.creator, ResolveQuestion{first.id}};
}

std::vector<Request> Workload::lastResolutions() {
  std::vector<Request> requests;
  for (const Id market : markets_) {
    for (const ListedIndicator& indicator : books_.markets.at(market).listing->indicators) {
      const Question& question = books_.questions.at(indicator.question);
      if (question.resolution) continue;
      requests.push_back(
          {question.creator,
           ResolveQuestion{question.id, randomResolution(random_, question.terms.answers)}});
    }
  }
  return requests;
}

Request Workload::openMarket(Time now) {
  CreateMarket market = randomMarket(random_, plan_.kind.value_or(random_.oneOf(kKinds)));
  for (IndicatorDraft& draft : market.indicators) dress(draft, now);
  if (tournaments_.empty() || !random_.chance(plan_.tournamentShare)) {
    return {random_.oneOf(accounts_), std::move(market)};
  }
  market.currency = random_.oneOf(tournaments_);
  return {books_.tournaments.at(market.currency).organiser, std::move(market)};
}

Request Workload::organise(Time now) {
  if (tournaments_.size() < kTournamentsWanted) {
    const bool forPoints = random_.chance(0.5);
    return {random_.oneOf(accounts_),
            OpenTournament{{"Cup", "", now + static_cast<std::int64_t>(random_.below(100)),
                            now + static_cast<std::int64_t>(random_.uniform(1000, 10'000))},
                           random_.chance(0.5),
                           forPoints,
                           forPoints ? amount(2, 50) : amount(20, 500),
                           "code"}};
  }
  const Tournament& tournament = books_.tournaments.at(random_.oneOf(tournaments_));
  if (random_.chance(0.01)) return {tournament.organiser, EndTournament{tournament.id}};
  if (random_.chance(0.03)) {
    return {tournament.organiser, RemoveMember{tournament.id, random_.oneOf(accounts_)}};
  }
  if (random_.chance(0.1) && !markets_.empty()) {
    return {random_.oneOf(accounts_), PostComment{random_.oneOf(markets_), "Well?"}};
  }
  return {random_.oneOf(accounts_), JoinTournament{tournament.id, "code"}};
}

Time Workload::closeTime(Time now) {
  constexpr std::int64_t kCrowdPauseMs = 600;
  if (plan_.loneQuestionShare > 0) return Time((now.value() / kCrowdPauseMs + 1) * kCrowdPauseMs);
  return now + static_cast<std::int64_t>(random_.uniform(1, 3000));
}

// Gives some drafts a close time, and makes some a question of another market.
void Workload::dress(IndicatorDraft& draft, Time now) {
  if (random_.chance(std::max(0.15, plan_.loneQuestionShare / 2)))
    draft.terms.closesAt = closeTime(now);
  if (markets_.empty() || !random_.chance(0.15)) return;
  const Listing& other = *books_.markets.at(random_.oneOf(markets_)).listing;
  const Question& question = books_.questions.at(random_.oneOf(other.indicators).question);
  if (question.terms.answers == draft.terms.answers) draft.question = question.id;
}

Sell Workload::sale(const Market& market, Id seller) {
  Sell sale{market.id, random_.oneOf(std::array{0.0, 0.5, 1.0, 1.0, random_.uniform(0, 1)}),
            random_.chance(0.5) ? Money() : -amount(1, 100)};
  const Holding* holding = books_.holdings.find({market.id, seller});
  if (holding != nullptr && !holding->shares.empty() && random_.chance(0.35)) {
    sale.indicator = random_.oneOf(holding->shares).shares.indicator;
  } else {
    sale.keepsShares = random_.chance(0.2);
  }
  return sale;
}

OrderTerms Workload::order(const Market& market, Time now) {
  OrderTerms terms{random_.oneOf(market.listing->indicators).question, random_.chance(0.5),
                   random_.uniform(0.2, 0.8), amount(0.01, 50),
                   now + static_cast<std::int64_t>(random_.uniform(1, 2000))};
  if (!market.orders.empty() && random_.chance(0.5)) {
    const OrderTerms& opposed = random_.oneOf(market.orders).terms;
    terms.question = opposed.question;
    terms.whenAbove = !opposed.whenAbove;
    terms.threshold = opposed.threshold + (random_.chance(0.3) ? 0 : random_.uniform(-0.15, 0.15));
    return terms;
  }
  const View view = market.state->view(Detail::latent);
  if (!view.latents.empty() && random_.chance(0.4)) {
    terms.question = 0;
    terms.threshold = view.latents.front().mean + view.latents.front().sd * random_.uniform(-1, 1);
  }
  return terms;
}

Command Workload::trade(const Market& market, Id trader, Time now) {
  const State& state = *market.state;
  if (hasProvisionalAnswer(state.roster()) && random_.chance(plan_.pushingShare)) {
    return PlaceBet{market.id, pushAgainstAnswers(random_, state, market.liquidity)};
  }
  const bool holds = books_.holdings.find({market.id, trader}) != nullptr;
  if (random_.chance(holds ? 0.25 : 0.03)) return sale(market, trader);
  if (random_.chance(market.orders.empty() ? 0.06 : 0.12))
    return PlaceOrder{market.id, order(market, now)};
  PlaceBet bet{market.id, randomMove(random_, state, market.liquidity)};
  if (random_.chance(0.2)) bet.budget = amount(0.001, 30);
  if (random_.chance(0.05)) bet.maxStake = amount(0.1, 30);
  if (random_.chance(0.05)) bet.expectedVersion = market.version;
  return bet;
}

Request Workload::upkeep(const Market& market, Time now) {
  const Id creator = market.listing->creator;
  if (!market.orders.empty() && random_.chance(0.2)) {
    const Order& order = random_.oneOf(market.orders);
    return {order.account, CancelOrder{order.id}};
  }
  if (random_.chance(0.06)) return {kOperator, CancelMarket{market.id}};
  if (random_.chance(0.15))
    return {creator, EditMarket{.market = market.id, .description = "Edited"}};
  // Two latents open with six questions.
  const std::size_t wanted = market.state->family() == Family::factors ? 7 : kIndicatorsWanted;
  if (market.state->size() >= wanted || random_.chance(0.4)) {
    return {creator, AddLiquidity{market.id, random_.logUniform(0.01, 10)}};
  }
  if (random_.chance(0.3))
    return {creator, AddIndicator{.market = market.id, .proposal = lastProposal_}};
  IndicatorDraft draft = randomIndicator(random_, *market.state);
  dress(draft, now);
  if (random_.chance(0.3)) return {random_.oneOf(accounts_), ProposeIndicator{market.id, draft}};
  return {creator, AddIndicator{market.id, draft}};
}

Request Workload::fund(const Market& market) {
  const Id admin = accounts_.front();
  if (!books_.accounts.at(admin).admin)
    return {kOperator, EditAccount{.account = admin, .admin = true}};
  if (random_.chance(0.1)) return {market.listing->creator, RequestFunding{market.id}};
  if (random_.chance(0.25)) {
    return {admin,
            AddLiquidity{
                .market = market.id, .liquidity = random_.logUniform(0.1, 30), .fromHouse = true}};
  }
  return {random_.oneOf(accounts_), AddLiquidity{.market = market.id, .subsidy = amount(0.5, 150)}};
}

Request Workload::judge(const Market& market) {
  const Question* chosen = nullptr;
  // A second draw favours the provisional answers, which have little time to be corrected.
  for (int draws = 0; draws < 2 && (!chosen || chosen->status != Status::provisional); ++draws) {
    chosen = &books_.questions.at(random_.oneOf(market.listing->indicators).question);
  }
  const Question& question = *chosen;
  const Id judge = question.wasCorrected && random_.chance(0.7) ? kOperator : question.creator;
  if (question.status == Status::open && random_.chance(0.3))
    return {question.creator, CloseQuestion{question.id}};
  if (question.status == Status::provisional) {
    if (random_.chance(0.2)) return {judge, WithdrawResolution{question.id}};
    if (random_.chance(0.35)) return {kOperator, FinalizeQuestion{question.id}};
  }
  return {judge, ResolveQuestion{question.id, randomResolution(random_, question.terms.answers)}};
}

Request Workload::contest(const Market& market) {
  const Id account = random_.oneOf(accounts_);
  for (const ListedIndicator& listed : market.listing->indicators) {
    const Question& question = books_.questions.at(listed.question);
    if (question.status != Status::provisional) continue;
    if (!question.isDisputed() || random_.chance(0.75)) {
      return {account, DisputeAnswer{question.id, "Wrong."}};
    }
    return {random_.oneOf(std::array{kOperator, question.creator, account}),
            UpholdAnswer{question.id}};
  }
  if (random_.chance(0.3)) return judge(market);
  return {account, Follow{.market = market.id, .stops = random_.chance(0.2)}};
}

Money Workload::amount(double low, double high) {
  return Money::roundedUp(random_.logUniform(low, high));
}

}  // namespace lavex::simulation
