#pragma once

#include <string>
#include <string_view>

#include "api/files/table.h"
#include "tools/modelling/polls/evidence.h"

namespace lavex::polls {

// The names of a poll file's columns. One that is empty is looked for under its usual names.
struct PollColumns {
  // The two candidates' shares.
  std::string candidate;
  std::string opponent;
  std::string state;
  std::string start;
  std::string end;
  std::string pollster;
  std::string size;
  std::string population;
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

Archive readPolls(std::string_view bytes, const PollColumns& columns, files::TableOptions options);

// Gives the archive's states their results, and adds those that nobody polled.
void addHistory(Archive& archive, std::string_view bytes, const HistoryColumns& columns,
                files::TableOptions options);

}  // namespace lavex::polls
