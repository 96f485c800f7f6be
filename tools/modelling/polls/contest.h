#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "api/files/table.h"

// Published files hold several contests at once: primaries, other offices and other years.
namespace lavex::polls {

// If a column with one of these names has several values, keeps the rows that have a `wanted` one,
// with a note. Refuses if there is none.
void keepOneKind(files::Table& table, std::initializer_list<std::string_view> columnNames,
                 std::initializer_list<std::string> wanted, const files::TableOptions& options);

// Keeps the general election, and refuses a mix of offices.
void keepOneContest(files::Table& table, const files::TableOptions& options);

// Whether the nameKey() of a state stands for the whole nation.
bool isNation(std::string_view key);

}  // namespace lavex::polls
