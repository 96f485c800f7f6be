#include "storage/tables.h"

#include <fmt/core.h>

#include <deque>

#include "storage/migrations.h"

namespace lavex {
namespace {

constexpr std::size_t kScannedRowsMax = 2000;

// A row's key, which outlives the row.
struct KeptKey {
  void assign(const sql::Row& row, std::size_t size) {
    values = valuesOf(row, size);
    bytes.clear();
    for (sql::Value& value : values) {
      if (auto* blob = std::get_if<sql::Bytes>(&value))
        blob->bytes = bytes.emplace_back(blob->bytes);
      if (auto* text = std::get_if<std::string_view>(&value)) *text = bytes.emplace_back(*text);
    }
  }

  std::vector<sql::Value> values;
  std::deque<std::string> bytes;
};

}  // namespace

std::vector<TableShape> tableShapes() {
  const std::unique_ptr<sql::Connection> blank = sql::connectSqlite("");
  migrate(*blank, false);
  std::vector<TableShape> tables;
  blank->query(
      "SELECT t.name, c.name, c.pk FROM sqlite_schema AS t, pragma_table_info(t.name) AS c"
      " WHERE t.type = 'table' AND t.name <> 'lavex_schema' ORDER BY t.name, c.pk = 0, c.pk, c.cid",
      {}, [&](const sql::Row& row) {
        if (tables.empty() || tables.back().name != row.bytes(0))
          tables.push_back({std::string(row.bytes(0))});
        tables.back().columns.emplace_back(row.bytes(1));
        tables.back().keySize += row.integer(2) > 0 ? 1 : 0;
      });
  return tables;
}

std::string placeholders(std::size_t count) {
  std::string list = "$1";
  for (std::size_t place = 2; place <= count; ++place) list += fmt::format(", ${}", place);
  return list;
}

std::string columnList(const TableShape& table, std::size_t count) {
  std::string list = table.columns.front();
  for (std::size_t column = 1; column < count; ++column) list += ", " + table.columns[column];
  return list;
}

std::vector<sql::Value> valuesOf(const sql::Row& row, std::size_t count) {
  std::vector<sql::Value> values(count);
  for (std::size_t column = 0; column < count; ++column)
    values[column] = row.value(static_cast<int>(column));
  return values;
}

void scanTable(sql::Connection& connection, const TableShape& table, const sql::RowVisitor& visit) {
  const std::string key = columnList(table, table.keySize);
  KeptKey last;
  for (std::size_t rows = kScannedRowsMax; rows == kScannedRowsMax;) {
    const std::string rest =
        last.values.empty() ? ""
                            : fmt::format("WHERE ({}) > ({})", key, placeholders(table.keySize));
    KeptKey next;
    rows = 0;
    connection.query(fmt::format("SELECT {} FROM {} {} ORDER BY {} LIMIT {}",
                                 columnList(table, table.columns.size()), table.name, rest, key,
                                 kScannedRowsMax),
                     std::span<const sql::Value>(last.values), [&](const sql::Row& row) {
                       visit(row);
                       if (++rows == kScannedRowsMax) next.assign(row, table.keySize);
                     });
    last = std::move(next);
  }
}

}  // namespace lavex
