#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "storage/sql/connection.h"

// Whole tables, for copies and audits.
namespace lavex {

struct TableShape {
  std::string name;
  // The primary key's come first.
  std::vector<std::string> columns;
  std::size_t keySize = 0;
};

// Every table that the migrations make.
std::vector<TableShape> tableShapes();

// "$1, $2, $3"
std::string placeholders(std::size_t count);
// "a, b", for the first `count` columns.
std::string columnList(const TableShape& table, std::size_t count);
std::vector<sql::Value> valuesOf(const sql::Row& row, std::size_t count);

// Visits every row in order of key, reading a page at a time.
void scanTable(sql::Connection& connection, const TableShape& table, const sql::RowVisitor& visit);

}  // namespace lavex
