#include "api/service/submission.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/exchange/rules.h"
#include "engine/exchange/tournaments.h"

namespace lavex {
namespace {

Answers answersOf(Queries& queries, const IndicatorDraft& draft) {
  return (draft.question == 0 ? draft.terms : queries.question(draft.question).terms).answers;
}

// Reads what a command's price depends on, then prices it with no transaction open.
struct Pricer {
  Database& database;
  Id actor;
  const Market* market;

  Price operator()(const PlaceBet& bet) const {
    Price price = priceBet(*market, bet);
    if (!price.isForPoints || price.isOnlyShares) return price;
    Holding holding;
    std::optional<Position> position;
    database.read([&](Queries& queries) {
      holding = queries.holding(market->id, actor).value_or(Holding());
      // A holding that is ahead of `market` makes this price stale anyway.
      if (holding.lastTrade <= market->lastEvent && netsBet(*market, holding, price.worstLoss)) {
        position = queries.positionToSell(*market, holding, 1);
      }
    });
    return position ? nettedWith(holding, std::move(*position), std::move(price)) : price;
  }

  Price operator()(const Sell& sale) const {
    requireUnsettled(*market);
    Holding holding;
    Position position;
    MarketPtr newer;
    bool keepsMoves = false;
    database.read([&](Queries& queries) {
      holding = queries.holding(market->id, actor).value_or(Holding());
      if (holding.trades == 0) {
        throw Refusal(Fault::conflict, "noPosition", "you have no position in this market");
      }
      // A dry run does not wait in the market's queue, so the seller may have traded since.
      if (holding.lastTrade > market->lastEvent) newer = queries.market(market->id);
      position = sale.indicator
                     ? Position{.shares = holding.shares}
                     : queries.positionToSell(newer ? *newer : *market, holding, sale.fraction);
      if (!sale.indicator) return;
      for (const Event& event : queries.newestLegs(holding, 1)) {
        keepsMoves = !event.as<Traded>()->isSale() || event.as<Traded>()->reach < 1;
      }
    });
    Price price = priceSale(newer ? *newer : *market, holding, position, sale);
    if (keepsMoves) price.movesLeft = 1;
    return price;
  }

  Price operator()(const CreateMarket& opening) const {
    std::vector<Answers> answers;
    database.read([&](Queries& queries) {
      queries.restrictToActor(actor);
      for (const IndicatorDraft& draft : opening.indicators)
        answers.push_back(answersOf(queries, draft));
    });
    return priceOpening(opening, answers);
  }

  Price operator()(const AddIndicator& addition) const {
    IndicatorTerms terms;
    database.read([&](Queries& queries) {
      queries.restrictToActor(actor);
      const IndicatorDraft draft =
          addition.indicator ? *addition.indicator : queries.proposal(addition.proposal).indicator;
      terms = {answersOf(queries, draft), draft.forecast};
    });
    return priceIndicator(*market, terms);
  }

  Price operator()(const ProposeIndicator& proposal) const {
    MarketPtr latest;
    IndicatorTerms terms;
    database.read([&](Queries& queries) {
      queries.restrictToActor(actor);
      latest = queries.market(proposal.market);
      terms = {answersOf(queries, proposal.indicator), proposal.indicator.forecast};
    });
    checkProposal(*latest, actor, terms);
    return {};
  }

  Price operator()(const AddLiquidity& raise) const { return priceLiquidity(*market, raise); }

  template <typename Unpriced>
  Price operator()(const Unpriced& /*command*/) const {
    return {};
  }
};

Job pricingJob(const Request& request) {
  const auto* bet = std::get_if<PlaceBet>(&request.command);
  const auto* opening = std::get_if<CreateMarket>(&request.command);
  return {.pool = Pool::pricing,
          .kind = jobKind(request.actor, request.command.index(), pricedMarket(request.command),
                          bet == nullptr ? 0 : bet->move.index(), bet != nullptr && bet->budget,
                          opening == nullptr ? 0 : opening->indicators.size()),
          .demand = {request.requester == nullptr ? std::string() : request.requester->payer()},
          .requester = request.requester};
}

// The market that a command's receipt shows, or 0.
Id shownMarket(const Command& command, Id subject) {
  return std::visit(
      [&]<typename Kind>(const Kind& kind) -> Id {
        if constexpr (requires { kind.market; }) return kind.market;
        return std::is_same_v<Kind, CreateMarket> ? subject : 0;
      },
      command);
}

// All who are not signed in are actor 0, so the fingerprint keeps their keys apart.
std::string storedKey(const Request& request) {
  const Idempotency& idempotency = request.idempotency;
  return request.actor == 0 ? idempotency.key + idempotency.fingerprint : idempotency.key;
}

const Event* entryAmong(const std::vector<Event>& events) {
  const auto found = std::ranges::find_if(
      events, [](const Event& event) { return event.isEntry() && !event.is<HouseDeposited>(); });
  return found == events.end() ? nullptr : &*found;
}

// The market and the price as they were when `past` was first answered.
void restoreMarket(Queries& queries, const PastRequest& past, Receipt& receipt) {
  receipt.market = queries.market(past.market);
  const StatePtr state = queries.stateAt(past.market, past.version);
  Price& price = receipt.price;
  price = {.version = past.version,
           .before = state,
           .after = state,
           .liquidity = receipt.market->liquidity,
           .reach = 0,
           .shortfall = past.shortfall,
           .surcharge = past.surcharge,
           .holdingsLeft = past.holdingsLeft,
           .movesLeft = past.movesLeft,
           .isForPoints = receipt.market->listing->cap.has_value()};
  const Event* entry = entryAmong(receipt.events);
  if (entry == nullptr) return;
  price.cost = -entry->amount;
  if (entry->version == 0) return;
  price.version = past.version - 1;
  price.before = queries.stateAt(past.market, price.version);
  const auto* trade = entry->as<Traded>();
  if (trade == nullptr) return;
  price.cost += trade->completeSets;
  price.shares = trade->shares;
  price.shareCost = trade->shareCost;
  price.isOnlyShares = trade->isOnlyShares;
  price.liquidity = trade->liquidity;
  price.worstLoss = trade->worstLoss;
  price.reach = trade->reach;
  price.shortfall = trade->shortfall;

  auto listing = std::make_shared<Listing>(*receipt.market->listing);
  listing->indicators.resize(state->size());
  auto then = std::make_shared<Market>(*receipt.market);
  then->listing = std::move(listing);
  then->version = past.version;
  then->state = state;
  receipt.market = std::move(then);
}

Receipt pastReceipt(Database& database, const PastRequest& past) {
  Receipt receipt{.subject = past.subject, .repeated = true, .memo = past.memo};
  database.read([&](Queries& queries) {
    receipt.events = queries.eventsAfter(past.after, past.last - past.after);
    if (past.market != 0) restoreMarket(queries, past, receipt);
  });
  if (const Event* entry = entryAmong(receipt.events)) receipt.balance = entry->balance;
  return receipt;
}

void requireStillSignedIn(Books& books, const Request& request) {
  if (request.credential != 0 && books.credentials.at(request.credential).revoked) {
    throw Refusal(Fault::unauthenticated, "unauthenticated", "the key or session was just revoked");
  }
  if (request.passwordHash &&
      *request.passwordHash != books.accounts.at(request.actor).passwordHash) {
    throw Refusal(Fault::unauthenticated, "wrongPassword", "the password was just changed");
  }
}

}  // namespace

Submission::Submission(ServiceContext& context, Request request, Done<Receipt> done)
    : context_(&context),
      request_(std::move(request)),
      done_(std::move(done)),
      job_(pricingJob(request_)) {
  ++context.waiting;
}

void Submission::priceOn(const Market* market) {
  if (context_->refusesWaiting) throw shuttingDown();
  price_ = std::visit(Pricer{context_->database, request_.actor, market}, request_.command);
  price_.version = market == nullptr ? Version() : market->version;
  refusal_ = nullptr;
}

void Submission::refusePrice(std::exception_ptr refusal, Version pricedOn) {
  price_ = {.version = pricedOn};
  refusal_ = std::move(refusal);
}

Submission::Verdict Submission::execute(Store& store, const CommandContext& commandContext) {
  const CommandContext actors{commandContext.books, commandContext.rules, commandContext.now,
                              request_.actor};
  const Seq before = commandContext.books.lastSeq;
  result_ = {};
  past_.reset();
  try {
    if (!request_.idempotency.key.empty())
      past_ = store.recall(request_.actor, storedKey(request_), commandContext.now);
    if (past_ && past_->fingerprint == request_.idempotency.fingerprint) return Verdict::repeated;
    if (past_) {
      throw Refusal(Fault::conflict, "idempotencyConflict",
                    "this Idempotency-Key was used for another request in the last 24 hours");
    }
    if (context_->refusesWaiting) throw shuttingDown();
    requireStillSignedIn(commandContext.books, request_);
    if (!isCurrent(actors, request_.command, price_)) return Verdict::stale;
    result_.error = refusal_;
    if (!refusal_) result_.value = record(store, actors);
  } catch (const Refusal&) {
    ensure(commandContext.books.lastSeq == before, "a refusal changes nothing");
    result_.error = std::current_exception();
  }
  return result_.error ? Verdict::refused : Verdict::done;
}

Receipt Submission::record(Store& store, const CommandContext& commandContext) {
  Books& books = commandContext.books;
  const Seq before = books.lastSeq;
  Receipt receipt{.subject = lavex::execute(commandContext, request_.command, price_),
                  .price = price_};
  receipt.events.assign(books.journal.end() - (books.lastSeq - before), books.journal.end());
  if (const Event* entry = entryAmong(receipt.events)) receipt.balance = entry->balance;
  const Id market = shownMarket(request_.command, receipt.subject);
  if (market != 0) receipt.market = std::make_shared<const Market>(books.markets.at(market));

  const Idempotency& idempotency = request_.idempotency;
  if (!idempotency.key.empty()) {
    store.remember(request_.actor, storedKey(request_),
                   {idempotency.fingerprint, idempotency.memo, receipt.subject, before,
                    books.lastSeq, market, market == 0 ? 0 : receipt.market->version,
                    price_.surcharge, price_.shortfall, price_.holdingsLeft, price_.movesLeft},
                   commandContext.now);
  }
  return receipt;
}

void Submission::answer(const std::exception_ptr& error) {
  if (error) result_ = {.error = error};
  if (result_.error || !past_) {
    finish(std::move(result_));
    return;
  }
  context_->scheduler->post(Pool::reading, [self = std::move(*this)]() mutable {
    ServiceContext& context = *self.context_;
    self.finish(context.attempt([&] { return pastReceipt(context.database, *self.past_); }));
  });
}

void Submission::answerWithPrice(MarketPtr market) {
  const Id subject = market ? market->id : 0;
  finish({{.subject = subject, .market = std::move(market), .price = std::move(price_)}, refusal_});
}

void Submission::finish(Result<Receipt> result) {
  --context_->waiting;
  done_(std::move(result));
}

}  // namespace lavex
