#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "engine/core/unicode.h"

namespace lavex::files {

inline constexpr std::size_t kFileBytesMax = std::size_t{1} << 30;

// Refuses with the code "invalidFile".
[[noreturn]] void refuseFile(const std::string& message);

// Runs `read`, and puts the file's name before any refusal. For a command that reads several.
void readNamed(const std::string& name, const std::function<void()>& read);

// The bytes of a file, or of standard input for "-".
std::string readBytes(const std::string& path);
void writeBytes(const std::string& path, std::string_view bytes);

bool isAscii(std::string_view bytes);

// Bytes as UTF-8 in composed form. A byte-order mark overrides `encoding`, and bytes that do not
// fit the encoding become U+FFFD.
std::string decode(std::string_view bytes, const std::string& encoding);

// What makes two labels the same: letter case, width, spacing and a final period do not count.
std::string labelKey(std::string_view text);

// What makes two column names the same: only their letters and digits count.
std::string nameKey(std::string_view text);

// The text in quotes and cut short, for a message.
std::string inQuotes(std::string_view text);

}  // namespace lavex::files
