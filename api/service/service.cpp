#include "api/service/service.h"

#include <chrono>
#include <condition_variable>
#include <future>
#include <set>
#include <utility>

#include "api/service/callers.h"
#include "api/service/feed.h"
#include "api/service/health.h"
#include "api/service/market_queues.h"
#include "api/service/move_watcher.h"
#include "api/service/payout_worker.h"
#include "api/service/score_worker.h"
#include "engine/exchange/rules.h"
#include "storage/rows.h"

namespace lavex {
namespace {

// How often a server looks for deadlines and for other processes' events.
constexpr std::int64_t kTickPauseMs = 50;
constexpr std::int64_t kSweepPauseMs = 5000;
constexpr std::int64_t kWaitingRequestsMax = 20'000;

using SubmissionPtr = std::shared_ptr<Submission>;

}  // namespace

struct Service::Parts {
  explicit Parts(ServiceOptions options) : context(std::move(options)) {
    feed.subscribe([this](const EventBatch& events) { callers.notice(events); });
  }

  void stop() {
    context.isStopping = true;
    context.scheduler->stop();
  }

  bool isRewound() {
    const LogWatch* watch = context.database.logWatch();
    return watch != nullptr && watch->isRewound();
  }

  // Takes up what an earlier run left undone, and starts the timers.
  void serve() {
    isServer = true;
    std::vector<Market> owing;
    std::vector<Market> filling;
    std::vector<Market> cancelled;
    context.database.read([&](Queries& queries) {
      owing = rows::marketsWithWork(queries.connection(), rows::kPayoutsDue);
      filling = rows::marketsWithWork(queries.connection(), rows::kFillsDue);
      cancelled = rows::unsettledCancellations(queries.connection());
    });
    for (const Market& market : owing) payoutWorker.pay(market.id);
    for (const Market& market : filling) queues.checkOrders(market);
    // Before schema 5, an answer withdrawn after a cancellation left its market waiting.
    for (const Market& market : cancelled) cancelAgain(market.id);
    context.scheduler->repeat(kTickPauseMs, [this] {
      try {
        tick();
      } catch (const std::exception&) {
        context.warnOfCurrentError();
      }
    });
  }

  void cancelAgain(Id market) {
    const auto cancel = [market](Store& store, const CommandContext& commandContext) {
      // Another server may have been first.
      if (store.books().markets.at(market).phase != Phase::closed) return;
      lavex::execute(CommandContext(commandContext), CancelMarket{market});
    };
    // A failure is logged by the writer, and the next start tries again.
    writer.submit({cancel, [](const std::exception_ptr& /*error*/) {}});
  }

  void tick() {
    feed.follow();
    const Time now = context.scheduler->now();
    Time deadline = 0;
    context.database.read(
        [&](Queries& queries) { deadline = earliestDeadline(queries.connection()); });
    const bool sweeps = now - sweptAt >= kSweepPauseMs;
    if (sweeps) {
      sweptAt = now;
      payoutWorker.resumeStalled();
      scoreWorker.sweep(now);
      moveWatcher.sweep(now);
    }
    const bool isDue = deadline != 0 && deadline <= now;
    if ((!sweeps && !isDue) || isSweeping.exchange(true)) return;
    // Every transaction starts by meeting the deadlines that have passed.
    writer.submit({[](Store& store, const CommandContext& commandContext) {
                     store.forgetRequests(commandContext.now);
                   },
                   [this](const std::exception_ptr& /*error*/) { isSweeping = false; }});
  }

  // Publishes a commit, and starts the work that it makes due.
  void committed(Commit commit) {
    std::set<Id> affected;
    for (const Event& event : commit.events) {
      if (isServer && event.is<IndicatorChanged, OrderPlaced, OrderEnded>())
        affected.insert(event.market);
    }
    if (isServer) {
      scoreWorker.notice(commit.events);
      moveWatcher.notice(commit.events);
    }
    const std::vector<MarketPtr> markets = commit.markets;
    feed.publish(std::move(commit));
    for (const MarketPtr& market : markets) {
      if (!affected.contains(market->id)) continue;
      if (market->paidThrough) payoutWorker.pay(market->id);
      if (!market->orders.empty()) queues.checkOrders(*market);
    }
  }

  // Answers at once, and returns true, if the server cannot take the request.
  bool refusesAtOnce(Submission& submission) {
    // Parts that are stopped by a rewind fail the request as they would with no database.
    const bool isShuttingDown = context.isStopping && !isRewound();
    if (!isShuttingDown && context.waiting <= kWaitingRequestsMax) return false;
    submission.answer(std::make_exception_ptr(
        isShuttingDown
            ? shuttingDown()
            : Refusal(Fault::unavailable, "overloaded", "too many requests are waiting")));
    return true;
  }

  void write(const SubmissionPtr& submission) {
    writer.submit({[submission](Store& store, const CommandContext& commandContext) {
                     submission->execute(store, commandContext);
                   },
                   [submission](const std::exception_ptr& error) { submission->answer(error); },
                   [submission](Deadlines& deadlines) {
                     return deadlines.meetFor(submission->request().command);
                   }});
  }

  // Prices a request outside any market's queue, on the market's latest durable version.
  void priceAlone(const SubmissionPtr& submission, std::function<void(const MarketPtr&)> then) {
    const auto market = std::make_shared<MarketPtr>();
    const auto price = [this, submission, market] {
      *market = marketToPriceOn(submission->request());
      submission->priceOn(market->get());
    };
    Job job = submission->job();
    job.pool = Pool::computing;
    context.jobs.run(
        std::move(job), price,
        [this, submission, market, then = std::move(then)](const std::exception_ptr& error) {
          if (error) submission->refusePrice(context.reported(error), Version());
          then(*market);
        });
  }

  // Null for a command that is priced on none.
  MarketPtr marketToPriceOn(const Request& request) {
    const Id id = pricedMarket(request.command);
    if (id == 0) return nullptr;
    if (context.database.isShared()) feed.follow();
    MarketPtr market = feed.market(id);
    if (market->listing->visibility == kEveryone) return market;
    context.database.read([&](Queries& queries) {
      queries.restrictToActor(request.actor);
      queries.market(id);
    });
    return market;
  }

  void loadMarket(Id id, Done<MarketPtr> done) {
    if (MarketPtr cached = feed.cachedMarket(id)) return done({std::move(cached)});
    context.scheduler->post(Pool::reading, [this, id, done = std::move(done)] {
      done(context.attempt([&] { return feed.market(id); }));
    });
  }

  ServiceContext context;
  Feed feed{context};
  Callers callers{context};
  Writer writer{context, [this](Commit commit) { committed(std::move(commit)); }};
  MarketQueues queues{context, feed, writer};
  PayoutWorker payoutWorker{context, writer};
  ScoreWorker scoreWorker{context, writer};
  MoveWatcher moveWatcher{context, writer};
  Health health{context, writer};
  bool isServer = false;
  Time sweptAt = 0;
  std::atomic<bool> isSweeping = false;
};

Service::Service(ServiceOptions options)
    : options_(std::move(options)), parts_(std::make_shared<Parts>(options_)) {
  if (options_.visitor) return;
  parts_->serve();
  if (options_.scheduler) return;
  supervisor_ = std::jthread([this](const std::stop_token& stop) { supervise(stop); });
}

Service::~Service() { stop(); }

std::shared_ptr<Service::Parts> Service::parts() const {
  const std::lock_guard lock(partsMutex_);
  return parts_;
}

// The supervisor has a thread of its own, as the parts' threads may all be waiting for the
// database.
void Service::supervise(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(kTickPauseMs),
                           [&] { return stop.stop_requested(); })) {
    const std::shared_ptr<Parts> current = parts();
    current->health.failOverdue();
    try {
      if (current->isRewound()) replaceParts(*current);
    } catch (const std::exception&) {
      current->context.warnOfCurrentError();
    }
  }
}

void Service::replaceParts(Parts& old) {
  old.stop();
  const auto fresh = std::make_shared<Parts>(options_);
  const Rewind rewind{old.context.database.logWatch()->newestSeen(), fresh->feed.lastSeq()};
  const std::lock_guard listenersLock(listenersMutex_);
  for (const auto& listener : rewindListeners_) listener(rewind);
  for (const auto& listener : listeners_) fresh->feed.subscribe(listener);
  fresh->serve();
  const std::lock_guard partsLock(partsMutex_);
  if (old.context.refusesWaiting) fresh->context.refusesWaiting = true;
  parts_ = fresh;
}

void Service::execute(Request request, Done<Receipt> done) {
  const std::shared_ptr<Parts> current = parts();
  const Id market = pricedMarket(request.command);
  const bool needsPrice = std::holds_alternative<CreateMarket>(request.command) ||
                          std::holds_alternative<ProposeIndicator>(request.command);
  Submission submission(current->context, std::move(request), std::move(done));
  if (current->refusesAtOnce(submission)) return;
  if (market != 0) return current->queues.submit(market, std::move(submission));
  auto shared = std::make_shared<Submission>(std::move(submission));
  if (!needsPrice) return current->write(shared);
  current->priceAlone(shared,
                      [own = current.get(), shared](const MarketPtr&) { own->write(shared); });
}

Receipt Service::call(Request request) {
  // Shared, since the answering thread may still be inside set_value() when this returns.
  const auto answer = std::make_shared<std::promise<Result<Receipt>>>();
  auto result = answer->get_future();
  execute(std::move(request),
          [answer](Result<Receipt> given) { answer->set_value(std::move(given)); });
  return result.get().get();
}

void Service::preview(Request request, Done<Receipt> done) {
  const std::shared_ptr<Parts> current = parts();
  auto submission =
      std::make_shared<Submission>(current->context, std::move(request), std::move(done));
  if (current->refusesAtOnce(*submission)) return;
  current->priceAlone(
      submission, [submission](const MarketPtr& market) { submission->answerWithPrice(market); });
}

void Service::market(Id id, Done<MarketPtr> done) {
  const std::shared_ptr<Parts> current = parts();
  if (!current->context.database.isShared()) return current->loadMarket(id, std::move(done));
  current->feed.followThen(
      [own = current.get(), id, done = std::move(done)](const std::exception_ptr& error) {
        if (error) return done({.error = error});
        own->loadMarket(id, done);
      });
}

MarketPtr Service::cachedMarket(Id id) const { return parts()->feed.cachedMarket(id); }

void Service::authenticate(std::string digest, Done<CallerPtr> done) {
  parts()->callers.authenticate(std::move(digest), std::move(done));
}

void Service::read(std::function<void(Queries&)> work,
                   std::function<void(std::exception_ptr)> failed) {
  const std::shared_ptr<Parts> current = parts();
  ServiceContext& context = current->context;
  context.scheduler->post(Pool::reading,
                          [&context, work = std::move(work), failed = std::move(failed)] {
                            bool hasWorked = false;
                            const std::exception_ptr error = context.errorOf([&] {
                              context.database.read([&](Queries& queries) {
                                work(queries);
                                hasWorked = true;
                              });
                            });
                            // Work that has given its answer must not give a second.
                            if (!hasWorked) failed(error);
                          });
}

void Service::run(Job job, std::function<void()> work,
                  std::function<void(std::exception_ptr)> done) {
  parts()->context.jobs.run(std::move(job), std::move(work), std::move(done));
}

void Service::run(Job job, std::function<void(Queries&)> work,
                  std::function<void(std::exception_ptr)> done) {
  const std::shared_ptr<Parts> current = parts();
  ServiceContext& context = current->context;
  context.jobs.run(
      std::move(job), [&context, work = std::move(work)] { context.database.read(work); },
      [&context, done = std::move(done)](const std::exception_ptr& error) {
        done(context.reported(error));
      });
}

bool Service::runIfBrief(Job& job, const std::function<void()>& work) {
  return parts()->context.jobs.runIfBrief(job, work);
}

void Service::write(std::function<void(sql::Connection&)> work) {
  const std::shared_ptr<Parts> current = parts();
  const auto done = std::make_shared<std::promise<std::exception_ptr>>();
  current->writer.submit(
      {[work = std::move(work)](Store& store, const CommandContext&) { work(store.connection()); },
       [done](const std::exception_ptr& error) { done->set_value(error); }});
  if (const std::exception_ptr error = done->get_future().get()) std::rethrow_exception(error);
}

void Service::inTurn(Id subject, const std::function<void()>& work) {
  const std::shared_ptr<Parts> current = parts();
  const std::shared_ptr<void> turn = current->context.database.takeTurn(subject);
  work();
}

Seq Service::subscribe(std::function<void(const EventBatch&)> listener) {
  const std::lock_guard lock(listenersMutex_);
  listeners_.push_back(listener);
  return parts()->feed.subscribe(std::move(listener));
}

void Service::onRewind(std::function<void(const Rewind&)> listener) {
  const std::lock_guard lock(listenersMutex_);
  rewindListeners_.push_back(std::move(listener));
}

void Service::checkHealth(std::function<void(const std::exception_ptr&)> done) {
  parts()->health.check(std::move(done));
}

Time Service::now() const { return parts()->context.scheduler->now(); }

const Rules& Service::rules() const { return options_.rules; }

ServiceStats Service::stats() const {
  const std::shared_ptr<Parts> current = parts();
  const ServiceContext& context = current->context;
  return {current->feed.lastSeq(), context.commits,    context.failedCommits,
          context.commitMicros,    context.repricings, context.waiting};
}

void Service::refuseWrites() {
  const std::lock_guard lock(partsMutex_);
  parts_->context.isStopping = true;
  parts_->context.refusesWaiting = true;
}

void Service::stop() {
  supervisor_ = {};
  parts()->stop();
}

}  // namespace lavex
