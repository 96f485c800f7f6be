#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/exchange/events.h"
#include "storage/recent_trades.h"
#include "storage/sql/connection.h"

namespace lavex {

// A market's whole state is stored at each multiple of this.
inline constexpr std::int64_t kVersionsPerSnapshot = 32;

// Any market's state at any durable version. These never change, so nothing here goes stale.
// Thread-safe.
class StateCache {
 public:
  // From memory, or by replay from the nearest earlier state in memory or in a snapshot.
  StatePtr at(sql::Connection& connection, Id market, Version version);
  // Takes an event that has just become durable, with its version and `after`.
  void add(const Event& event);

 private:
  using Key = std::pair<Id, Version>;

  // Returns the one that is kept, which is an earlier copy if there is one.
  StatePtr keep(Id market, Version version, const StatePtr& state);
  // The newest up to `version`, or version 0 and null.
  std::pair<Version, StatePtr> nearest(Id market, Version version);

  RecentTrades recent_{RecentTrades::Limits()};
  std::mutex mutex_;
  // Whole states: the newest, and those last read from the database.
  std::map<Key, StatePtr> states_;
  // Oldest first.
  std::deque<Key> arrivals_;
  std::size_t weight_ = 0;
};

// A market's versions above `after`, up to `last`, oldest first.
std::vector<Event> versionsBetween(sql::Connection& connection, Id market, Version after,
                                   Version last);

}  // namespace lavex
