#include "tools/modelling/polls/named_column.h"

#include <fmt/core.h>

#include "api/files/text.h"
#include "engine/core/refusal.h"

namespace lavex::polls {
namespace {

std::size_t columnNamed(const files::Table& table, const std::string& name, const char* flag) {
  try {
    return table.column(name);
  } catch (const Refusal& refusal) {
    files::refuseFile(fmt::format("{}: {}", flag, refusal.what()));
  }
}

}  // namespace

void NamedColumn::announce(files::TableOptions& options) const {
  options.columns.push_back(given);
  options.columns.insert(options.columns.end(), usual.begin(), usual.end());
}

std::optional<std::size_t> NamedColumn::findIn(const files::Table& table) const {
  if (!given.empty()) return columnNamed(table, given, flag);
  for (const std::string& name : usual) {
    if (const auto column = table.find({name})) return column;
  }
  return std::nullopt;
}

std::size_t NamedColumn::requireIn(const files::Table& table) const {
  if (const auto column = findIn(table)) return *column;
  return columnNamed(table, usual.empty() ? "" : usual[0], flag);
}

}  // namespace lavex::polls
