#include "api/manifold/mirror.h"

#include <algorithm>
#include <condition_variable>

#include "api/log/log.h"
#include "api/manifold/names.h"
#include "api/service/blocking.h"
#include "engine/core/refusal.h"

namespace lavex::api {
namespace {

constexpr std::int64_t kObservationKeptMs = 24LL * 60 * 60 * 1000;

}  // namespace

Mirror::Mirror(Service& service, const std::string& baseUrl, double pollSeconds)
    : service_(service) {
  if (baseUrl.empty()) return;
  client_.emplace(baseUrl);
  thread_ = std::jthread([this, pollSeconds](const std::stop_token& stop) {
    run(stop, std::chrono::duration<double>(pollSeconds));
  });
}

manifold::Market Mirror::lookUp(std::string_view reference) {
  const std::string name = manifold::marketNameIn(reference);
  if (!client_) {
    throw Refusal(Fault::conflict, "manifoldOff",
                  "this server calls Manifold only if started with --manifold-url; send the "
                  "market's saved JSON instead");
  }
  std::optional<std::string> market = client_->get("/v0/slug/" + name);
  if (!market) market = client_->get("/v0/market/" + name);
  if (!market)
    throw Refusal(Fault::notFound, "notFound", "Manifold has no market " + name, "market");
  manifold::Market found = manifold::readMarket(*market);
  remember(found);
  return found;
}

std::optional<Mirror::Observation> Mirror::lastObserved(const Question& question) const {
  const std::lock_guard lock(mutex_);
  const auto found = observed_.find(manifold::marketOfSource(question.terms.source));
  if (found == observed_.end()) return std::nullopt;
  const auto& [market, at] = found->second;
  return Observation{manifold::stateOf(market, question.terms, question.createdAt), at};
}

void Mirror::stop() {
  if (client_) client_->stop();
  thread_ = {};
}

void Mirror::run(const std::stop_token& stop, std::chrono::duration<double> interval) {
  const auto attempt = [&](const std::string& market, const std::function<void()>& work) {
    try {
      if (!stop.stop_requested()) work();
    } catch (const std::exception& error) {
      logError("mirrorFailed", {{"market", market}, {"error", error.what()}});
    }
  };
  // After a back-off, polling resumes with the markets not yet read, so that each gets its turn.
  std::map<std::string, std::vector<Id>> round;
  std::condition_variable_any never;
  std::unique_lock lock(mutex_, std::defer_lock);
  while (!stop.stop_requested()) {
    if (round.empty()) attempt({}, [&] { round = unfinishedByMarket(); });
    while (!round.empty() && !client_->isBackingOff()) {
      const auto next = round.extract(round.begin());
      attempt(next.key(), [&] { poll(next.key(), next.mapped()); });
    }
    lock.lock();
    std::erase_if(observed_, [old = service_.now() - kObservationKeptMs](const auto& seen) {
      return seen.second.at < old;
    });
    never.wait_for(lock, stop, interval, [] { return false; });
    lock.unlock();
  }
}

std::map<std::string, std::vector<Id>> Mirror::unfinishedByMarket() {
  std::map<std::string, std::vector<Id>> byMarket;
  for (const Status status : {Status::open, Status::closed, Status::provisional}) {
    Page<Question> page;
    do {
      readAndWait(service_, [&](Queries& queries) {
        page = queries.questions({.status = status, .mirrored = true}, {page.next, kPageSizeMax});
      });
      for (const Question& question : page.items) {
        byMarket[manifold::marketOfSource(question.terms.source)].push_back(question.id);
      }
    } while (page.next != 0);
  }
  return byMarket;
}

void Mirror::poll(const std::string& market, const std::vector<Id>& questions) {
  const std::optional<std::string> answer = client_->get("/v0/market/" + market);
  if (!answer) throw std::runtime_error("Manifold has no such market");
  manifold::Market found = manifold::readMarket(*answer);
  if (found.awaitsWeights()) fetchWeights(found);
  remember(found);
  for (const Id id : questions) {
    Question question;
    readAndWait(service_, [&](Queries& queries) { question = queries.question(id); });
    try {
      follow(question, found);
    } catch (const Refusal& refusal) {
      logError("mirrorFailed", {{"question", fmt::to_string(id)}, {"error", refusal.what()}});
    }
  }
}

// A failure is only logged, because the market's questions must close even without the weights.
void Mirror::fetchWeights(manifold::Market& market) {
  try {
    const auto weights = client_->get("/v0/market/" + market.id + "/prob");
    if (!weights) manifold::refuseMarket("has no weights for its winners");
    manifold::readWeights(market, *weights);
  } catch (const Refusal& refusal) {
    logError("mirrorFailed", {{"market", market.id}, {"error", refusal.what()}});
  }
}

void Mirror::follow(const Question& question, const manifold::Market& market) {
  const auto execute = [&](Command command) { service_.call({kOperator, std::move(command)}); };
  const bool isProvisional = question.status == Status::provisional;
  // Manifold never overrides a resolution that a person gave.
  if (question.status == Status::final || (isProvisional && question.resolver != kOperator)) return;
  const manifold::SourceState state = manifold::stateOf(market, question.terms, question.createdAt);
  if (state.resolution) {
    if (question.resolution != state.resolution)
      execute(ResolveQuestion{question.id, *state.resolution});
  } else if (isProvisional) {
    if (!market.awaitsWeights()) execute(WithdrawResolution{question.id});
  } else if (question.status == Status::open) {
    if (state.needsResolver || market.isClosedAt(service_.now())) {
      execute(CloseQuestion{question.id});
    } else if (market.closesAt != question.terms.closesAt) {
      execute(EditQuestion{.question = question.id, .closesAt = market.closesAt});
    }
  }
}

void Mirror::remember(manifold::Market market) {
  // Frees the description, which is the largest field and is not needed later.
  std::string().swap(market.description);
  const std::string id = market.id;
  const std::lock_guard lock(mutex_);
  observed_[id] = {std::move(market), service_.now()};
}

}  // namespace lavex::api
