#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/exchange/events.h"
#include "storage/sql/connection.h"

namespace lavex {

// A market's whole state is stored at each multiple of this.
inline constexpr Version kVersionsPerSnapshot = 32;

// Any market's state at any durable version. These never change, so nothing here goes stale.
// Thread-safe.
class StateCache {
 public:
  // From memory, or by replay from the nearest earlier state in memory or in a snapshot.
  StatePtr at(sql::Connection& connection, Id market, Version version);
  // The state that a durable event with a version leads to.
  StatePtr after(const StatePtr& before, const Event& event);
  // Returns the one that is kept, which is an earlier copy if there is one.
  StatePtr keep(Id market, Version version, const StatePtr& state);

 private:
  using Key = std::pair<Id, Version>;

  // The newest up to `version`, or version 0 and null.
  std::pair<Version, StatePtr> nearest(Id market, Version version);

  std::mutex mutex_;
  std::map<Key, StatePtr> states_;
  // Oldest first.
  std::deque<Key> arrivals_;
  std::size_t weight_ = 0;
};

// A market's versions above `after`, up to `last`, oldest first.
std::vector<Event> versionsBetween(sql::Connection& connection, Id market, Version after,
                                   Version last);

}  // namespace lavex
