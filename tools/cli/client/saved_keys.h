#pragma once

#include <string>

// One API key per server, in a file that only the user can read.
namespace lavex::client {

std::string savedKeysPath();

// Empty if there is none.
std::string savedKey(const std::string& server);

// An empty key removes the saved one.
void saveKey(const std::string& server, const std::string& key);

}  // namespace lavex::client
