#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A workbook stores dates and percentages as plain numbers, which only their formats tell apart.
namespace lavex::files {

enum class NumberFormat : std::uint8_t { plain, percent, date, clock };

// One of those that ECMA-376 numbers, in part 1, section 18.8.30.
NumberFormat builtInFormat(std::size_t id);
// From a code such as "dd/mm/yyyy" or "0.0%".
NumberFormat customFormat(std::string_view code);

// With every digit, in a spelling that has one meaning. Days count from 1900 or from 1904.
std::string numberText(double value, NumberFormat format, bool countsFrom1904);

}  // namespace lavex::files
