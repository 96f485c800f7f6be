#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "api/files/notes.h"
#include "tools/modelling/polls/evidence.h"

namespace lavex::polls {

// From the nearest to those who will vote.
enum class Population : std::uint8_t { likely, unstated, registered, adults };

// What one question found among one population. A poll may publish several.
struct Finding {
  Poll poll;
  std::size_t line = 0;
  // Empty where the file has no ids.
  std::string_view pollId;
  Population population = Population::unstated;
  std::uint32_t candidates = 2;
};

// One state's polls, in order of time, each counted once. With `hasRowPerPoll`, rows without an id
// are different polls if their samples differ in size.
std::vector<Poll> pollsFrom(std::vector<Finding> findings, bool hasRowPerPoll, files::Notes& notes);

}  // namespace lavex::polls
