#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "engine/exchange/events.h"

namespace lavex {

// The latest versions of the markets that traded last, as steps with a whole state every so often.
// That holds several times more of them than whole states would. Thread-safe.
class RecentTrades {
 public:
  struct Limits {
    // About 100,000 versions of a market with 51 questions.
    std::size_t bytes = 32'000'000;
    // A market's states share tables, which are not counted in `bytes`.
    std::size_t markets = 256;
  };

  explicit RecentTrades(Limits limits) : limits_(limits) {}

  // Takes a durable event that has a version and its `after`, unless it has taken a later one.
  void add(const Event& event);
  // Null if that version is not among them.
  StatePtr stateAt(Id market, Version version) const;

 private:
  // A state and the trades that follow it. Readers replay it while it grows.
  struct Segment {
    Version version = 0;
    StatePtr state;
    std::array<Step, 15> steps;
    std::size_t length = 0;
    std::size_t bytes = 0;

    Version lastVersion() const { return version + static_cast<std::int64_t>(length); }
  };

  struct MarketLog {
    // Oldest first, and never empty.
    std::deque<std::shared_ptr<Segment>> segments;
    std::size_t bytes = 0;
    Seq lastEvent = 0;
  };

  void makeRoom();

  const Limits limits_;
  mutable std::mutex mutex_;
  std::unordered_map<Id, MarketLog> logs_;
  std::size_t bytes_ = 0;
};

}  // namespace lavex
