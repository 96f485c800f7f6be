#pragma once

#include <string>
#include <vector>

#include "api/files/table.h"
#include "tools/cli/client/flags.h"

namespace lavex::cli {

// A flag whose value names a column.
inline Flag columnFlag(const char* name, Flag::Target target, const char* help) {
  return {.name = name, .target = target, .help = help, .valueName = "COLUMN"};
}

}  // namespace lavex::cli

namespace lavex::client {

// The flags that say how a command's table is written, and which of its rows to read.
cli::Flags withTableFlags(cli::Flags own, files::TableOptions& options);

// The same with --column, for a table whose columns have fixed names.
cli::Flags withColumnFlags(cli::Flags own, files::TableOptions& options);

// A further table of a command, such as that of --history. Its flags start with its own.
class SideTable {
 public:
  explicit SideTable(std::string flag) : flag_(std::move(flag)) {}

  cli::Flags flags(std::string help);
  // For a table whose columns have fixed names.
  cli::Flags flagsWithColumns(std::string help);
  const std::string& path() const { return path_; }
  // With the encoding and the order of dates of the command's main table.
  files::TableOptions optionsBeside(const files::TableOptions& main) const;

 private:
  std::string flag_;
  std::string path_;
  files::TableOptions options_;
};

// On standard error.
void printNotes(const std::vector<std::string>& notes);
// An object with the field `notes`.
std::string notesJson(const std::vector<std::string>& notes);

}  // namespace lavex::client
