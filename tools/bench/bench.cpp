#include "tools/bench/bench.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

namespace lavex::bench {

double secondsOf(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Report::secondsPerCall(const std::function<void()>& work) const {
  if (quick()) return secondsOf(work);
  constexpr double kBatchSecondsMin = 0.02;
  constexpr double kTotalSecondsMax = 3;
  constexpr std::size_t kBatchesMax = 7;

  long calls = 1;
  const auto timeBatch = [&] {
    return secondsOf([&] {
      for (long call = 0; call < calls; ++call) work();
    });
  };
  while (timeBatch() < kBatchSecondsMin) calls *= 2;

  std::vector<double> batches;
  for (double total = 0; batches.size() < kBatchesMax && total < kTotalSecondsMax;) {
    total += batches.emplace_back(timeBatch());
  }
  std::ranges::sort(batches);
  return batches[batches.size() / 2] / static_cast<double>(calls);
}

Suite::Suite(const std::string& name, std::string summary, std::function<void(Report&)> run)
    : summary(std::move(summary)), run(std::move(run)) {
  all().emplace(name, this);
}

std::map<std::string, const Suite*>& Suite::all() {
  static std::map<std::string, const Suite*> suites;
  return suites;
}

}  // namespace lavex::bench
