#include "storage/state_cache.h"

#include "engine/families/families.h"
#include "storage/rows.h"

namespace lavex {
namespace {

// In indicators: about 2,000 states of a market with 51.
constexpr std::size_t kCachedWeightMax = 130'000;
// What a state weighs before it has any.
constexpr std::size_t kStateWeightMin = 14;
// Up to this many steps are cheaper than looking for a snapshot.
constexpr std::int64_t kStepsWithoutSnapshotMax = 8;

std::size_t weightOf(const State& state) { return kStateWeightMin + state.size(); }

// A state that is reached by a step shares what `earlier` has worked out, such as the posterior
// given the evidence. A scenario market has nothing to share.
StatePtr fromSnapshot(const Packed& snapshot, const StatePtr& earlier) {
  StatePtr state = unpackState(snapshot);
  if (!earlier || state->family() == Family::scenarios || earlier->roster() != state->roster()) {
    return state;
  }
  return earlier->apply(earlier->stepTo(*state))->withOverlay(state->overlay());
}

}  // namespace

std::vector<Event> versionsBetween(sql::Connection& connection, Id market, Version after,
                                   Version last) {
  std::vector<Event> events = selectAll<Event>(connection,
                                               "SELECT payload FROM events WHERE market = $1 AND "
                                               "version <> 0 AND version > $2 AND version <= $3"
                                               " ORDER BY version",
                                               {market, after, last});
  if (std::ssize(events) != last - after) throw sql::Failure("a market's history has a gap");
  return events;
}

StatePtr StateCache::at(sql::Connection& connection, Id market, Version version) {
  Version base = 0;
  StatePtr state;
  std::tie(base, state) = nearest(market, version);
  if (base == version) return state;
  if (StatePtr recent = recent_.stateAt(market, version)) return recent;
  if (version - base > kStepsWithoutSnapshotMax) {
    connection.query(
        "SELECT version, state FROM snapshots WHERE market = $1 AND version > $2 AND version <= $3"
        " ORDER BY version DESC LIMIT 1",
        {market, base, version}, [&](const sql::Row& row) {
          base = Version(row.integer(0));
          state = fromSnapshot(decodeStored<Packed>(row.bytes(1)), state);
        });
  }
  for (const Event& event : versionsBetween(connection, market, base, version)) {
    state = stateAfter(state, event);
  }
  return keep(market, version, state);
}

void StateCache::add(const Event& event) {
  keep(event.market, event.version, event.after);
  recent_.add(event);
}

StatePtr StateCache::keep(Id market, Version version, const StatePtr& state) {
  const std::lock_guard lock(mutex_);
  const auto [place, isNew] = states_.try_emplace({market, version}, state);
  StatePtr kept = place->second;
  if (!isNew) return kept;
  arrivals_.push_back(place->first);
  weight_ += weightOf(*kept);
  while (weight_ > kCachedWeightMax) {
    weight_ -= weightOf(*states_.extract(arrivals_.front()).mapped());
    arrivals_.pop_front();
  }
  return kept;
}

std::pair<Version, StatePtr> StateCache::nearest(Id market, Version version) {
  const std::lock_guard lock(mutex_);
  const auto next = states_.upper_bound({market, version});
  if (next == states_.begin()) return {};
  const auto& [key, state] = *std::prev(next);
  if (key.first != market) return {};
  return {key.second, state};
}

}  // namespace lavex
