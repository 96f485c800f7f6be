#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "api/service/context.h"
#include "engine/exchange/command_context.h"
#include "storage/store.h"

namespace lavex {

// One request on its way to an answer: priced if it needs that, carried out, then answered.
class Submission {
 public:
  Submission(ServiceContext& context, Request request, Done<Receipt> done);

  const Request& request() const { return request_; }
  // Null if it was refused in pricing.
  const Price* price() const { return refusal_ ? nullptr : &price_; }

  // `market` is the one that it is priced on, and null for a new one. A refusal is kept until
  // execute(), because it may be a repeat of a request that succeeded.
  void priceOn(const Market* market);

  enum class Verdict : std::uint8_t { done, repeated, refused, stale };
  // Within a transaction. If stale, it is to be priced again.
  Verdict execute(Store& store, const CommandContext& commandContext);

  // After the transaction, with its error if it failed.
  void answer(const std::exception_ptr& error);
  // As a dry run, straight after priceOn().
  void answerWithPrice(MarketPtr market);

 private:
  Receipt record(Store& store, const CommandContext& commandContext);
  void finish(Result<Receipt> result);

  ServiceContext* context_;
  Request request_;
  Done<Receipt> done_;
  Price price_;
  std::exception_ptr refusal_;
  double computeSeconds_ = 0;
  Result<Receipt> result_;
  std::optional<PastRequest> past_;
};

}  // namespace lavex
