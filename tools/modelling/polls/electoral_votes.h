#pragma once

#include <vector>

#include "tools/modelling/polls/archive_files.h"

namespace lavex::polls {

// Empty unless these include the 50 states and the District of Columbia, in a US presidential year
// from 2004 to 2028. Each district of Maine or Nebraska among them takes one of its state's votes,
// and any other place has none.
Weights electoralVotesOf(const std::vector<State>& states, int year, files::Notes& notes);

}  // namespace lavex::polls
