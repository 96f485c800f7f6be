#include "tools/cli/client/table_flags.h"

#include <fmt/core.h>

#include "api/json/writer.h"

namespace lavex::client {
namespace {

void addRowFlags(cli::Flags& flags, const std::string& prefix, files::TableOptions& options) {
  options.flagPrefix = prefix;
  flags.push_back({.name = prefix + "where",
                   .target = &options.where,
                   .help = "Keep only rows like year>=2000 or state=OH|PA; may be repeated",
                   .valueName = "CONDITION"});
  flags.push_back({prefix + "sheet", &options.sheet, "The sheet to read, of an .xlsx workbook"});
}

cli::Flag derivedColumnFlag(const std::string& prefix, files::TableOptions& options) {
  return {.name = prefix + "column",
          .target = &options.derived,
          .help = "Like probability=win_prob or \"title=Will Ames win {state}?\"; may be repeated",
          .valueName = "NAME=COLUMN"};
}

}  // namespace

cli::Flags withTableFlags(cli::Flags own, files::TableOptions& options) {
  addRowFlags(own, "--", options);
  own.push_back({"--encoding", &options.encoding, "The file's encoding, such as windows-1252"});
  own.push_back({.name = "--dates",
                 .target = &options.dates,
                 .help = "How to read 01/02/2030, where the file's other dates do not tell",
                 .choices = {"dmy", "mdy"}});
  return own;
}

cli::Flags withColumnFlags(cli::Flags own, files::TableOptions& options) {
  own.push_back(derivedColumnFlag("--", options));
  return withTableFlags(std::move(own), options);
}

cli::Flags SideTable::flags(std::string help) {
  cli::Flags flags{{flag_, &path_, std::move(help), false, "", "FILE"}};
  addRowFlags(flags, flag_ + "-", options_);
  return flags;
}

cli::Flags SideTable::flagsWithColumns(std::string help) {
  cli::Flags all = flags(std::move(help));
  all.push_back(derivedColumnFlag(flag_ + "-", options_));
  return all;
}

files::TableOptions SideTable::optionsBeside(const files::TableOptions& main) const {
  files::TableOptions options = options_;
  options.encoding = main.encoding;
  options.dates = main.dates;
  return options;
}

void printNotes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "lavex: {}\n", oneLine(note));
}

std::string notesJson(const std::vector<std::string>& notes) {
  return json::objectOf([&](json::Writer& out) { out.key("notes").array(notes); });
}

}  // namespace lavex::client
