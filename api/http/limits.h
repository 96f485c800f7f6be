#pragma once

#include <chrono>
#include <cstddef>

namespace lavex::http {

inline constexpr std::size_t kHeaderBytesMax = 16 << 10;
inline constexpr std::size_t kBodyBytesMax = 4 << 20;
inline constexpr std::size_t kSocketMessageBytesMax = 4 << 10;
// Sent to one WebSocket but not yet taken by it.
inline constexpr std::size_t kBacklogBytesMax = 4 << 20;
// A connection may always hold this much. More comes out of a pool that all share.
inline constexpr std::size_t kUnpooledBytesMax = 32 << 10;
inline constexpr std::size_t kPooledBytesMax = 256 << 20;

struct Limits {
  std::size_t connections = 10'000;
  // Trusted proxies are exempt.
  std::size_t connectionsPerNetwork = 256;
  // To send a whole request, to take a whole response, or to answer a WebSocket's ping.
  std::chrono::seconds timeout{30};
};

}  // namespace lavex::http
