#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "tools/cli/client/flags.h"

namespace lavex::cli {

struct Command {
  // "serve", or "market create" for one inside a group.
  std::string name;
  std::string summary;
  Flags flags;
  std::function<void()> run;
  // If named, this program in the folder of `lavex` gets the whole command line instead.
  std::string program;
};

std::deque<Command>& commands();

// Adds a subcommand to `lavex`. `Options` is a struct with `Flags flags()`, which point at its
// members, and `void run()`. What `run` throws is printed, and the exit status is then 1.
//
//   const Subcommand<Serve> kServe("serve", "Run an exchange");
template <class Options>
struct Subcommand {
  Subcommand(std::string name, std::string summary) {
    auto options = std::make_shared<Options>();
    commands().push_back(
        {std::move(name), std::move(summary), options->flags(), [options] { options->run(); }});
  }
};

// Lists a subcommand that another program carries out.
struct ExternalSubcommand {
  ExternalSubcommand(std::string name, std::string summary, std::string program) {
    commands().push_back(
        {.name = std::move(name), .summary = std::move(summary), .program = std::move(program)});
  }
};

}  // namespace lavex::cli
