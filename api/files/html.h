#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace lavex::files {

// Text that stays text in an HTML element or a quoted attribute.
inline std::string htmlText(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    result += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return result;
}

}  // namespace lavex::files
