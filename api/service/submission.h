#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "api/service/context.h"
#include "engine/exchange/command_context.h"
#include "storage/store.h"

namespace lavex {

// One request on its way to an answer: priced if it needs that, executed, then answered.
class Submission {
 public:
  Submission(ServiceContext& context, Request request, Done<Receipt> done);

  const Request& request() const { return request_; }
  // The job of pricing it.
  Job& job() { return job_; }
  const Job& job() const { return job_; }
  // Null if it was refused in pricing.
  const Price* price() const { return refusal_ ? nullptr : &price_; }

  // `market` is null for a command that is priced on none. Give what it throws to refusePrice().
  void priceOn(const Market* market);
  // The refusal is kept until execute(), because this may be a repeat of a request that succeeded.
  void refusePrice(std::exception_ptr refusal, Version pricedOn);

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
  Job job_;
  Price price_;
  std::exception_ptr refusal_;
  Result<Receipt> result_;
  std::optional<PastRequest> past_;
};

}  // namespace lavex
