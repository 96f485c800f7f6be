#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "api/service/writer.h"
#include "engine/exchange/payouts.h"

namespace lavex {

// Works out the payouts that are due, a slice at a time and at low priority, and has the writer
// commit them. All its progress that matters is in the database. Thread-safe.
class PayoutWorker {
 public:
  PayoutWorker(ServiceContext& context, Writer& writer) : context_(context), writer_(writer) {}

  // Pays until the market owes nothing more.
  void pay(Id market);
  // Takes up the rounds that have stood still since the last call: after a failure, or because
  // their server is gone. For one thread at a time.
  void resumeStalled();

 private:
  struct Round {
    Id market = 0;
    std::optional<Tally> tally;
  };
  using RoundPtr = std::shared_ptr<Round>;

  void schedule(const RoundPtr& round);
  void work(const RoundPtr& round);
  // Goes on with the round once this is durable.
  void write(const RoundPtr& round, std::function<void(const CommandContext&)> post);
  // Whether the tally is complete.
  bool advanceTally(Round& round, const Market& market) const;
  PayoutBatch nextBatch(const Round& round, const Market& market) const;
  void reportUncoveredLoss(const Holding& holding, Money loss) const;
  Payout earlyPayout(Id market, Id account) const;
  void finish(const RoundPtr& round);

  ServiceContext& context_;
  Writer& writer_;
  std::mutex mutex_;
  // The markets being paid, and whether each was asked for again meanwhile.
  std::map<Id, bool> paying_;
  // Each owing market's `finalVersion` and `paidThrough` at the last resumeStalled().
  std::map<Id, std::pair<Version, Id>> progress_;
};

}  // namespace lavex
