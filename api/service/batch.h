#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "api/service/submission.h"
#include "engine/exchange/orders.h"

namespace lavex {

// The balances of accounts that lately could not pay. A bet that will fail again is priced as
// leaving the market alone, so that it invalidates no batch.
using ShortBalances = std::map<Id, Money>;

// Whose trades are priced, and not yet durable.
class PendingTraders {
 public:
  void add(Id account) { accounts_.push_back(account); }
  void add(const PendingTraders& others);
  void addOwnersOf(const std::vector<Fill>& fills) { hasFills_ = hasFills_ || !fills.empty(); }
  // A sale or a bet for points reads its position from the database, so all its trader's trades
  // must be there.
  bool holdUp(const Request& request, const Listing& listing) const;

 private:
  std::vector<Id> accounts_;
  bool hasFills_ = false;
};

// Some of one market's requests, each priced on the state that the one before would leave, and
// committed together.
class Batch {
 public:
  // It is priced on a thread of `pool`.
  Batch(ServiceContext& context, Pool pool) : context_(context), pool_(pool) {}

  // These move `market` on, and return whether it is then just what the batch would leave, so that
  // more can be priced on it. What needs a slower pool is left unpriced.
  bool priceDueFills(Market& market, Job& job);
  bool priceFrom(std::deque<Submission>& waiting, Market& market, const PendingTraders& earlier,
                 const ShortBalances& shortBalances);

  bool isEmpty() const { return priced_.empty() && firstFills_.empty(); }
  const PendingTraders& traders() const { return traders_; }

  // Within a transaction. Returns whether all went as priced: if not, the rest is stale.
  bool execute(Store& store, const CommandContext& commandContext);
  // Marks all as stale, because the batch before did not go as priced.
  void skip();

  // What the market's queue must take over from an answered batch.
  struct CarryOver {
    std::vector<Submission> stale;
    // An account's balance if it could not pay, and none if it could.
    std::vector<std::pair<Id, std::optional<Money>>> balances;
    bool lostFills = false;
  };
  // After the transaction, with its error if it failed. Answers all that is not stale.
  CarryOver answer(const std::exception_ptr& error);

 private:
  // What a request was assumed to do when the later ones were priced.
  enum class Effect : std::uint8_t { none, movesMarket, failsToPay };

  struct Priced {
    Submission submission;
    // The fills of the orders that it triggers.
    std::vector<Fill> fills;
    Effect effect = Effect::none;
    Submission::Verdict verdict = Submission::Verdict::stale;
    Money balance;
  };

  // Prices a request and the fills that it triggers. Returns false if the time slice ran out.
  bool price(Priced& priced, Market& market, const ShortBalances& shortBalances);
  static void moveOn(Market& market, Priced& priced, const ShortBalances& shortBalances);

  ServiceContext& context_;
  Pool pool_;
  std::vector<Fill> firstFills_;
  std::vector<Priced> priced_;
  PendingTraders traders_;
  Id currency_ = kCredits;
  bool lostFills_ = false;
};

}  // namespace lavex
