#pragma once

#include <string>
#include <string_view>

namespace lavex::files {

// Like writeBytes(), but a reader or a failure finds either the old file whole or the new one.
void replaceBytes(const std::string& path, std::string_view bytes);

}  // namespace lavex::files
