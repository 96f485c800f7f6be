#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "api/http/limits.h"

namespace lavex::http {

class Permit;

// Counts open connections and the bytes that they hold, and keeps both within the limits.
class ConnectionLimiter {
 public:
  explicit ConnectionLimiter(const Limits& limits) : limits_(limits) {}

  const Limits& limits() const { return limits_; }
  std::size_t connections() const { return connections_; }
  // Null if there is no room. An empty `network` counts towards the total alone.
  std::unique_ptr<Permit> admit(const std::string& network);

 private:
  friend class Permit;

  Limits limits_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::size_t> byNetwork_;
  std::atomic<std::size_t> connections_ = 0;
  std::atomic<std::size_t> pooledBytes_ = 0;
};

// One connection's share, given back on destruction.
class Permit {
 public:
  Permit(ConnectionLimiter& limiter, std::string network);
  Permit(const Permit&) = delete;
  Permit& operator=(const Permit&) = delete;
  ~Permit();

  // Sets how many bytes the connection holds. False if the pool lacks them.
  bool hold(std::size_t bytes);

 private:
  ConnectionLimiter& limiter_;
  std::string network_;
  std::size_t pooledBytes_ = 0;
};

}  // namespace lavex::http
