#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/files/table.h"

namespace lavex::polls {

// A column that a flag may name, and that otherwise has one of a few usual names.
struct NamedColumn {
  const char* flag;
  std::string given;
  std::vector<std::string> usual;

  // Helps the reader to find the header.
  void announce(files::TableOptions& options) const;
  // Both refuse a name that was given and is not there.
  std::optional<std::size_t> findIn(const files::Table& table) const;
  std::size_t requireIn(const files::Table& table) const;
};

}  // namespace lavex::polls
