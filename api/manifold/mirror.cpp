#include "api/manifold/mirror.h"

#include <algorithm>

#include "api/app/blocking.h"
#include "api/app/log.h"
#include "api/manifold/names.h"
#include "engine/core/refusal.h"

namespace lavex::api {
namespace {

constexpr Time kSightingKeptMs = 24LL * 60 * 60 * 1000;

}  // namespace

Mirror::Mirror(Service& service, const Settings& settings) : service_(service) {
  if (settings.manifoldUrl.empty()) return;
  client_.emplace(settings.manifoldUrl);
  thread_ =
      std::jthread([this, seconds = settings.manifoldPollSeconds](const std::stop_token& stop) {
        run(stop, std::chrono::duration<double>(seconds));
      });
}

std::vector<manifold::Offer> Mirror::lookUp(std::string_view reference) {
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
  std::vector<manifold::Offer> offers = manifold::offersIn(*market);
  remember(offers);
  return offers;
}

std::optional<Mirror::Sighting> Mirror::sighting(const std::string& source) const {
  const std::lock_guard lock(mutex_);
  const auto found = sightings_.find(source);
  return found == sightings_.end() ? std::nullopt : std::optional(found->second);
}

void Mirror::stop() {
  if (client_) client_->stop();
  thread_ = {};
  workers.stop();
}

void Mirror::run(const std::stop_token& stop, std::chrono::duration<double> interval) {
  const auto attempt = [&](const std::string& market, const std::function<void()>& work) {
    try {
      if (!stop.stop_requested()) work();
    } catch (const std::exception& error) {
      logError("mirrorFailed", {{"market", market}, {"error", error.what()}});
    }
  };
  // A round that is cut short goes on where it stopped, so that no market is starved.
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
    std::erase_if(sightings_, [old = service_.now() - kSightingKeptMs](const auto& seen) {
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
  const std::vector<manifold::Offer> offers = manifold::offersIn(*answer);
  remember(offers);
  for (const Id id : questions) {
    Question question;
    readAndWait(service_, [&](Queries& queries) { question = queries.question(id); });
    const auto offer = std::ranges::find_if(offers, [&](const manifold::Offer& one) {
      return one.terms.source == question.terms.source;
    });
    try {
      if (offer != offers.end()) follow(question, *offer);
    } catch (const Refusal& refusal) {
      logError("mirrorFailed", {{"question", std::to_string(id)}, {"error", refusal.what()}});
    }
  }
}

void Mirror::follow(const Question& question, const manifold::Offer& offer) {
  const auto order = [&](Command command) { service_.call({kOperator, std::move(command)}); };
  const bool isProvisional = question.status == Status::provisional;
  // A person's resolution stands.
  if (question.status == Status::final || (isProvisional && question.resolver != kOperator)) return;
  // A level's index means something else once buckets have been added.
  const bool sameAnswers = question.terms.answers.kind == offer.terms.answers.kind &&
                           question.terms.levels == offer.terms.levels;
  if (offer.resolution && sameAnswers) {
    if (question.resolution != offer.resolution)
      order(ResolveQuestion{question.id, *offer.resolution});
  } else if (isProvisional) {
    order(WithdrawResolution{question.id});
  } else if (question.status == Status::open) {
    const Time closesAt = offer.terms.closesAt;
    const bool moved = question.terms.closesAt != 0 && closesAt != question.terms.closesAt;
    if (offer.needsResolver || offer.resolution ||
        (moved && closesAt != 0 && closesAt <= service_.now())) {
      order(CloseQuestion{question.id});
    } else if (moved) {
      order(EditQuestion{.question = question.id, .closesAt = closesAt});
    }
  }
}

void Mirror::remember(const std::vector<manifold::Offer>& offers) {
  const std::lock_guard lock(mutex_);
  for (const manifold::Offer& offer : offers) {
    sightings_[offer.terms.source] = {offer.estimate, offer.needsResolver, service_.now()};
  }
}

}  // namespace lavex::api
