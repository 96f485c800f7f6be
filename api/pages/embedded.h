#pragma once

#include <span>
#include <string_view>

namespace lavex::api {

struct EmbeddedFile {
  // Such as "/assets/app.js".
  std::string_view path;
  std::string_view bytes;
};

// Defined in the file that embed.mjs writes.
std::span<const EmbeddedFile> embeddedFiles();

}  // namespace lavex::api
