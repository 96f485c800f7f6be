#include "storage/recent_trades.h"

#include <algorithm>
#include <span>

namespace lavex {
namespace {

std::size_t heapBytesOf(const Packed& packed) {
  std::size_t bytes =
      std::span(packed.integers).size_bytes() + std::span(packed.reals).size_bytes();
  for (const std::string& name : packed.names) bytes += sizeof(std::string) + name.size();
  return bytes;
}

}  // namespace

void RecentTrades::add(const Event& event) {
  const std::lock_guard lock(mutex_);
  Trail& trail = trails_[event.market];
  Stretch* last = trail.stretches.empty() ? nullptr : trail.stretches.back().get();
  if (last != nullptr && event.version <= last->lastVersion()) return;
  const auto* trade = event.as<Traded>();
  std::size_t bytes = 0;
  if (trade != nullptr && last != nullptr && event.version == last->lastVersion() + 1 &&
      last->length < last->steps.size()) {
    last->steps.at(last->length++) = trade->step;
    bytes = heapBytesOf(trade->step);
  } else {
    last =
        trail.stretches.emplace_back(std::make_shared<Stretch>(event.version, event.after)).get();
    bytes = sizeof(Stretch) + heapBytesOf(event.after->pack());
  }
  last->bytes += bytes;
  trail.bytes += bytes;
  bytes_ += bytes;
  trail.lastEvent = event.seq;
  makeRoom();
}

// The longest trail gives way, so a busy market does not push out the others.
void RecentTrades::makeRoom() {
  if (trails_.size() > limits_.markets) {
    const auto idlest = std::ranges::min_element(
        trails_, {}, [](const auto& entry) { return entry.second.lastEvent; });
    bytes_ -= idlest->second.bytes;
    trails_.erase(idlest);
  }
  while (bytes_ > limits_.bytes) {
    const auto longest =
        std::ranges::max_element(trails_, {}, [](const auto& entry) { return entry.second.bytes; });
    Trail& trail = longest->second;
    bytes_ -= trail.stretches.front()->bytes;
    trail.bytes -= trail.stretches.front()->bytes;
    trail.stretches.pop_front();
    if (trail.stretches.empty()) trails_.erase(longest);
  }
}

StatePtr RecentTrades::stateAt(Id market, Version version) const {
  std::unique_lock lock(mutex_);
  const auto trail = trails_.find(market);
  if (trail == trails_.end()) return nullptr;
  const auto& stretches = trail->second.stretches;
  const auto next = std::ranges::upper_bound(stretches, version, {}, &Stretch::version);
  if (next == stretches.begin()) return nullptr;
  const std::shared_ptr<const Stretch> stretch = *std::prev(next);
  if (version > stretch->lastVersion()) return nullptr;
  lock.unlock();
  return stretch->state->applyAll(std::span(stretch->steps).first(version - stretch->version));
}

}  // namespace lavex
