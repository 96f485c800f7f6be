#include <fmt/core.h>

#include <map>
#include <set>

#include "api/files/text.h"
#include "tools/modelling/polls/archive_files.h"
#include "tools/modelling/polls/named_column.h"

namespace lavex::polls {
namespace {

// A candidate's votes on one party's line.
struct BallotLine {
  std::string party;
  std::string candidate;
  double votes = 0;
};

struct StateVotes {
  std::string name;
  std::map<int, std::vector<BallotLine>> years;
};

using Votes = std::map<std::string, StateVotes>;

Votes readVotes(std::string_view bytes, const HistoryColumns& names, files::TableOptions options) {
  const NamedColumn years{"--history-year", names.year, {"year", "cycle"}};
  const NamedColumn states{"--history-state", names.state, {"state", "region", "contest"}};
  const NamedColumn parties{"--history-party", names.party, {"party", "party simplified"}};
  const NamedColumn candidates{"--history-candidate", names.candidate, {"candidate"}};
  const NamedColumn counts{"--history-votes", names.votes, {"votes", "candidate votes"}};
  for (const NamedColumn* column : {&years, &states, &parties, &counts}) column->announce(options);
  const files::Table table(bytes, options);
  const std::size_t year = years.requireIn(table);
  const std::size_t state = states.requireIn(table);
  const std::size_t party = parties.requireIn(table);
  const std::size_t count = counts.requireIn(table);
  const std::optional<std::size_t> candidate = candidates.findIn(table);

  Votes votes;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::int64_t when = table.cell(row, year).integer();
    if (when < 1000 || when > 9999) table.cell(row, year).refuse("is not a year");
    const double number = table.cell(row, count).number();
    if (number < 0 || number > 1e15) table.cell(row, count).refuse("is not a number of votes");
    const files::Cell name = table.cell(row, state);
    if (name.empty()) name.refuse("");
    StateVotes& own = votes[files::nameKey(name.raw)];
    if (own.name.empty()) own.name = name.text();
    const bool isNamed = candidate && !table.cell(row, *candidate).missing();
    own.years[static_cast<int>(when)].push_back(
        {files::nameKey(table.raw(row, party)),
         isNamed ? files::nameKey(table.raw(row, *candidate)) : "", number});
  }
  return votes;
}

// One side's votes. Its nominee's count on any line, since a small party may nominate them too.
class Side {
 public:
  Side(const Votes& votes, const std::string& party, const char* flag)
      : party_(files::nameKey(party)) {
    for (const auto& [key, state] : votes) {
      for (const auto& [year, lines] : state.years) {
        const BallotLine* top = nullptr;
        for (const BallotLine& line : lines) {
          if (line.party == party_ && (top == nullptr || line.votes > top->votes)) top = &line;
        }
        if (top != nullptr) nominees_.emplace(year, top->candidate);
      }
    }
    if (!nominees_.empty()) return;
    files::refuseFile(fmt::format("no row of the history has the party {}; see {}",
                                  files::inQuotes(party), flag));
  }

  double votesIn(int year, const std::vector<BallotLine>& lines) const {
    double sum = 0;
    for (const BallotLine& line : lines) {
      const bool isNominee = !line.candidate.empty() && nominees_.contains({year, line.candidate});
      if (line.party == party_ || isNominee) sum += line.votes;
    }
    return sum;
  }

 private:
  std::string party_;
  std::set<std::pair<int, std::string>> nominees_;
};

}  // namespace

void addHistory(Archive& archive, std::string_view bytes, const HistoryColumns& columns,
                files::TableOptions options) {
  const Votes votes = readVotes(bytes, columns, std::move(options));
  const Side own(votes, columns.ownParty, "--for-party");
  const Side other(votes, columns.opposingParty, "--against-party");

  std::map<std::string, State> states;
  std::string unmatched;
  std::size_t matched = 0;
  for (State& state : archive.states) {
    const std::string key = files::nameKey(state.name);
    matched += votes.count(key);
    if (!votes.contains(key))
      unmatched += (unmatched.empty() ? "" : ", ") + files::inQuotes(state.name);
    states[key] = std::move(state);
  }
  if (matched == 0 && !states.empty()) {
    files::refuseFile(fmt::format(
        "the polls name states like {}, and the history like {}; see --history-state",
        files::inQuotes(states.begin()->second.name), files::inQuotes(votes.begin()->second.name)));
  }
  if (!unmatched.empty())
    archive.notes.push_back("leaving out what the history lacks: " + unmatched);

  for (const auto& [key, counted] : votes) {
    State& state = states[key];
    if (state.name.empty()) state.name = counted.name;
    for (const auto& [year, lines] : counted.years) {
      const double ours = own.votesIn(year, lines);
      const double theirs = other.votesIn(year, lines);
      if (ours + theirs > 0) state.results[year] = (ours - theirs) / (ours + theirs);
    }
  }
  archive.states.clear();
  for (auto& [key, state] : states) archive.states.push_back(std::move(state));
}

}  // namespace lavex::polls
