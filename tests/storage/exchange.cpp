#include "tests/storage/exchange.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <chrono>
#include <future>
#include <thread>

#include "engine/core/refusal.h"
#include "storage/audit.h"
#include "storage/database.h"
#include "storage/store.h"

namespace lavex::test {
namespace {

// A callback, and the future of what it is given.
template <typename Value>
std::pair<std::function<void(Value)>, std::future<Value>> awaited() {
  const auto promise = std::make_shared<std::promise<Value>>();
  return {[promise](Value value) { promise->set_value(std::move(value)); }, promise->get_future()};
}

std::vector<Result<Receipt>> allOf(std::vector<std::future<Result<Receipt>>> answers) {
  std::vector<Result<Receipt>> results;
  results.reserve(answers.size());
  for (auto& answer : answers) results.push_back(answer.get());
  return results;
}

}  // namespace

std::string newFile() {
  static const bench::ScratchFolder folder;
  static int files = 0;
  return folder.pathOf(fmt::format("{}.db", ++files));
}

bench::ScratchPostgres& postgres() {
  static bench::ScratchPostgres server(/*flushes=*/false);
  return server;
}

void onBothDatabases(const std::function<void(const std::string&)>& test) {
  SUBCASE("SQLite") { test(newFile()); }
  SUBCASE("PostgreSQL") { test(postgres().newDatabase()); }
}

void HeldClock::post(Pool pool, Task task, Demand demand) {
  if (pool == Pool::paying && payingTasksLeft-- <= 0) return;
  std::unique_lock lock(mutex_);
  if (const auto stall = stalls_.extract(pool)) {
    task = [isOver = stall.mapped(), work = std::move(task)] {
      isOver.wait();
      work();
    };
  }
  lock.unlock();
  if (pool != Pool::pricing) return threads_->post(pool, std::move(task), std::move(demand));
  ++pricingTasks;
  threads_->post(
      pool,
      [this, work = std::move(task)] {
        work();
        --pricingTasks;
      },
      std::move(demand));
}

void HeldClock::stallNext(Pool pool, std::shared_future<void> isOver) {
  const std::lock_guard lock(mutex_);
  stalls_[pool] = std::move(isOver);
}

CreateMarket plainMarket(std::size_t questions, double liquidity) {
  CreateMarket market{.text = {.title = "A market"}, .liquidity = liquidity};
  for (std::size_t i = 0; i < questions; ++i) {
    market.indicators.push_back(
        {.terms = {.title = fmt::format("Q{}", i)}, .forecast = {0.5, {questions == 1 ? 0 : 0.6}}});
  }
  return market;
}

CreateMarket unlinkedMarket(std::size_t questions) {
  CreateMarket market = plainMarket(questions + 3);
  for (std::size_t i = 0; i < questions; ++i) market.indicators[i].forecast.loadings = {0};
  return market;
}

Exchange::Exchange(std::string location, Money grant)
    : location_(std::move(location)), grant_(grant) {
  restart();
}

void Exchange::restart() {
  service_.reset();
  const auto clock = std::make_shared<HeldClock>();
  if (clock_) clock->time = clock_->now().value();
  clock_ = clock;
  const auto warn = [this](const std::string& warning) {
    const std::lock_guard lock(mutex_);
    warnings_.push_back(warning);
  };
  service_ = std::make_unique<Service>(ServiceOptions{
      .database = location_, .rules = {grant_, kGraceMs}, .warn = warn, .scheduler = clock_});
}

std::vector<std::string> Exchange::warnings() const {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

Receipt Exchange::call(Id actor, Command command, Idempotency idempotency) {
  return service_->call({actor, std::move(command), std::move(idempotency)});
}

std::string Exchange::refusal(Id actor, Command command, Idempotency idempotency) {
  return codeOf(atOnce({this}, {{actor, std::move(command), std::move(idempotency)}}).front());
}

Receipt Exchange::preview(Id actor, Command command) {
  auto [done, answer] = awaited<Result<Receipt>>();
  service_->preview({actor, std::move(command)}, done);
  return answer.get().get();
}

Id Exchange::signUp() { return signUp(1).front(); }

std::vector<Id> Exchange::signUp(std::size_t count) {
  static int names = 0;
  std::vector<Request> requests(count);
  for (Request& request : requests)
    request.command = OpenAccount{fmt::format("trader {}", ++names)};
  std::vector<Id> ids;
  for (const Result<Receipt>& result : atOnce({this}, std::move(requests)))
    ids.push_back(result.get().subject);
  return ids;
}

MarketPtr Exchange::open(Id creator, const CreateMarket& market) {
  return call(creator, market).market;
}

Price Exchange::bet(Id account, Id market, const Move& move) {
  return call(account, PlaceBet{market, move}).price;
}

Price Exchange::sell(Id account, Id market, double fraction) {
  return call(account, Sell{market, fraction}).price;
}

void Exchange::settle(Id market, const Resolution& resolution) {
  for (const Question& question :
       read([&](Queries& q) { return q.questionsOf(*q.market(market)); })) {
    if (!question.resolution) call(question.creator, ResolveQuestion{question.id, resolution});
  }
  clock_->time += kGraceMs;
  awaitSettlement(market);
}

void Exchange::awaitSettlement(Id market) {
  eventually([&] { return this->market(market)->phase == Phase::settled; });
}

void Exchange::finalize(Id question, const Resolution& resolution) {
  call(kOperator, ResolveQuestion{question, resolution});
  call(kOperator, FinalizeQuestion{question});
}

void Exchange::writeDirectly(Id actor, const std::function<void(const CommandContext&)>& post) {
  service_.reset();
  Database database(location_, Database::Role::visitor);
  Store store([&] { return database.connect(); }, database.states());
  store.begin();
  post(CommandContext{store.books(), Rules(), clock_->now(), actor});
  store.commit();
  restart();
}

void Exchange::readInto(const std::function<void(Queries&)>& work) {
  auto [done, answer] = awaited<std::exception_ptr>();
  service_->read(
      [&work, finish = done](Queries& queries) {
        work(queries);
        finish(nullptr);
      },
      done);
  if (const std::exception_ptr error = answer.get()) std::rethrow_exception(error);
}

MarketPtr Exchange::market(Id id) {
  auto [done, answer] = awaited<Result<MarketPtr>>();
  service_->market(id, done);
  return answer.get().get();
}

Money Exchange::balance(Id account) {
  return read([&](Queries& queries) { return queries.balance(account); });
}

Holding Exchange::holding(Id market, Id account) {
  return read([&](Queries& queries) { return queries.holding(market, account).value(); });
}

void Exchange::checkAudit() const {
  Database database(location_, Database::Role::auditor);
  for (const std::string& fault : audit(database).faults) FAIL_CHECK(fault);
}

HeldWriter::HeldWriter(Exchange& exchange) : exchange_(exchange) {
  auto [start, started] = awaited<bool>();
  exchange.clock().post(Pool::writing, [tell = start, isOver = end_.get_future().share()] {
    tell(true);
    isOver.wait();
  });
  started.wait();
}

void HeldWriter::send(Id actor, Command command) {
  answers_.push_back(test::send(exchange_, {actor, std::move(command)}));
  eventually([&] { return exchange_.clock().pricingTasks == 0; });
}

std::vector<Result<Receipt>> HeldWriter::release() {
  end_.set_value();
  return allOf(std::move(answers_));
}

std::future<Result<Receipt>> send(Exchange& server, Request request) {
  auto [done, answer] = awaited<Result<Receipt>>();
  server.service().execute(std::move(request), done);
  return std::move(answer);
}

std::vector<Result<Receipt>> atOnce(const std::vector<Exchange*>& servers,
                                    std::vector<Request> requests) {
  std::vector<std::future<Result<Receipt>>> answers;
  answers.reserve(requests.size());
  for (Request& request : requests) {
    answers.push_back(send(*servers[answers.size() % servers.size()], std::move(request)));
  }
  return allOf(std::move(answers));
}

std::string codeOf(const Result<Receipt>& result) {
  try {
    result.get();
    return "none";
  } catch (const Refusal& refusal) {
    return refusal.code();
  }
}

void eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("it did not come true in time");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

double latentMean(const Market& market) {
  return market.state->view(Detail::latent).latents.at(0).mean;
}

double priceOf(const Market& market, std::size_t indicator) {
  return std::get<double>(market.state->view(Detail::prices).indicators.at(indicator).estimate);
}

}  // namespace lavex::test
