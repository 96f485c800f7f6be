#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lavex::terminal {

using Rows = std::vector<std::vector<std::string>>;

// Prints aligned columns. `alignments` has an 'l' or 'r' for each. Control characters, with which
// a title could command the terminal, are left out.
void printTable(const Rows& rows, std::string_view alignments);

// "62.0%", with more digits near 0 and 1.
std::string percent(double probability);

// Six significant digits, and no exponent for sizes that people write out.
std::string figure(double value);

// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace lavex::terminal
