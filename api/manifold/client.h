#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>

namespace lavex::manifold {

// Reads from one base URL and no other: it follows no redirect and uses no proxy.
class Client {
 public:
  explicit Client(std::string baseUrl);

  // Blocks. Empty for a 404. Refuses with "manifoldUnavailable" on any other failure, and then
  // without calling at all until it has backed off.
  std::optional<std::string> get(const std::string& path);
  bool isBackingOff() const { return stopped_ || Clock::now() < backOffUntil_.load(); }
  // Breaks off the call under way, and all later ones.
  void stop() { stopped_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  [[noreturn]] void backOff(const std::string& cause, std::chrono::seconds asked);

  std::string baseUrl_;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  Clock::time_point nextCallAt_;
  std::atomic<Clock::time_point> backOffUntil_{};
  std::chrono::seconds backOff_{0};
};

}  // namespace lavex::manifold
