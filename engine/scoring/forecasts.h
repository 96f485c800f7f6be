#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lavex::scoring {

// What was said of one of an event's options, and how it came out.
struct Claim {
  double probability = 0;
  // 1 if it happened and 0 if not. A tie shares the 1 out.
  double outcome = 0;
  // Which option it is, such as "home win", counted from 0 over all events.
  std::uint32_t option = 0;
};

// A lone claim is a yes/no event. Several are options of which one happens.
using Claims = std::span<const Claim>;

// One forecaster's events, oldest first.
class Forecasts {
 public:
  // Refuses a probability or an outcome outside [0, 1].
  void add(Claims event);
  void addYesNo(double probability, double outcome);
  void reserve(std::size_t claims);

  std::size_t size() const { return starts_.size() - 1; }
  Claims operator[](std::size_t event) const { return between(event, event + 1); }
  // The claims of the events from `first` up to `last`.
  Claims between(std::size_t first, std::size_t last) const {
    return Claims(claims_).subspan(starts_[first], starts_[last] - starts_[first]);
  }
  Claims claims() const { return claims_; }

 private:
  std::vector<Claim> claims_;
  std::vector<std::uint32_t> starts_{0};
};

// Half the squared error summed over the options, so that it is (p - y)² for a yes/no event.
double brierScore(Claims event);

// In nats. Infinite if what happened was given no chance.
double logLoss(Claims event);

// Turns decimal odds into probabilities. Unless `raw`, the bookmaker's margin is divided out.
void oddsToProbabilities(std::span<double> odds, bool raw);

}  // namespace lavex::scoring
