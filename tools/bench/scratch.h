#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/cli/client/process.h"

namespace lavex::bench {

using client::Process;

// The path of a program on PATH or among Debian's PostgreSQL programs.
std::optional<std::string> findProgram(std::string_view name);

// The path of Rscript, if it is on PATH and has the package.
std::optional<std::string> findRWith(std::string_view package);

// The path of the `lavex` that was built beside this program.
std::string lavexProgram();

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
