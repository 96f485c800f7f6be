#include "tools/modelling/learn/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace lavex::learn {

void inParallel(std::size_t count, const std::function<void(std::size_t)>& work,
                const std::function<void(double)>& progress) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  std::mutex mutex;
  double done = 0;
  const auto serve = [&] {
    for (std::size_t task = next++; task < count; task = next++) {
      try {
        work(task);
      } catch (...) {
        failures[task] = std::current_exception();
        next = count;
      }
      const std::lock_guard lock(mutex);
      if (progress) progress(++done / static_cast<double>(count));
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(count, std::thread::hardware_concurrency()))
      helpers.emplace_back(serve);
    serve();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace lavex::learn
