#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "api/files/labels.h"
#include "api/files/repeats.h"
#include "engine/scoring/statistics.h"
#include "tools/modelling/polls/archive_files.h"
#include "tools/modelling/polls/contest.h"
#include "tools/modelling/polls/named_column.h"

namespace lavex::polls {
namespace {

// A candidate's votes on one party's line.
struct BallotLine {
  std::string party;
  std::string candidate;
  std::optional<double> votes;
  std::size_t line = 0;
  // Of a ranked-choice count.
  std::int64_t round = 1;
};

using Ballot = std::vector<BallotLine>;

struct StateVotes {
  std::string name;
  std::map<int, Ballot> years;
};

using Votes = std::map<std::string, StateVotes>;

void dropRepeatedRows(files::Table& table) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (!files::isRowLabel(table, column)) columns.push_back(column);
  }
  const std::vector<std::uint32_t> firsts = files::firstRowsAlike(table, columns);
  table.keepRows([&](std::size_t row) {
    if (firsts[row] == row) return true;
    table.notes().add(table.line(firsts[row]), "a repeated row counts once");
    table.notes().add(table.line(row), "a repeated row counts once");
    return false;
  });
}

Votes readVotes(std::string_view bytes, const HistoryColumns& names, files::TableOptions options,
                files::Notes& notes) {
  const NamedColumn years{"--history-year", names.year, {"year", "cycle"}};
  const NamedColumn states{"--history-state", names.state, {"state", "region", "contest"}};
  // FiveThirtyEight's `party` is that of a primary, and is empty otherwise.
  const NamedColumn parties{
      "--history-party", names.party, {"ballot party", "party", "party simplified"}};
  const NamedColumn candidates{
      "--history-candidate", names.candidate, {"candidate", "candidate name"}};
  const NamedColumn counts{"--history-votes", names.votes, {"votes", "candidate votes"}};
  for (const NamedColumn* column : {&years, &states, &parties, &counts}) column->announce(options);
  files::Table table(bytes, options);
  const std::size_t year = years.requireIn(table);
  const std::size_t state = states.requireIn(table);
  const std::size_t party = parties.requireIn(table);
  const std::size_t count = counts.requireIn(table);
  const std::optional<std::size_t> candidate = candidates.findIn(table);
  const std::optional<std::size_t> round = table.find({"ranked choice round"});
  keepOneContest(table, options);
  dropRepeatedRows(table);
  notes = table.notes();

  files::Memo<std::string> keys;
  const auto keyAt = [&](std::size_t row, std::size_t column) {
    return keys.of(table.cell(row, column), [](const files::Cell& cell) {
      return cell.missing() ? "" : files::nameKey(cell.raw);
    });
  };
  Votes votes;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string key = keyAt(row, state);
    if (isNation(key) || key == "total") {
      notes.add(table.line(row), "left out, since it is for the nation or has no state");
      continue;
    }
    const std::int64_t when = table.cell(row, year).integer();
    if (when < 1000 || when > 9999) table.cell(row, year).refuse("is not a year");
    BallotLine line{
        keyAt(row, party), candidate ? keyAt(row, *candidate) : "", {}, table.line(row)};
    if (const files::Cell cell = table.cell(row, count); !cell.missing()) {
      line.votes = cell.count();
      if (*line.votes < 0 || *line.votes > 1e15) cell.refuse("is not a number of votes");
    }
    if (round && !table.cell(row, *round).missing()) line.round = table.cell(row, *round).integer();
    StateVotes& own = votes[key];
    if (own.name.empty()) own.name = table.cell(row, state).text();
    own.years[static_cast<int>(when)].push_back(std::move(line));
  }
  return votes;
}

// Each round of a ranked-choice count holds the same voters, and the last decides.
void keepLastRounds(Votes& votes, files::Notes& notes) {
  for (auto& [key, state] : votes) {
    for (auto& [year, ballot] : state.years) {
      const std::int64_t last = std::ranges::max(ballot, {}, &BallotLine::round).round;
      std::erase_if(ballot, [&](const BallotLine& line) {
        if (line.round < last) notes.add(line.line, "left out, since a later round follows");
        return line.round < last;
      });
    }
  }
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

  // 0 if the party's own count is missing.
  double votesIn(int year, const Ballot& ballot, files::Notes& notes) const {
    double sum = 0;
    std::vector<std::size_t> ownLines;
    for (const BallotLine& line : ballot) {
      const bool isNominee = !line.candidate.empty() && nominees_.contains({year, line.candidate});
      if (line.party != party_ && !isNominee) continue;
      if (!line.votes && line.party == party_) return 0;
      if (!line.votes) notes.add(line.line, "left out, since its votes are missing");
      if (line.party == party_) ownLines.push_back(line.line);
      sum += line.votes.value_or(0);
    }
    for (std::size_t at = 0; ownLines.size() > 1 && at < ownLines.size(); ++at) {
      notes.add(ownLines[at],
                "added up, as one party's votes in one state and year; if they are of different "
                "stages, keep one with --history-where");
    }
    return sum;
  }

 private:
  std::string party_;
  std::set<std::pair<int, std::string>> nominees_;
};

// "DISTRICT OF COLUMBIA" as "District of Columbia". Codes such as "NSW" and "CD-1" stay.
std::string titleCased(const std::string& name) {
  const icu::Locale& root = icu::Locale::getRoot();
  const icu::UnicodeString whole = icu::UnicodeString::fromUTF8(name);
  if (whole.length() <= 3 || icu::UnicodeString(whole).toUpper(root) != whole) return name;
  std::string title;
  for (const std::string& word : files::listed(name, ' ')) {
    icu::UnicodeString letters = icu::UnicodeString::fromUTF8(word);
    if (!title.empty() && (word == "OF" || word == "AND" || word == "THE")) {
      letters.toLower(root);
    } else if (word.find_first_of("0123456789.") == std::string::npos) {
      letters.toTitle(nullptr, root);
    }
    letters.toUTF8String(title.append(title.empty() ? "" : " "));
  }
  return title;
}

// The states to forecast are those of the last earlier election, so a mistyped year could drop
// most.
void checkLastElection(const std::map<std::string, State>& states, const Votes& votes,
                       int electionYear, files::Notes& notes) {
  constexpr std::size_t kNamesListedMax = 20;
  std::map<int, std::vector<std::string>, std::greater<>> voted;
  for (const auto& [key, state] : states) {
    for (const auto& [year, margin] : state.results) {
      if (year < electionYear) voted[year].push_back(key);
    }
  }
  if (voted.empty()) return;
  const auto& [last, keys] = *voted.begin();
  const int before = voted.size() > 1 ? std::next(voted.begin())->first : last;
  if (2 * keys.size() < voted.at(before).size()) {
    files::refuseFile(fmt::format(
        "line {}: the election of {} has results for only {} of the {} states of {}; check the "
        "year, or leave it out with --history-where",
        votes.at(keys[0]).years.at(last)[0].line, last, keys.size(), voted.at(before).size(),
        before));
  }
  std::string names;
  std::size_t count = 0;
  for (const auto& [key, state] : states) {
    if (state.results.contains(last)) continue;
    const bool wasKnown = !state.polls.empty() || !state.results.empty();
    if (wasKnown && votes.contains(key) && votes.at(key).years.contains(last)) {
      files::refuseFile(fmt::format(
          "line {}: {} has no votes for one side in {}; add them, or leave it out with "
          "--history-where",
          votes.at(key).years.at(last)[0].line, files::inQuotes(votes.at(key).name), last));
    }
    if (++count > kNamesListedMax) continue;
    names += (names.empty() ? "" : ", ") + files::inQuotes(state.name);
  }
  if (count == 0) return;
  notes.add(fmt::format("leaving out what has no result in {}: {}{}", last, names,
                        count > kNamesListedMax ? ", …" : ""));
}

// States keep much of their order from one election to the next. So polls that reverse it are
// likely to be for the other side than the history is.
void doubtSwappedParties(const std::map<std::string, State>& states, int electionYear,
                         files::Notes& notes) {
  constexpr std::size_t kStatesMin = 5;
  constexpr double kCorrelationMin = -0.5;
  std::vector<double> polled;
  std::vector<double> voted;
  std::vector<double> products;
  for (const auto& [key, state] : states) {
    const auto notEarlier = state.results.lower_bound(electionYear);
    if (state.polls.empty() || notEarlier == state.results.begin()) continue;
    polled.push_back(state.polls.back().margin);
    voted.push_back(std::prev(notEarlier)->second);
    products.push_back(polled.back() * voted.back());
  }
  if (polled.size() < kStatesMin) return;
  const double covariance = scoring::mean(products) - scoring::mean(polled) * scoring::mean(voted);
  if (covariance <
      kCorrelationMin * std::sqrt(scoring::variance(polled) * scoring::variance(voted))) {
    notes.add(
        "check that --for-party is the party of --for, since they poll best where it did worst");
  }
}

}  // namespace

void addHistory(Archive& archive, std::string_view bytes, const HistoryColumns& columns,
                int electionYear, files::TableOptions options, files::Notes& notes) {
  Votes votes = readVotes(bytes, columns, std::move(options), notes);
  keepLastRounds(votes, notes);
  const Side own(votes, columns.ownParty, "--for-party");
  const Side other(votes, columns.opposingParty, "--against-party");

  std::map<std::string, State> states;
  for (State& state : archive.states) {
    const std::string key = files::nameKey(state.name);
    states[key] = std::move(state);
  }
  const auto hasVotes = [&](const auto& entry) { return votes.contains(entry.first); };
  if (!states.empty() && std::ranges::none_of(states, hasVotes)) {
    files::refuseFile(fmt::format(
        "the polls name states like {}, and the history like {}; see --history-state",
        files::inQuotes(states.begin()->second.name), files::inQuotes(votes.begin()->second.name)));
  }

  for (const auto& [key, counted] : votes) {
    State& state = states[key];
    if (state.name.empty()) state.name = titleCased(counted.name);
    for (const auto& [year, ballot] : counted.years) {
      const double ours = own.votesIn(year, ballot, notes);
      const double theirs = other.votesIn(year, ballot, notes);
      if (ours > 0 && theirs > 0) {
        state.results[year] = (ours - theirs) / (ours + theirs);
        continue;
      }
      for (const BallotLine& line : ballot) {
        notes.add(line.line, "left out, since one side has no votes in that state and year");
      }
    }
  }
  checkLastElection(states, votes, electionYear, notes);
  doubtSwappedParties(states, electionYear, notes);
  archive.states.clear();
  for (auto& [key, state] : states) archive.states.push_back(std::move(state));
}

}  // namespace lavex::polls
