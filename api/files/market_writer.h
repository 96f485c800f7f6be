#pragma once

#include <string>
#include <vector>

#include "engine/exchange/commands.h"

namespace lavex::files {

using TextRows = std::vector<std::vector<std::string>>;

// Rows as CSV that Table reads back, and in which a spreadsheet finds no formula.
std::string csvOf(const TextRows& rows);

// The header and the rows of a market file, for a market of new yes/no, numeric and choice
// questions.
TextRows indicatorTable(const CreateMarket& market, int digits);

// The whole market file, with the title, the link and the scenarios or factors above the header.
std::string writeMarketFile(const CreateMarket& market);

// Empty unless the market has scenarios, or several latents.
std::vector<std::string> scenarioNames(const CreateMarket& market);
std::vector<std::string> factorNames(const CreateMarket& market);

}  // namespace lavex::files
