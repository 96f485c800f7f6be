#include "tools/cli/client/saved_keys.h"

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/files/text.h"

namespace lavex::client {
namespace {

nlohmann::json readSavedKeys() {
  const std::string path = savedKeysPath();
  if (!std::filesystem::exists(path)) return {{"version", 1}, {"keys", nlohmann::json::object()}};
  nlohmann::json saved = nlohmann::json::parse(files::readBytes(path), nullptr, false);
  if (!saved.contains("keys") || saved["version"] != 1) {
    files::refuseFile(path + " is damaged, or from a newer Lavex; remove it and log in again");
  }
  return saved;
}

}  // namespace

std::string savedKeysPath() {
  const char* config = std::getenv("XDG_CONFIG_HOME");
  if (config != nullptr && *config != '\0') return std::string(config) + "/lavex/keys.json";
  const char* home = std::getenv("HOME");
  return std::string(home != nullptr ? home : ".") + "/.config/lavex/keys.json";
}

std::string savedKey(const std::string& server) {
  return readSavedKeys()["keys"].value(server, "");
}

void saveKey(const std::string& server, const std::string& key) {
  namespace fs = std::filesystem;
  nlohmann::json saved = readSavedKeys();
  saved["keys"][server] = key;
  if (key.empty()) saved["keys"].erase(server);

  const fs::path path = savedKeysPath();
  fs::create_directories(path.parent_path());
  fs::permissions(path.parent_path(), fs::perms::owner_all);
  const std::string draft = path.string() + ".new";
  files::writeBytes(draft, saved.dump(2) + "\n");
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
  fs::rename(draft, path);
}

}  // namespace lavex::client
