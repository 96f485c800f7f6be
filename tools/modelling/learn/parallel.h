#pragma once

#include <cstddef>
#include <functional>

namespace lavex::learn {

// Runs work(0) to work(count - 1) on every core, and rethrows the failure with the lowest number.
// `progress` gets the part done, from one thread at a time.
void inParallel(std::size_t count, const std::function<void(std::size_t)>& work,
                const std::function<void(double)>& progress = {});

}  // namespace lavex::learn
