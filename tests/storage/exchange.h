#pragma once

#include <atomic>
#include <cmath>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#include "api/service/scheduler.h"
#include "api/service/service.h"
#include "engine/exchange/command_context.h"
#include "tools/bench/postgres.h"

namespace lavex::test {

inline constexpr std::int64_t kGraceMs = 60'000;
inline constexpr Resolution kYesAnswer{Resolution::Kind::yes};
inline constexpr Resolution kNoAnswer{Resolution::Kind::no};
inline constexpr Resolution kNotApplicable{Resolution::Kind::notApplicable};

inline Money credits(double amount) { return Money::fromCredits(amount, "amount"); }

// Whether they differ by no more than a few roundings to a millionth.
inline bool isAbout(Money amount, double exact) {
  return std::abs(amount.credits() - exact) < 1e-5;
}

// A new SQLite file's path.
std::string newFile();
// One server for the whole run.
bench::ScratchPostgres& postgres();
// Runs `test` on a new SQLite file, and on a new PostgreSQL database.
void onBothDatabases(const std::function<void(const std::string&)>& test);

// Real threads, on a clock that stands still until the test moves it.
class HeldClock final : public Scheduler {
 public:
  Time now() const override { return Time(time); }
  void post(Pool pool, Task task, Demand demand = {}) override;
  double sliceSeconds(Pool pool) const override {
    return interruptsJobs && pool != Pool::slowest ? 0 : Scheduler::sliceSeconds(pool);
  }
  void repeat(std::int64_t pauseMs, Task tick) override {
    threads_->repeat(pauseMs, std::move(tick));
  }
  void stop() override { threads_->stop(); }

  std::atomic<std::int64_t> time = 1'800'000'000'000;
  // Whether every job is too slow for all but the slowest pool.
  std::atomic<bool> interruptsJobs = false;
  // After this many slices of payout work, the rest are dropped.
  std::atomic<int> payingTasksLeft = 1'000'000;
  // Posted, and not yet ended.
  std::atomic<int> pricingTasks = 0;
  // Makes the pool's next task take until `isOver` is ready, as slow work would.
  void stallNext(Pool pool, std::shared_future<void> isOver);

 private:
  std::mutex mutex_;
  std::map<Pool, std::shared_future<void>> stalls_;
  std::shared_ptr<Scheduler> threads_ = threadScheduler();
};

// Questions "Q0", "Q1" and so on, at 50% with a loading of 0.6. A lone one has none.
CreateMarket plainMarket(std::size_t questions = 3, double liquidity = 10);
// These questions have no loading, so each is an ordinary market. Three more define the latent.
CreateMarket unlinkedMarket(std::size_t questions);

// One server, with shorthands that wait for their answers.
class Exchange {
 public:
  explicit Exchange(std::string location, Money grant = credits(1000));

  void restart();
  Service& service() { return *service_; }
  HeldClock& clock() { return *clock_; }
  // What the operator has been told.
  std::vector<std::string> warnings() const;

  Receipt call(Id actor, Command command, Idempotency idempotency = {});
  // The code of its refusal, or "none".
  std::string refusal(Id actor, Command command, Idempotency idempotency = {});
  Receipt preview(Id actor, Command command);

  Id signUp();
  std::vector<Id> signUp(std::size_t count);
  MarketPtr open(Id creator, const CreateMarket& market = plainMarket());
  Price bet(Id account, Id market, const Move& move);
  Price sell(Id account, Id market, double fraction = 1);
  // Resolves each unresolved question so, ends the grace period and waits for the settlement.
  void settle(Id market, const Resolution& resolution);
  void awaitSettlement(Id market);
  // Resolves it with no grace period.
  void finalize(Id question, const Resolution& resolution);
  // Commits what `post` posts while the server is down, as another program could have.
  void writeDirectly(Id actor, const std::function<void(const CommandContext&)>& post);

  void readInto(const std::function<void(Queries&)>& work);
  template <typename Work>
  auto read(const Work& work) {
    std::invoke_result_t<Work, Queries&> value;
    readInto([&](Queries& queries) { value = work(queries); });
    return value;
  }
  MarketPtr market(Id id);
  Money balance(Id account);
  Holding holding(Id market, Id account);
  void checkAudit() const;

 private:
  std::string location_;
  Money grant_;
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::shared_ptr<HeldClock> clock_;
  std::unique_ptr<Service> service_;
};

// Keeps a server's writer busy, so that all the requests sent meanwhile meet in one transaction.
class HeldWriter {
 public:
  explicit HeldWriter(Exchange& exchange);

  // Returns once it is with the writer, priced if it needs that.
  void send(Id actor, Command command);
  // Waits for the answers.
  std::vector<Result<Receipt>> release();

 private:
  Exchange& exchange_;
  std::promise<void> end_;
  std::vector<std::future<Result<Receipt>>> answers_;
};

// Does not wait for the answer.
std::future<Result<Receipt>> send(Exchange& server, Request request);
// Sends them all at once, to the servers in turn, and waits for every answer.
std::vector<Result<Receipt>> atOnce(const std::vector<Exchange*>& servers,
                                    std::vector<Request> requests);
std::string codeOf(const Result<Receipt>& result);
// Fails the test if it does not come true within a minute.
void eventually(const std::function<bool()>& condition);

double latentMean(const Market& market);
double priceOf(const Market& market, std::size_t indicator);
inline Id questionOf(const MarketPtr& market, std::size_t index) {
  return market->listing->indicators.at(index).question;
}

}  // namespace lavex::test
