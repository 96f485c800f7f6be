#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/exchange/events.h"

// Events and records as the Protocol Buffers of schema/. Secrets are left out, as are a Market's
// listing and state.
namespace lavex {

// What a write that came with an idempotency key did.
struct PastRequest {
  std::string fingerprint;
  std::string memo;
  Id subject = 0;
  // Its events are those above `after`, up to `last`.
  Seq after = 0;
  Seq last = 0;
  // For a command on a market, that market and its version afterwards.
  Id market = 0;
  Version version = 0;
  // The parts of a trade's Price that its events do not hold.
  Money surcharge;
  Shortfall shortfall = Shortfall::none;
  std::vector<std::int64_t> holdingsLeft;
  double movesLeft = 0;
};

// For Packed, Event, PastRequest, Listing and the records that Books holds.
template <typename Message>
std::string encode(const Message& message);

// Refuses other bytes with the code "damagedRecord".
template <typename Message>
Message decode(std::string_view bytes);

}  // namespace lavex
