#include <doctest/doctest.h>

#include <deque>
#include <future>
#include <string>

#include "api/service/job_runner.h"
#include "engine/core/checkpoint.h"
#include "tests/storage/exchange.h"

// Whose work goes first, who pays for it, and when it is dropped.
namespace lavex::test {
namespace {

// The payers of all the tasks in `queue`, in the order in which one thread would run them.
std::string orderOf(FairQueue& queue) {
  std::string order;
  while (const auto entry = queue.start()) {
    order += entry->payer;
    queue.finish(entry->payer);
  }
  return order;
}

TEST_CASE("payers take turns, however many tasks each has waiting") {
  FairQueue queue(1);
  for (const char payer : std::string("aaaaabbc")) queue.push({}, {{payer}, 1});
  CHECK(orderOf(queue) == "abcabaaa");
}

TEST_CASE("payers get equal time, so cheap tasks pass costly ones") {
  FairQueue queue(1);
  for (int i = 0; i < 2; ++i) queue.push({}, {"a", 2.5});
  for (int i = 0; i < 6; ++i) queue.push({}, {"b", 0.9});
  CHECK(orderOf(queue) == "bbabbbab");
}

TEST_CASE("a payer who comes late has saved up no turns") {
  FairQueue queue(1);
  for (int i = 0; i < 6; ++i) queue.push({}, {"a", 1});
  for (int i = 0; i < 3; ++i) queue.finish(queue.start()->payer);
  for (int i = 0; i < 3; ++i) queue.push({}, {"b", 1});
  CHECK(orderOf(queue) == "ababab");
}

TEST_CASE("one payer runs only so many tasks at once") {
  FairQueue queue(2);
  for (int i = 0; i < 3; ++i) queue.push({}, {"a", 1});
  queue.push({}, {"b", 100});
  for (const char* payer : {"a", "a", "b"}) CHECK(queue.start()->payer == payer);
  CHECK(!queue.start());
  queue.finish("a");
  CHECK(queue.start()->payer == "a");
}

// Runs tasks when the test says so. Only the slowest pool lets a job pass a checkpoint.
struct SteppedScheduler final : Scheduler {
  Time now() const override { return 1; }
  void post(Pool pool, Task task, Demand /*demand*/) override {
    tasks.emplace_back(pool, std::move(task));
  }
  double sliceSeconds(Pool pool) const override {
    return pool == Pool::slowest || pool == Pool::fetching ? Scheduler::sliceSeconds(pool) : 0;
  }
  void repeat(std::int64_t /*pauseMs*/, Task /*tick*/) override {}
  void stop() override {}

  // Returns the pools of the tasks.
  std::vector<Pool> runAll() {
    std::vector<Pool> pools;
    for (; !tasks.empty(); tasks.pop_front()) {
      pools.push_back(tasks.front().first);
      tasks.front().second();
    }
    return pools;
  }

  std::deque<std::pair<Pool, Task>> tasks;
};

struct Customer final : Requester {
  const std::string& payer() const override { return name; }
  bool hasGone() const override { return isGone; }
  void charge(double seconds) override { spent += seconds; }
  double prepay(double seconds) override {
    if (spent + seconds > limit) throw Refusal(Fault::rateLimited, "rateLimited", "no time left");
    spent += seconds;
    return seconds;
  }

  std::string name = "customer";
  std::atomic<bool> isGone = false;
  double spent = 0;
  double limit = 1000;
};

struct Runner {
  void post(JobRunner::Work work) {
    jobs.run(job, std::move(work),
             [this](const std::exception_ptr& error) { ends.push_back(codeOf({.error = error})); });
  }
  std::vector<Pool> run(JobRunner::Work work) {
    post(std::move(work));
    return scheduler.runAll();
  }

  SteppedScheduler scheduler;
  std::atomic<bool> isShuttingDown = false;
  JobRunner jobs{scheduler, isShuttingDown};
  Customer customer;
  Job job{.requester = &customer};
  std::vector<std::string> ends;
};

constexpr std::size_t kManySteps = 1'000'000;

[[noreturn]] void computeForEver() {
  while (true) checkpoint(kManySteps);
}

TEST_CASE_FIXTURE(Runner,
                  "a job that outlasts its slice starts again, and its kind then starts there") {
  int finished = 0;
  const auto work = [&] {
    checkpoint(kManySteps);
    ++finished;
  };
  CHECK(run(work) == std::vector{Pool::computing, Pool::slowest});
  CHECK(run(work) == std::vector{Pool::slowest});
  ++job.kind;
  CHECK(run(work) == std::vector{Pool::computing, Pool::slowest});
  CHECK(finished == 3);
  CHECK(ends == std::vector<std::string>(3, "none"));
}

TEST_CASE_FIXTURE(Runner, "slow work is paid for before it starts, and the rest is refunded") {
  job.demand.seconds = 600;
  double spentAtStart = 0;
  run([&] { spentAtStart = customer.spent; });
  CHECK(spentAtStart == 600);
  CHECK(customer.spent < 300);

  job.demand.seconds = 2000;
  run([] { FAIL("it was started"); });
  CHECK(ends == std::vector<std::string>{"none", "rateLimited"});
}

TEST_CASE_FIXTURE(Runner, "running work is dropped") {
  job.demand.seconds = 1e-6;
  SUBCASE("when its requester has no time left") {
    customer.limit = 0.03;
    run(computeForEver);
    CHECK(ends == std::vector<std::string>{"rateLimited"});
    CHECK(customer.spent > 0);
  }
  SUBCASE("when its requester goes") {
    run([&] {
      customer.isGone = true;
      computeForEver();
    });
    CHECK(ends == std::vector<std::string>{"unavailable"});
  }
  SUBCASE("when the server stops") {
    run([&] {
      isShuttingDown = true;
      computeForEver();
    });
    CHECK(ends == std::vector<std::string>{"unavailable"});
  }
}

TEST_CASE_FIXTURE(Runner,
                  "slow work for one who has gone is not started, unless it answers a write") {
  job.demand.seconds = 1;
  int started = 0;
  post([&] { ++started; });
  job.isDroppable = false;
  post([&] { started += 10; });
  customer.isGone = true;
  scheduler.runAll();
  CHECK(started == 10);
  CHECK(ends == std::vector<std::string>{"unavailable", "none"});
}

TEST_CASE_FIXTURE(Runner, "a full pool refuses more") {
  job.pool = Pool::fetching;
  for (int i = 0; i < 17; ++i) post([] {});
  CHECK(ends == std::vector<std::string>{"overloaded"});
  CHECK(scheduler.runAll().size() == 16);
  CHECK(run([] {}).size() == 1);
}

std::future<Result<Receipt>> submit(Exchange& exchange, Request request) {
  const auto answer = std::make_shared<std::promise<Result<Receipt>>>();
  auto result = answer->get_future();
  exchange.service().execute(
      std::move(request), [answer](Result<Receipt> given) { answer->set_value(std::move(given)); });
  return result;
}

// The stakes of drags that are sent all at once, and what the order that they set off has spent.
std::vector<Money> costsOfDrags(Exchange& exchange) {
  const std::vector<Id> traders = exchange.signUp(6);
  const Id market = exchange.open(traders[0])->id;
  const OrderTerms terms{.whenAbove = true, .threshold = 0.25, .budget = credits(100)};
  const Id order = exchange.call(traders[0], PlaceOrder{market, terms}).subject;
  std::vector<std::future<Result<Receipt>>> answers;
  for (const Id trader : traders) {
    const LatentMove drag{0.1 * (answers.size() + 1), 1};
    answers.push_back(submit(exchange, {trader, PlaceBet{market, drag}}));
  }
  std::vector<Money> costs;
  costs.reserve(answers.size() + 1);
  for (auto& answer : answers) costs.push_back(answer.get().get().price.cost);
  costs.push_back(exchange.read([&](Queries& queries) { return queries.order(order).spent; }));
  return costs;
}

TEST_CASE("bets and fills that are interrupted keep their order and their prices") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Money> undisturbed = costsOfDrags(exchange);
    CHECK(undisturbed.back() > Money());
    exchange.clock().interruptsJobs = true;
    CHECK(costsOfDrags(exchange) == undisturbed);
    exchange.checkAudit();
  });
}

TEST_CASE("a slow bet whose trader has gone changes nothing, and the market goes on") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const Id market = exchange.open(pair[1])->id;
    const PlaceBet bet{market, LatentMove{1, 1}};
    const Money quoted = exchange.preview(pair[1], bet).price.cost;
    exchange.clock().interruptsJobs = true;
    Customer customer;
    customer.isGone = true;
    auto dropped = submit(exchange, {.actor = pair[0], .command = bet, .requester = &customer});
    CHECK(exchange.call(pair[1], bet).price.cost == quoted);
    CHECK(codeOf(dropped.get()) == "unavailable");
    CHECK(exchange.balance(pair[0]) == credits(1000));
  });
}

TEST_CASE("one trader's slow bets on many markets hold up nobody else's") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    std::vector<Id> markets(2 * kPricingThreads);
    for (Id& market : markets) market = exchange.open(pair[0], plainMarket(3, 1))->id;
    const Id other = exchange.open(pair[1])->id;
    exchange.clock().interruptsJobs = true;

    // Its bets stand still in the slowest pool, each taking a thread if it can get one.
    struct Stalling final : Requester {
      const std::string& payer() const override { return name; }
      bool hasGone() const override { return false; }
      void charge(double /*seconds*/) override {}
      double prepay(double seconds) override {
        isOver.wait();
        return seconds;
      }
      std::string name = "greedy";
      std::promise<void> end;
      std::shared_future<void> isOver = end.get_future();
    } greedy;
    std::vector<std::future<Result<Receipt>>> slow;
    slow.reserve(markets.size());
    for (const Id market : markets) {
      slow.push_back(submit(
          exchange,
          {.actor = pair[0], .command = PlaceBet{market, LatentMove{1, 1}}, .requester = &greedy}));
    }
    CHECK(exchange.bet(pair[1], other, LatentMove{1, 1}).cost > Money());
    CHECK(exchange.market(markets.front())->trades == 0);
    greedy.end.set_value();
    for (auto& answer : slow) CHECK(codeOf(answer.get()) == "none");
  });
}

}  // namespace
}  // namespace lavex::test
