#pragma once

#include <string>
#include <vector>

#include "tools/modelling/html/page.h"
#include "tools/modelling/score/report.h"
#include "tools/terminal/layout.h"

// A report's tables and sentences, the same in the terminal and on the page.
namespace lavex::score {

using html::Section;

// Without those that would be empty.
std::vector<Section> sectionsOf(const Report& report);

// What was read and skipped, certain misses, and drift.
std::vector<std::string> remarksOn(const Report& report);

}  // namespace lavex::score
