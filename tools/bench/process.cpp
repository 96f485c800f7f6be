#include "tools/bench/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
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

std::string ownProgram() { return std::filesystem::read_symlink("/proc/self/exe"); }

Process::Process(const std::vector<std::string>& arguments) : name_(arguments.at(0)) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start " + name_);
  }
  output_ = fdopen(ends[0], "r");
}

Process::~Process() {
  if (id_ != 0) kill(id_, SIGTERM);
  std::fclose(output_);
  if (id_ != 0) waitpid(id_, nullptr, 0);
}

std::optional<std::string> Process::readLine() {
  std::string line;
  for (int letter = 0; (letter = std::fgetc(output_)) != EOF; line += static_cast<char>(letter)) {
    if (letter == '\n') return line;
  }
  return line.empty() ? std::nullopt : std::optional(line);
}

std::string Process::finish() {
  std::string output;
  for (int letter = 0; (letter = std::fgetc(output_)) != EOF;) output += static_cast<char>(letter);
  int status = 0;
  waitpid(id_, &status, 0);
  id_ = 0;
  if (status != 0) throw std::runtime_error(fmt::format("{} failed. {}", name_, output));
  return output;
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
