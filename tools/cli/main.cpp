// The only file that includes CLI11, which is slow to compile.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <iostream>
#include <map>
#include <system_error>
#include <type_traits>

#include "tools/cli/client/process.h"
#include "tools/cli/command.h"

namespace lavex::cli {

std::deque<Command>& commands() {
  static std::deque<Command> all;
  return all;
}

namespace {

constexpr int kStatusFailed = 1;
constexpr int kStatusMisused = 2;

template <class Value>
CLI::Option* bindOption(CLI::App& app, const Flag& flag, Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return app.add_flag(flag.name, value, flag.help);
  } else {
    CLI::Option* option = app.add_option(flag.name, value, flag.help);
    if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
      if (!flag.required) option->capture_default_str();
      if (option->nonpositional()) option->take_last();
    }
    if constexpr (std::is_same_v<Value, std::vector<double>>) option->delimiter(',');
    // A repeated option takes one value each time, so it cannot swallow a positional argument.
    if (option->nonpositional() && option->get_allow_extra_args()) option->allow_extra_args(false);
    return option;
  }
}

void addFlag(CLI::App& app, const Flag& flag) {
  CLI::Option* option =
      std::visit([&](auto* value) { return bindOption(app, flag, *value); }, flag.target);
  option->required(flag.required)->envname(flag.environment);
  if (!flag.valueName.empty()) option->type_name(flag.valueName);
  if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
}

[[noreturn]] void handOver(const std::string& program, char** argv) {
  const std::string path = std::filesystem::path(client::ownProgram()).replace_filename(program);
  execv(path.c_str(), argv);
  throw std::system_error(errno, std::generic_category(), "cannot start " + path);
}

void addCommands(CLI::App& app, char** argv) {
  std::ranges::sort(commands(), {}, &Command::name);
  std::map<std::string, CLI::App*> groups;
  for (const Command& command : commands()) {
    CLI::App* parent = &app;
    std::string name = command.name;
    if (const auto space = name.find(' '); space != std::string::npos) {
      CLI::App*& group = groups[name.substr(0, space)];
      if (group == nullptr) group = app.add_subcommand(name.substr(0, space));
      name.erase(0, space + 1);
      std::string listed = group->get_description();
      listed.append(listed.empty() ? "" : ", ").append(name);
      parent = group->require_subcommand(1)->description(listed);
    }
    CLI::App* subcommand = parent->add_subcommand(name, command.summary);
    for (const Flag& flag : command.flags) addFlag(*subcommand, flag);
    subcommand->callback(command.run);
    if (command.program.empty()) continue;
    subcommand->preparse_callback(
        [&command, argv](std::size_t /*words*/) { handOver(command.program, argv); });
  }
}

int runCommandLine(int argc, char** argv) {
  CLI::App app("Lavex, an exchange for latent-variable prediction markets.", "lavex");
  app.set_version_flag("--version", "lavex " LAVEX_VERSION);
  app.require_subcommand(0, 1);
  addCommands(app, argv);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kStatusMisused;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return kStatusMisused;
}

}  // namespace
}  // namespace lavex::cli

// jemalloc's options. With small pages, faults take a third of the time of reading a large table.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* const malloc_conf = "thp:always";

int main(int argc, char** argv) {
  // A write past a file-size limit then fails like one to a full disk, and does not kill.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = lavex::cli::runCommandLine(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
    return status;
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::cerr << "lavex: " << error.what() << '\n';
    return lavex::cli::kStatusFailed;
  }
}
