#pragma once

#include <cstdint>
#include <optional>
#include <string>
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

}  // namespace lavex::cli
