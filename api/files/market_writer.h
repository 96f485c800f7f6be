#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace lavex::files {

using TextRows = std::vector<std::vector<std::string>>;

// Rows as CSV that Table reads back, and in which a spreadsheet finds no formula.
std::string csvOf(const TextRows& rows);

// The header and the rows of a market file, for the body of POST /v1/markets with new yes/no and
// numeric questions.
TextRows indicatorTable(const nlohmann::json& market, int digits);

// The whole market file, with the title, the link and the scenarios or factors above the header.
std::string writeMarketFile(const nlohmann::json& market);

}  // namespace lavex::files
