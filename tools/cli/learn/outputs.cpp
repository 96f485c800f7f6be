#include "tools/cli/learn/outputs.h"

#include <filesystem>

#include "engine/core/refusal.h"

namespace lavex::cli {

void checkOutput(const char* flag, const std::string& path,
                 const std::vector<std::string>& others) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  const auto placeOf = [](const std::string& own) {
    return fs::weakly_canonical(fs::absolute(own));
  };
  for (const std::string& other : others) {
    if (!other.empty() && placeOf(other) == placeOf(path))
      refuseField(flag, "would overwrite " + other);
  }
  if (fs::is_directory(path)) refuseField(flag, "must name a file, and " + path + " is a folder");
  if (!fs::is_directory(fs::absolute(path).parent_path()))
    refuseField(flag, "is in a folder that does not exist");
}

}  // namespace lavex::cli
