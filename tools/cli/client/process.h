#pragma once

#include <sys/types.h>

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace lavex::client {

// The path of the program that is running.
std::string ownProgram();

// A running program whose standard output is read here. No shell is involved.
class Process {
 public:
  explicit Process(const std::vector<std::string>& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Terminates the program if it still runs.
  ~Process();

  pid_t id() const { return id_; }
  // The next line without its end, or nothing once the output has ended.
  std::optional<std::string> readLine();
  // Waits for the end, and returns the rest of the output. Throws unless the program succeeded.
  std::string finish();

 private:
  std::string name_;
  pid_t id_ = 0;
  std::FILE* output_ = nullptr;
};

}  // namespace lavex::client
