#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "api/files/table.h"
#include "tools/modelling/polls/evidence.h"

namespace lavex::polls {

// The names of a poll file's columns. One that is empty is looked for under its usual names.
struct PollColumns {
  // The two candidates: the columns of their shares or, with a row per candidate, their names.
  std::string candidate;
  std::string opponent;
  std::string state;
  std::string start;
  std::string end;
  std::string pollster;
  std::string size;
  std::string population;
  std::string pollId;
  // For a row per candidate.
  std::string answer;
  std::string share;
  std::string questionId;
  // What the state column says for a national poll, besides the usual names.
  std::string national;
};

// The same for a file of votes, with a row per year, state and candidate.
struct HistoryColumns {
  std::string year;
  std::string state;
  std::string party;
  std::string candidate;
  std::string votes;
  // The two sides, as the party column names them.
  std::string ownParty;
  std::string opposingParty;
};

// Each of these sets `notes` to what it left out, assumed or doubts.

Archive readPolls(std::string_view bytes, const PollColumns& columns, double electionDay,
                  files::TableOptions options, files::Notes& notes);

// Gives the archive's states their results, and adds those that nobody polled.
void addHistory(Archive& archive, std::string_view bytes, const HistoryColumns& columns,
                int electionYear, files::TableOptions options, files::Notes& notes);

// What each state is worth, such as its electoral votes, by the nameKey() of its name.
using Weights = std::map<std::string, std::int64_t>;

Weights readWeights(std::string_view bytes, files::TableOptions options, files::Notes& notes);

}  // namespace lavex::polls
