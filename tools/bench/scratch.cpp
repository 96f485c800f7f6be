#include "tools/bench/scratch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

namespace lavex::bench {

std::optional<std::string> findProgram(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(fmt::format("{}:/usr/lib/postgresql/15/bin", path ? path : ""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::string program = fmt::format("{}/{}", folder, name);
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

std::optional<std::string> findRWith(std::string_view package) {
  auto program = findProgram("Rscript");
  if (!program) return std::nullopt;
  const std::string probe = fmt::format("cat(nzchar(system.file(package = '{}')))", package);
  return Process({*program, "-e", probe}).finish() == "TRUE" ? program : std::nullopt;
}

std::string lavexProgram() {
  return std::filesystem::path(client::ownProgram()).replace_filename("lavex");
}

ScratchFolder::ScratchFolder() : path_(std::filesystem::temp_directory_path() / "lavex-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::pathOf(std::string_view name) const {
  return fmt::format("{}/{}", path_, name);
}

std::string ScratchFolder::write(std::string_view name, std::string_view content) const {
  std::string path = pathOf(name);
  std::ofstream file(path, std::ios::binary);
  if (!(file << content).flush()) throw std::runtime_error("cannot write " + path);
  return path;
}

}  // namespace lavex::bench
