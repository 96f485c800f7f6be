#include "api/files/replace.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "api/files/text.h"

namespace lavex::files {

void replaceBytes(const std::string& path, std::string_view bytes) {
  // A device or a pipe must not be replaced by a file.
  if (std::filesystem::is_other(path)) return writeBytes(path, bytes);
  const std::string target = std::filesystem::weakly_canonical(path);
  const std::string draft = fmt::format("{}.{}.new", target, getpid());
  try {
    writeBytes(draft, bytes);
    std::filesystem::rename(draft, target);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw;
  }
}

}  // namespace lavex::files
