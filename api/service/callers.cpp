#include "api/service/callers.h"

#include <set>
#include <utility>

namespace lavex {
namespace {

constexpr std::size_t kKnownCallersMax = 20'000;

}  // namespace

void Callers::authenticate(std::string digest, Done<CallerPtr> done) {
  std::unique_lock lock(mutex_);
  const auto found = known_.find(digest);
  CallerPtr caller = found == known_.end() ? nullptr : found->second;
  lock.unlock();
  if (caller) {
    if (!caller->credential.isValid(context_.scheduler->now())) caller.reset();
    done({std::move(caller)});
    return;
  }
  context_.scheduler->post(Pool::reading,
                           [this, digest = std::move(digest), done = std::move(done)] {
                             done(context_.attempt([&] { return load(digest); }));
                           });
}

CallerPtr Callers::load(const std::string& digest) {
  std::unique_lock lock(mutex_);
  const std::int64_t generation = generation_;
  lock.unlock();
  CallerPtr caller;
  context_.database.read([&](Queries& queries) {
    if (auto found = queries.caller(digest, context_.scheduler->now())) {
      caller = std::make_shared<const Caller>(std::move(*found));
    }
  });
  lock.lock();
  if (known_.size() >= kKnownCallersMax) known_.clear();
  if (caller && generation == generation_) known_.emplace(digest, caller);
  return caller;
}

void Callers::notice(const EventBatch& events) {
  std::set<Id> changed;
  for (const Event& event : *events) {
    if (event.is<AccountEdited, CredentialRevoked, MemberJoined, MemberRemoved>())
      changed.insert(event.account);
  }
  if (changed.empty()) return;
  const std::lock_guard lock(mutex_);
  std::erase_if(known_,
                [&](const auto& entry) { return changed.contains(entry.second->account.id); });
  ++generation_;
}

}  // namespace lavex
