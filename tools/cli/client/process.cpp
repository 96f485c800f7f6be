#include "tools/cli/client/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace lavex::client {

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

}  // namespace lavex::client
