#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "tools/bench/live_exchange.h"
#include "tools/bench/workload/random_markets.h"

// Markets of every family, and trades in them, as the API takes them.
namespace lavex::bench {

struct MixedMarket {
  std::string id;
  bool hasScenarios = false;
  // The ids of its questions. The first kMixedYesNoCount are yes/no.
  std::vector<std::string> questions;

  std::string path() const { return "/v1/markets/" + id; }
  // The body of a small drag, or of a move of the weights.
  std::string drag(workload::Random& random) const;
  // The body of a small purchase of one of the yes/no questions.
  std::string purchase(workload::Random& random, std::size_t question) const;
};

inline constexpr std::size_t kMixedYesNoCount = 8;

// By `number`, in turn: one latent, one latent with a number question, three scenarios, two
// latents.
MixedMarket openMixedMarket(JsonClient& creator, std::size_t number);

// Calls `work` with each number below `count`, on a few threads, and passes on what it throws.
void inParallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace lavex::bench
