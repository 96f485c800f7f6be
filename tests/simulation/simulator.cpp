#include "tests/simulation/simulator.h"

#include <fmt/core.h>

#include <memory>
#include <stdexcept>

#include "api/service/service.h"
#include "storage/audit.h"
#include "storage/database.h"
#include "storage/store.h"
#include "tests/simulation/faulty_disk.h"
#include "tests/simulation/old_release.h"
#include "tests/simulation/shuffled_scheduler.h"
#include "tests/simulation/witness.h"
#include "tools/bench/scratch.h"

namespace lavex::simulation {
namespace {

constexpr std::int64_t kGraceMs = 300;
// Past any grace period, and long enough for a stalled payout to be taken up again.
constexpr std::int64_t kLongWaitMs = 6000;
constexpr int kLongWaitsMax = 30;

bool isStorageFailure(const Result<Receipt>& answer) {
  try {
    answer.get();
    return false;
  } catch (const Refusal& refusal) {
    return refusal.code() == "storageUnavailable";
  }
}

class Simulation {
 public:
  Simulation(const Plan& plan, Tallies& tallies) : plan_(plan), tallies_(tallies) {}

  void run() {
    if (plan_.oldCommands > 0) runOldRelease();
    start();
    for (int sent = 0; sent < plan_.commands; step()) {
      for (; sent < plan_.commands && unanswered_.size() < plan_.traders && random_.chance(0.8);
           ++sent) {
        send(workload_.next(scheduler_->now()));
      }
    }
    drain();
    settleEverything();
    service_.reset();
    disk_.faultChance = 0;
    disk_.restartMachine();
    checkDatabase();
  }

 private:
  void runOldRelease() {
    Database database(path_, Database::Role::server);
    Store store([&] { return database.connect(); }, database.states());
    OldRelease release;
    for (int sent = 0; sent < plan_.oldCommands; ++sent) {
      const Request request = workload_.nextForOldRelease(scheduler_->now());
      try {
        store.begin();
        release.execute({store.books(), rules_, scheduler_->now(), request.actor}, request.command);
        witness_.hear(fmt::format("old {}", sent), {{.events = store.commit().events}});
      } catch (const Refusal&) {
        store.abandon();
      }
    }
  }

  void send(Request request) {
    request.idempotency = {std::to_string(++requests_), "fingerprint"};
    resend(unanswered_[request.idempotency.key] = request);
    // An impatient client.
    if (plan_.traders > 1 && random_.chance(0.05)) resend(request);
  }

  void resend(const Request& request) {
    ++underWay_[request.idempotency.key];
    service_->execute(request, [this, key = request.idempotency.key](Result<Receipt> answer) {
      answers_.emplace_back(key, std::move(answer));
    });
  }

  // Runs one task, and takes in what it brought about.
  void step() {
    scheduler_->pass(static_cast<std::int64_t>(random_.below(4)));
    if (scheduler_->isIdle() || random_.chance(0.02)) {
      scheduler_->tick();
    } else {
      scheduler_->runOne();
    }
    for (const EventBatch& batch : std::exchange(broadcast_, {})) {
      for (const Event& event : *batch) witness_.see(event);
    }
    for (const auto& [key, answer] : std::exchange(answers_, {})) {
      const bool hasFailed = isStorageFailure(answer);
      if (!hasFailed) witness_.hear(key, answer);
      if (--underWay_[key] > 0) continue;
      underWay_.erase(key);
      if (hasFailed) {
        resend(unanswered_.at(key));
      } else {
        unanswered_.erase(key);
      }
    }
    if (!unexpected_.empty()) throw std::runtime_error(unexpected_);
    if (disk_.hasProgramDied()) restart();
  }

  void drain() {
    while (!unanswered_.empty() || !scheduler_->isIdle()) step();
  }

  void settleEverything() {
    for (Request& request : workload_.lastResolutions()) send(std::move(request));
    for (int waits = 0; !workload_.unsettledMarkets().empty(); ++waits) {
      if (waits == kLongWaitsMax) throw std::runtime_error("a market does not settle");
      drain();
      scheduler_->pass(kLongWaitMs);
      step();
    }
    drain();
  }

  void crash() {
    service_.reset();
    const bool cutsPower = random_.chance(0.6);
    ++tallies_[cutsPower ? "power cut" : "crash"];
    if (cutsPower) return disk_.restartMachine();
    disk_.restartProgram();
  }

  void restart() {
    crash();
    start();
    underWay_.clear();
    for (const auto& [key, request] : unanswered_) resend(request);
  }

  void start() {
    // Recovery is struck too, but reads the whole log, and has to get through at some time.
    for (disk_.faultChance = plan_.faultChance / 10; !service_; disk_.faultChance /= 2) {
      try {
        service_ = std::make_unique<Service>(ServiceOptions{.database = path_,
                                                            .rules = rules_,
                                                            .warn =
                                                                [this](const std::string& warning) {
                                                                  // The disk's own faults name its
                                                                  // file.
                                                                  if (!warning.starts_with(path_))
                                                                    unexpected_ = warning;
                                                                },
                                                            .scheduler = scheduler_});
      } catch (const sql::Failure&) {
        if (plan_.faultChance == 0) throw;
        scheduler_->stop();
      }
      if (!service_ || disk_.hasProgramDied()) crash();
    }
    const Seq lastSeq =
        service_->subscribe([this](const EventBatch& batch) { broadcast_.push_back(batch); });
    if (lastSeq < witness_.lastSeq()) throw std::runtime_error("events were lost");
    disk_.faultChance = 0;
    readLog(std::max<Seq>(witness_.lastSeq() - 50, 0));
    disk_.faultChance = plan_.faultChance;
  }

  void readLog(Seq after) {
    Database(path_, Database::Role::auditor).read([&](Queries& queries) {
      if (queries.lastSeq() < witness_.lastSeq()) throw std::runtime_error("events were lost");
      for (const Event& event : queries.eventsAfter(after, queries.lastSeq() - after))
        witness_.see(event);
    });
  }

  void checkDatabase() {
    readLog(0);
    witness_.checkNothingElseHappened();
    Database database(path_, Database::Role::auditor);
    const Audit found = audit(database);
    if (!found.faults.empty()) throw std::runtime_error(found.faults.front());
    tallies_["command"] += requests_;
    tallies_["failed write"] += disk_.counts.failedWrites;
    tallies_["failed flush"] += disk_.counts.failedFlushes;
    tallies_["failed read"] += disk_.counts.failedReads;
    tallies_["full disk"] += disk_.counts.refusedForSpace;
    tallies_["lost sector"] += disk_.counts.lostSectors;
  }

  const Plan& plan_;
  Tallies& tallies_;
  const Rules rules_{.signUpGrant = Money::roundedUp(400),
                     .gracePeriodMs = plan_.seed % 4 == 0 ? 0 : kGraceMs,
                     .disputeHoldMs = kDisputeHoldMs};
  Random random_{plan_.seed};
  bench::ScratchFolder folder_;
  std::string path_ = folder_.pathOf("lavex.db");
  FaultyDisk disk_{random_};
  std::shared_ptr<ShuffledScheduler> scheduler_ =
      std::make_shared<ShuffledScheduler>(random_, plan_.seed % 3 == 0);
  Workload workload_{random_, plan_};
  Witness witness_{workload_, random_, plan_, tallies_};
  std::int64_t requests_ = 0;
  std::map<std::string, Request> unanswered_;
  // How many copies of each are with the service.
  std::map<std::string, int> underWay_;
  std::vector<std::pair<std::string, Result<Receipt>>> answers_;
  std::vector<EventBatch> broadcast_;
  std::string unexpected_;
  std::unique_ptr<Service> service_;
};

}  // namespace

void simulate(const Plan& plan, Tallies& tallies) {
  try {
    Simulation(plan, tallies).run();
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("LAVEX_SEED={}: {}", plan.seed, error.what()));
  }
}

}  // namespace lavex::simulation
