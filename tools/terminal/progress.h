#pragma once

#include <chrono>
#include <string>

namespace lavex::terminal {

// A bar on standard error. It appears only on a terminal, and only once the work has taken a while.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  // `done` runs from 0 to 1.
  void show(double done);
  void clear();

 private:
  std::string label_;
  std::chrono::steady_clock::time_point due_;
  bool drawn_ = false;
};

}  // namespace lavex::terminal
