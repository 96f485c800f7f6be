#pragma once

#include <string>
#include <vector>

#include "tools/modelling/html/page.h"
#include "tools/modelling/learn/learning.h"

namespace lavex::learn {

// The tables and the sentences are the same in the terminal and on the page. `inFull` adds the
// pairs without the chosen model, and the lesser features.
std::vector<html::Section> sectionsOf(const Learned& learned, bool inFull);
std::vector<std::string> findingsOf(const Learned& learned);

std::string reportJson(const Learned& learned, const std::vector<std::string>& notes);
std::string reportHtml(const Learned& learned, const std::vector<std::string>& notes);

}  // namespace lavex::learn
