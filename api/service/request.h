#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/exchange/commands.h"
#include "engine/exchange/events.h"
#include "engine/exchange/pricing.h"

namespace lavex {

class Requester;

// Makes a write safe to send again. It is stored in the write's transaction, for 24 hours.
struct Idempotency {
  // The client's choice, unique per actor. Empty for none.
  std::string key;
  // A hash of the route and the body. The same key with another is "idempotencyConflict".
  std::string fingerprint;
  // Comes back in a repeat's receipt, for what the events do not hold.
  std::string memo;
};

struct Request {
  // The signed-in account, kOperator, or 0 for nobody.
  Id actor = 0;
  Command command;
  Idempotency idempotency;
  // What proved who the actor is: a key or session, and the hash that a typed password matched.
  // The write is refused if either has been revoked or replaced by the time it is made.
  Id credential = 0;
  std::optional<std::string> passwordHash;
  // Who pays for its pricing, if anyone. It must outlive the answer.
  Requester* requester = nullptr;
};

// What a command did.
struct Receipt {
  std::vector<Event> events;
  // The account, credential, question, market, proposal or order that it created or changed.
  Id subject = 0;
  // For a command on a market: that market just after it.
  MarketPtr market;
  // For bets, sales and deposits. A repeat has no `step`.
  Price price;
  // The wallet after it, if it made a ledger entry.
  std::optional<Money> balance;
  // Whether this answers a repeat of an earlier request, and that one's memo.
  bool repeated = false;
  std::string memo;
};

// A value, or why there is none: a Refusal, or any other exception for a fault of the server's.
template <typename Value>
struct Result {
  Value value{};
  std::exception_ptr error;

  const Value& get() const {
    if (error) std::rethrow_exception(error);
    return value;
  }
};

// Called once, on any thread, possibly before the call that took it returns. It must not block
// or throw.
template <typename Value>
using Done = std::function<void(Result<Value>)>;

}  // namespace lavex
