#include "storage/sql/connection.h"

namespace lavex::sql {

std::int64_t Row::integer(int column) const {
  const Value found = value(column);
  if (const auto* number = std::get_if<std::int64_t>(&found)) return *number;
  throw Failure("the database holds text or bytes where a number belongs");
}

std::string_view Row::bytes(int column) const {
  const Value found = value(column);
  if (const auto* blob = std::get_if<Bytes>(&found)) return blob->bytes;
  if (const auto* text = std::get_if<std::string_view>(&found)) return *text;
  throw Failure("the database holds a number where bytes belong");
}

std::int64_t Connection::integer(std::string_view statement, Values values) {
  std::int64_t found = 0;
  query(statement, values, [&](const Row& row) { found = row.integer(0); });
  return found;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

bool isPostgresUrl(std::string_view location) {
  return location.starts_with("postgres://") || location.starts_with("postgresql://");
}

}  // namespace lavex::sql
