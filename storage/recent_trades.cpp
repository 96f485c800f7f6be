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
  MarketLog& log = logs_[event.market];
  Segment* last = log.segments.empty() ? nullptr : log.segments.back().get();
  if (last != nullptr && event.version <= last->lastVersion()) return;
  const auto* trade = event.as<Traded>();
  std::size_t bytes = 0;
  if (trade != nullptr && last != nullptr && event.version == last->lastVersion() + 1 &&
      last->length < last->steps.size()) {
    last->steps.at(last->length++) = trade->step;
    bytes = heapBytesOf(trade->step);
  } else {
    last = log.segments.emplace_back(std::make_shared<Segment>(event.version, event.after)).get();
    bytes = sizeof(Segment) + heapBytesOf(event.after->pack());
  }
  last->bytes += bytes;
  log.bytes += bytes;
  bytes_ += bytes;
  log.lastEvent = event.seq;
  makeRoom();
}

// The longest log gives way, so a busy market does not push out the others.
void RecentTrades::makeRoom() {
  if (logs_.size() > limits_.markets) {
    const auto idlest = std::ranges::min_element(
        logs_, {}, [](const auto& entry) { return entry.second.lastEvent; });
    bytes_ -= idlest->second.bytes;
    logs_.erase(idlest);
  }
  while (bytes_ > limits_.bytes) {
    const auto longest =
        std::ranges::max_element(logs_, {}, [](const auto& entry) { return entry.second.bytes; });
    MarketLog& log = longest->second;
    bytes_ -= log.segments.front()->bytes;
    log.bytes -= log.segments.front()->bytes;
    log.segments.pop_front();
    if (log.segments.empty()) logs_.erase(longest);
  }
}

StatePtr RecentTrades::stateAt(Id market, Version version) const {
  std::unique_lock lock(mutex_);
  const auto log = logs_.find(market);
  if (log == logs_.end()) return nullptr;
  const auto& segments = log->second.segments;
  const auto next = std::ranges::upper_bound(segments, version, {}, &Segment::version);
  if (next == segments.begin()) return nullptr;
  const std::shared_ptr<const Segment> segment = *std::prev(next);
  if (version > segment->lastVersion()) return nullptr;
  lock.unlock();
  return segment->state->applyAll(std::span(segment->steps).first(version - segment->version));
}

}  // namespace lavex
