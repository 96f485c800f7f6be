#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "storage/queries.h"
#include "storage/sql/connection.h"

namespace lavex {

// A SELECT whose conditions depend on a filter. What users wrote goes in only as parameters.
class Selection {
 public:
  // `select` must have a column `circle`.
  Selection(std::string_view select, const Viewer& viewer);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  // Each {} in `test` stands for one of the values.
  template <typename... Values>
  void where(std::string_view test, const Values&... values) {
    addTest(test, {sql::Value(values)...});
  }
  void whereWords(const std::string& search);

  // These two end the statement, so only one can be called, and only once.
  void query(sql::Connection& connection, std::string_view order, std::int64_t count,
             const sql::RowVisitor& visit);
  // The first column of a page's rows, which must be their id.
  Page<Id> newest(sql::Connection& connection, std::string_view idColumn, PageRequest page);

 private:
  void addTest(std::string_view test, const std::vector<sql::Value>& values);

  std::string statement_;
  // What the values of text point into.
  std::deque<std::string> texts_;
  std::vector<sql::Value> values_;
};

}  // namespace lavex
