#pragma once

#include <string>
#include <string_view>

#include "tools/terminal/layout.h"

// Reports as single pages, with no scripts and nothing to fetch.
namespace lavex::html {

struct Section {
  std::string title;
  // The first row is the header.
  terminal::Rows rows;
  // An 'l' or 'r' for each column.
  std::string alignments;
};

std::string table(const Section& section);

// `body` is HTML already.
std::string page(std::string_view title, std::string_view body);

}  // namespace lavex::html
