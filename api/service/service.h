#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "api/service/job.h"
#include "api/service/request.h"
#include "storage/queries.h"

namespace lavex {

using CallerPtr = std::shared_ptr<const Caller>;
// Durable events with consecutive numbers.
using EventBatch = std::shared_ptr<const std::vector<Event>>;

// The database has lost its newest events, and later ones will take their numbers.
struct Rewind {
  // The newest that this server had seen, and the last in the log now.
  Seq seen = 0;
  Seq last = 0;
};

struct ServiceOptions {
  // A SQLite file, or a postgres:// URL.
  std::string database;
  Rules rules;
  // For a tool that makes a few writes, perhaps beside a running server. It creates no database,
  // takes no SQLite file for itself, and leaves timers and payouts to the server.
  bool visitor = false;
  // Told of faults that no request hears of, such as a failed payout that will be tried again.
  std::function<void(const std::string&)> warn;
  // The threads and the clock. Null for real ones. With others, a rewind is not recovered from.
  std::shared_ptr<Scheduler> scheduler;
};

// Counts since the start, for metrics.
struct ServiceStats {
  Seq lastSeq = 0;
  std::int64_t commits = 0;
  std::int64_t failedCommits = 0;
  std::int64_t commitMicros = 0;
  std::int64_t repricings = 0;
  // Requests now waiting for their answer.
  std::int64_t waiting = 0;
};

// A running exchange. Every method is thread-safe, and only call(), write(), inTurn() and stop()
// block.
class Service {
 public:
  // Opens, creates or migrates the database and resumes unfinished payouts. Throws a message for
  // the operator if the database is newer, or if another process has the SQLite file open to write.
  explicit Service(ServiceOptions options);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  // Answers once the write is durable.
  void execute(Request request, Done<Receipt> done);
  // Waits for execute(), and throws its refusal. For tools and tests.
  Receipt call(Request request);
  // The dry run of PlaceBet, Sell, CreateMarket, AddIndicator or AddLiquidity: a receipt with
  // `price` and no events. It does not look at the balance. For a bet, priceBet() on market() is
  // the same with no change of thread.
  void preview(Request request, Done<Receipt> done);

  // A market's latest durable version: at once if it is in memory and the database is SQLite.
  void market(Id id, Done<MarketPtr> done);
  // Null unless it is in memory. What another server has just written takes a moment to show.
  MarketPtr cachedMarket(Id id) const;
  // Whose secret has this hash: at once if it is in memory. Null if nobody's.
  void authenticate(std::string digest, Done<CallerPtr> done);

  // Runs `work` on a reading thread. What it throws goes to `failed`.
  void read(std::function<void(Queries&)> work, std::function<void(std::exception_ptr)> failed);
  // Runs a job in its turn. `done` gets what the work threw, or why it was dropped, or null.
  void run(Job job, std::function<void()> work, std::function<void(std::exception_ptr)> done);
  // The same with the database at hand.
  void run(Job job, std::function<void(Queries&)> work,
           std::function<void(std::exception_ptr)> done);
  // Runs it on this thread if its kind has lately been brief. Returns whether it has ended.
  bool runIfBrief(Job& job, const std::function<void()>& work);

  // Waits until `work`, which changes only rows that are no part of the books, is durable.
  void write(std::function<void(sql::Connection&)> work);
  // Runs `work` on this thread, once no other server runs any for this subject.
  void inTurn(Id subject, const std::function<void()>& work);

  // `listener` gets every later event of every server, in order, one call at a time, after
  // market() shows it. It must be quick. Returns the number of the last event that it will not get.
  Seq subscribe(std::function<void(const EventBatch&)> listener);

  // `listener` is told of a rewind after the last event of the old log, and before any of the new.
  void onRewind(std::function<void(const Rewind&)> listener);

  // `done` gets null if the database has taken a write within about a second, and else a refusal.
  void checkHealth(std::function<void(const std::exception_ptr&)> done);

  Time now() const;
  const Rules& rules() const;
  ServiceStats stats() const;
  // From now on refuses every write that is not yet being committed, even if it is waiting, and
  // drops slow jobs.
  void refuseWrites();
  // Answers what is waiting, refuses what comes later, and ends its threads.
  void stop();

 private:
  struct Parts;

  std::shared_ptr<Parts> parts() const;
  void supervise(const std::stop_token& stop);
  // Drops every cache and all work in progress, by building the parts anew.
  void replaceParts(Parts& old);

  const ServiceOptions options_;
  mutable std::mutex partsMutex_;
  std::shared_ptr<Parts> parts_;
  // Held while the parts are replaced, so that no listener is left with the old ones.
  std::mutex listenersMutex_;
  std::vector<std::function<void(const EventBatch&)>> listeners_;
  std::vector<std::function<void(const Rewind&)>> rewindListeners_;
  std::jthread supervisor_;
};

}  // namespace lavex
