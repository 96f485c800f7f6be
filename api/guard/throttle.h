#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace lavex::api {

struct Rate {
  // In the refusal: "too many <what>".
  std::string_view what;
  double perSecond = 0;
  double burst = 0;
};

// One token bucket per key. A key may go into debt, for costs that are known only afterwards.
class Throttle {
 public:
  Throttle(Rate rate, bool enabled) : rate_(rate), enabled_(enabled) {}

  const Rate& rate() const { return rate_; }
  // Spends `cost`, or refuses if the key has less than that left.
  void take(const std::string& key, double cost = 1);
  // Spends `cost` whatever is left. A negative one refunds.
  void charge(const std::string& key, double cost);

 private:
  using Clock = std::chrono::steady_clock;
  struct Bucket {
    double tokens = 0;
    Clock::time_point updatedAt;
  };

  double tokensAt(const Bucket& bucket, Clock::time_point now) const;
  Bucket& refilled(const std::string& key);

  Rate rate_;
  bool enabled_;
  std::mutex mutex_;
  std::unordered_map<std::string, Bucket> buckets_;
  std::size_t sweepAt_ = 1024;
};

// What keeps one account, or one address without an account, from crowding out the rest.
struct Throttles {
  Throttles(bool enabled, double computeSecondsPerMinute)
      : requests({"requests", 200, 2000}, enabled),
        underWay({"requests under way at once", 0, 64}, enabled),
        computing({"seconds of computing", computeSecondsPerMinute / 60, computeSecondsPerMinute},
                  enabled),
        signUps({"sign-ups", 1.0 / 60, 30}, enabled),
        signUpsByLink({"sign-ups by a tournament's link", 1.0 / 60, 300}, enabled),
        signUpsByAdminsLink({"sign-ups by a tournament's link", 1, 3000}, enabled),
        signIns({"failed sign-ins", 1.0 / 30, 10}, enabled),
        signInsByName({"failed sign-ins to this account", 1.0 / 10, 100}, enabled),
        oidcFailures({"failed sign-ins through the provider", 1.0 / 10, 30}, enabled),
        comments({"comments", 1.0 / 10, 30}, enabled) {}

  Throttle requests;
  Throttle underWay;
  Throttle computing;
  Throttle signUps;
  // A whole office may share one address. But anyone can make a tournament, so only an admin's link
  // lifts the limit far.
  Throttle signUpsByLink;
  Throttle signUpsByAdminsLink;
  Throttle signIns;
  // Looser than `signIns`, so that no single address can lock someone out.
  Throttle signInsByName;
  // Apart from `signIns`, so that passwords still work while the provider is down.
  Throttle oidcFailures;
  Throttle comments;
};

}  // namespace lavex::api
