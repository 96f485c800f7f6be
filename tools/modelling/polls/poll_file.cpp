#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "api/files/labels.h"
#include "api/files/lone_dates.h"
#include "tools/modelling/polls/archive_files.h"
#include "tools/modelling/polls/contest.h"
#include "tools/modelling/polls/findings.h"
#include "tools/modelling/polls/match_ups.h"

namespace lavex::polls {
namespace {

constexpr std::size_t kPollsMax = 1'000'000;
// A usual size for a state poll.
constexpr double kSizeAssumed = 600;
// No poll is in the field for so long.
constexpr double kFieldDaysMax = files::kYearSlipDaysMin;
constexpr double kAgeDaysMax = 4 * 365.25;

struct PollLayout {
  explicit PollLayout(const PollColumns& names)
      : state{"--state", names.state, {"state", "region", "contest"}},
        start{"--start-date", names.start, {"start date", "start"}},
        end{"--end-date", names.end, {"end date", "end", "date"}},
        pollster{"--pollster", names.pollster, {"pollster"}},
        size{"--sample-size", names.size, {"sample size", "sample", "size", "n"}},
        population{"--population", names.population, {"population"}},
        id{"--poll-id", names.pollId, {"poll id"}} {}

  NamedColumn state, start, end, pollster, size, population, id;
};

Population populationNamed(const std::string& key) {
  if (key == "lv" || key.starts_with("likely")) return Population::likely;
  if (key == "rv" || key.starts_with("registered")) return Population::registered;
  return key == "a" || key.starts_with("adult") ? Population::adults : Population::unstated;
}

class PollReader {
 public:
  PollReader(files::Table& table, const PollColumns& names, const PollLayout& layout,
             double electionDay)
      : table_(table),
        notes_(table.notes()),
        shares_(table, names),
        state_(layout.state.requireIn(table)),
        end_(layout.end.requireIn(table)),
        start_(layout.start.findIn(table).value_or(end_)),
        pollster_(layout.pollster.findIn(table)),
        size_(layout.size.findIn(table)),
        population_(layout.population.findIn(table)),
        id_(layout.id.findIn(table)),
        nationalKey_(files::nameKey(names.national)),
        electionDay_(electionDay) {}

  Archive read() {
    std::vector<std::size_t> labels{state_, end_};
    for (const auto& column : {pollster_, population_}) {
      if (column) labels.push_back(*column);
    }
    const std::vector<MatchUp> matchUps = shares_.matchUps(table_, labels, id_);
    if (matchUps.empty()) files::refuseFile("the file has no poll of both candidates");
    if (matchUps.size() > kPollsMax) {
      files::refuseFile(fmt::format("the file has more than the limit of {} polls", kPollsMax));
    }
    if (!pollster_) notes_.add("no column names the pollsters; see --pollster");
    for (const MatchUp& matchUp : matchUps) add(matchUp);
    if (places_.empty()) {
      files::refuseFile("no poll ended in the four years up to the day that --election gives");
    }
    ends_.doubt("ended", "poll", notes_);

    Archive archive{.pollsters = pollsters_.size()};
    for (auto& [key, place] : places_) {
      std::vector<Poll> polls =
          pollsFrom(std::move(place.findings), !shares_.hasRowPerCandidate(), notes_);
      if (key.empty()) {
        archive.national = std::move(polls);
      } else {
        archive.states.push_back({place.name, std::move(polls)});
      }
    }
    return archive;
  }

 private:
  struct Place {
    std::string name;
    std::vector<Finding> findings;
  };

  void add(const MatchUp& matchUp) {
    const Finding finding = findingOf(matchUp);
    if (finding.poll.end > electionDay_) {
      return notes_.add(finding.line, "left out, since it ended after the election");
    }
    if (finding.poll.end < electionDay_ - kAgeDaysMax) {
      return notes_.add(finding.line,
                        "left out, since it ended over four years before the election");
    }
    const files::Cell name = table_.cell(matchUp.ownRow, state_);
    const std::string& key = keyOf(name);
    Place& place = places_[isNation(key) || key == nationalKey_ ? "" : key];
    if (place.findings.empty()) place.name = name.text();
    place.findings.push_back(finding);
    ends_.add(finding.poll.end, finding.line);
  }

  // Folding a label's case takes long, and few labels differ.
  const std::string& keyOf(const files::Cell& cell) {
    const auto [entry, isNew] = keys_.try_emplace(cell.raw);
    if (isNew && !cell.missing()) entry->second = files::nameKey(cell.text());
    return entry->second;
  }

  std::optional<double> dayIn(const files::Cell& given) {
    return days_.of(given, [](const files::Cell& cell) -> std::optional<double> {
      if (cell.missing()) return std::nullopt;
      return std::floor(static_cast<double>(cell.date()) / kDayMs);
    });
  }

  // Its dates and its size.
  Poll fieldworkIn(std::size_t row) {
    const files::Cell end = table_.cell(row, end_);
    const files::Cell start = table_.cell(row, start_);
    const std::optional<double> last = dayIn(end);
    if (!last) end.refuse("is not a date");
    Poll poll{.start = dayIn(start).value_or(*last), .end = *last, .size = kSizeAssumed};
    if (poll.start > poll.end) start.refuse("is after the poll's end");
    if (poll.end - poll.start > kFieldDaysMax) {
      start.refuse(fmt::format("is more than {} days before the poll's end, {}; check both years",
                               kFieldDaysMax, files::inQuotes(end.raw)));
    }
    if (!hasSize(row)) return poll;
    poll.size = table_.cell(row, *size_).count();
    if (poll.size < 10 || poll.size > 1e9) {
      table_.cell(row, *size_).refuse("is not a number of respondents");
    }
    return poll;
  }

  bool hasSize(std::size_t row) const { return size_ && !table_.cell(row, *size_).missing(); }

  static double shareIn(const files::Cell& cell) {
    const double share = cell.number();
    if (share < 0 || share > 100) cell.refuse("is not a share of the vote");
    if (share == 0) cell.refuse("is not a share of the vote; leave it empty if it was not asked");
    return share;
  }

  static void readShares(const files::Cell& ours, const files::Cell& theirs, Poll& poll) {
    const double own = shareIn(ours);
    const double other = shareIn(theirs);
    // 47 and 0.47 mean the same. Rounding can take a sum a little past the whole.
    const double decided = std::max(own, other) > 1 ? (own + other) / 100 : own + other;
    const bool mixed = std::max(own, other) > 1 && std::min(own, other) < 1;
    if (decided > 1.02 || decided < 0.1 || mixed) {
      ours.refuse("and the opponent's share must add up to 10% to 100%, in one unit");
    }
    poll.margin = (own - other) / (own + other);
    // A nearly unanimous sample is not free of error.
    poll.samplingVariance = std::max(1 - poll.margin * poll.margin, 0.01) / (poll.size * decided);
  }

  Finding findingOf(const MatchUp& matchUp) {
    const std::size_t row = matchUp.ownRow;
    Finding finding{fieldworkIn(row), table_.line(row), id_ ? table_.raw(row, *id_) : ""};
    Poll& poll = finding.poll;
    if (matchUp.otherRow != row) {
      const Poll twin = fieldworkIn(matchUp.otherRow);
      if (twin.start != poll.start || twin.size != poll.size) {
        files::refuseFile(
            fmt::format("lines {} and {} are one question, but differ in start or size",
                        finding.line, table_.line(matchUp.otherRow)));
      }
    }
    if (!hasSize(row)) notes_.add(finding.line, unsizedRemark_);
    readShares(table_.cell(row, shares_.ownColumn()),
               table_.cell(matchUp.otherRow, shares_.otherColumn()), poll);
    if (pollster_) {
      const std::string& key = keyOf(table_.cell(row, *pollster_));
      poll.pollster = pollsters_.try_emplace(key, pollsters_.size()).first->second;
    }
    if (population_) finding.population = populationNamed(keyOf(table_.cell(row, *population_)));
    poll.unscreened = finding.population >= Population::registered;
    finding.candidates = matchUp.candidates;
    return finding;
  }

  files::Table& table_;
  files::Notes& notes_;
  ShareLayout shares_;
  std::size_t state_, end_, start_;
  std::optional<std::size_t> pollster_, size_, population_, id_;
  std::string nationalKey_;
  double electionDay_;
  std::string unsizedRemark_ =
      fmt::format("assuming {} respondents, for want of a sample size", kSizeAssumed);
  std::unordered_map<std::string_view, std::string> keys_;
  files::Memo<std::optional<double>> days_;
  // The nation's key is empty.
  std::map<std::string, Place> places_;
  std::map<std::string, std::size_t> pollsters_{{"", kUnnamedPollster}};
  files::LoneDates ends_;
};

}  // namespace

Archive readPolls(std::string_view bytes, const PollColumns& columns, double electionDay,
                  files::TableOptions options, files::Notes& notes) {
  const PollLayout layout(columns);
  ShareLayout::announce(columns, options);
  for (const NamedColumn* column : {&layout.state, &layout.end, &layout.pollster, &layout.size}) {
    column->announce(options);
  }
  files::Table table(bytes, options);
  keepOneKind(table, {"cycle"}, {std::to_string(yearOf(electionDay))}, options);
  keepOneContest(table, options);
  Archive archive = PollReader(table, columns, layout, electionDay).read();
  notes = table.notes();
  return archive;
}

}  // namespace lavex::polls
