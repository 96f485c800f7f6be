#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace lavex::cli {

// One option ("--port") or positional argument ("FILE"). Its variable's first value is the default.
struct Flag {
  using Target =
      std::variant<bool*, int*, std::int64_t*, double*, std::string*, std::optional<std::int64_t>*,
                   std::optional<double>*, std::optional<std::string>*, std::vector<double>*,
                   std::vector<std::string>*>;

  std::string name;
  Target target;
  std::string help;
  bool required = false;
  // The environment variable that is read when the flag is absent.
  std::string environment;
  // What the help calls the value, such as "SECONDS".
  std::string valueName;
  // The only values allowed, if any are listed.
  std::vector<std::string> choices;
};

using Flags = std::vector<Flag>;

struct Command {
  // "serve", or "market create" for one inside a group.
  std::string name;
  std::string summary;
  Flags flags;
  std::function<void()> run;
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

}  // namespace lavex::cli
