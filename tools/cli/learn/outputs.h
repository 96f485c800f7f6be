#pragma once

#include <string>
#include <vector>

namespace lavex::cli {

// Refuses, before any long work, a path that is one of the `others`, is a folder, or is in a folder
// that does not exist. An empty path asks for no output, and passes.
void checkOutput(const char* flag, const std::string& path, const std::vector<std::string>& others);

}  // namespace lavex::cli
