#include "api/service/batch.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace lavex {
namespace {

using Verdict = Submission::Verdict;

// A batch ends at either limit, so that its first requests are not kept waiting.
constexpr std::size_t kBatchLengthMax = 256;
constexpr std::int64_t kBatchPricingMsMax = 1;

bool executeFills(const CommandContext& commandContext, const std::vector<Fill>& fills) {
  return std::ranges::all_of(fills, [&](const Fill& fill) {
    if (!isCurrent(commandContext, fill)) return false;
    execute(commandContext, fill);
    return true;
  });
}

bool isSale(const Request& request) { return std::holds_alternative<Sell>(request.command); }

bool isTrade(const Request& request) {
  return isSale(request) || std::holds_alternative<PlaceBet>(request.command);
}

}  // namespace

void PendingTraders::add(const PendingTraders& others) {
  accounts_.insert(accounts_.end(), others.accounts_.begin(), others.accounts_.end());
  hasFills_ = hasFills_ || others.hasFills_;
}

bool PendingTraders::holdUp(const Request& request, const Listing& listing) const {
  const bool readsPosition = isSale(request) || (isTrade(request) && listing.cap);
  return readsPosition && (hasFills_ || std::ranges::count(accounts_, request.actor) > 0);
}

bool Batch::priceDueFills(Market& market, Job& job) {
  if (!context_.jobs.attempt(job, pool_, [&] { firstFills_ = priceFills(market); })) return false;
  traders_.addOwnersOf(firstFills_);
  return true;
}

bool Batch::priceFrom(std::deque<Submission>& waiting, Market& market,
                      const PendingTraders& earlier, const ShortBalances& shortBalances) {
  const Time start = context_.scheduler->now();
  currency_ = market.listing->currency;
  priced_.reserve(std::min(waiting.size(), kBatchLengthMax));
  while (!waiting.empty() && priced_.size() < kBatchLengthMax) {
    const Request& next = waiting.front().request();
    if (earlier.holdUp(next, *market.listing) || traders_.holdUp(next, *market.listing)) break;
    if (!isEmpty() && context_.jobs.poolFor(waiting.front().job()) != pool_) break;

    const Version version = market.version;
    Priced& priced = priced_.emplace_back(Priced{std::move(waiting.front())});
    waiting.pop_front();
    if (!price(priced, market, shortBalances)) {
      waiting.push_front(std::move(priced.submission));
      priced_.pop_back();
      return false;
    }
    traders_.add(priced.submission.request().actor);
    traders_.addOwnersOf(priced.fills);
    // A trade that was dropped while its fills were priced has moved `market` all the same.
    const bool isMovedInVain = priced.effect == Effect::none && market.version != version;
    if (!isTrade(priced.submission.request()) || isMovedInVain) return false;
    if (context_.scheduler->now() - start >= kBatchPricingMsMax) break;
  }
  return true;
}

bool Batch::price(Priced& priced, Market& market, const ShortBalances& shortBalances) {
  Submission& submission = priced.submission;
  const Version version = market.version;
  const auto work = [&] {
    submission.priceOn(&market);
    if (isTrade(submission.request())) moveOn(market, priced, shortBalances);
  };
  try {
    return context_.jobs.attempt(submission.job(), pool_, std::cref(work));
  } catch (...) {
    submission.refusePrice(context_.reported(std::current_exception()), version);
    return true;
  }
}

void Batch::moveOn(Market& market, Priced& priced, const ShortBalances& shortBalances) {
  const Price& price = *priced.submission.price();
  if (!price.changesMarket()) return;
  const auto known = shortBalances.find(priced.submission.request().actor);
  if (known != shortBalances.end() && price.cost > known->second) {
    priced.effect = Effect::failsToPay;
    return;
  }
  lavex::moveOn(market, price);
  priced.fills = priceFills(market, price.before.get());
  priced.effect = Effect::movesMarket;
}

void Batch::skip() {
  for (Priced& priced : priced_) priced.verdict = Verdict::stale;
  lostFills_ = !firstFills_.empty();
}

bool Batch::execute(Store& store, const CommandContext& commandContext) {
  skip();
  lostFills_ = !executeFills(commandContext, firstFills_);
  if (lostFills_) return false;
  for (Priced& priced : priced_) {
    priced.verdict = priced.submission.execute(store, commandContext);
    if (priced.verdict == Verdict::stale) return false;
    if (priced.verdict == Verdict::done) {
      // No fills were priced for one that was expected to fail.
      lostFills_ =
          priced.effect == Effect::failsToPay || !executeFills(commandContext, priced.fills);
      if (lostFills_) return false;
    } else {
      if (priced.submission.price() != nullptr) {
        priced.balance = commandContext.balance(priced.submission.request().actor, currency_);
      }
      // The later requests were priced on this one's state. Their version numbers might still
      // match.
      if (priced.effect == Effect::movesMarket) return false;
    }
  }
  return true;
}

Batch::CarryOver Batch::answer(const std::exception_ptr& error) {
  CarryOver carryOver{.lostFills = !error && lostFills_};
  for (Priced& priced : priced_) {
    Submission& submission = priced.submission;
    if (!error && priced.verdict == Verdict::stale) {
      carryOver.stale.push_back(std::move(submission));
      continue;
    }
    const Id actor = submission.request().actor;
    if (priced.verdict == Verdict::done) carryOver.balances.emplace_back(actor, std::nullopt);
    if (priced.verdict == Verdict::refused && submission.price() != nullptr) {
      carryOver.balances.emplace_back(actor, priced.balance);
    }
    submission.answer(error);
  }
  return carryOver;
}

}  // namespace lavex
