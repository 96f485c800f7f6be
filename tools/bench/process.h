#pragma once

#include <sys/types.h>

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lavex::bench {

// The path of a program on PATH or among Debian's PostgreSQL programs.
std::optional<std::string> findProgram(std::string_view name);

// The path of Rscript, if it is on PATH and has the package.
std::optional<std::string> findRWith(std::string_view package);

// The path of this `lavex`.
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

// A new temporary folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string pathOf(std::string_view name) const;
  // Returns the file's path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::string path_;
};

}  // namespace lavex::bench
