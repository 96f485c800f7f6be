#include "tools/terminal/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace lavex::terminal {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      due_(isatty(STDERR_FILENO) != 0 ? steady_clock::now() + milliseconds(200)
                                      : steady_clock::time_point::max()) {}

void ProgressBar::show(double done) {
  if (steady_clock::now() < due_) return;
  due_ = steady_clock::now() + milliseconds(80);
  constexpr std::size_t kWidth = 30;
  done = std::clamp(done, 0.0, 1.0);
  const std::string bar(static_cast<std::size_t>(done * kWidth), '#');
  fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%", label_, bar, kWidth, 100 * done);
  drawn_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) fmt::print(stderr, "\r\033[K");
}

}  // namespace lavex::terminal
