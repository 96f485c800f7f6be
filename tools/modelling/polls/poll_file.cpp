#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "api/files/text.h"
#include "tools/modelling/polls/archive_files.h"
#include "tools/modelling/polls/named_column.h"
#include "tools/terminal/layout.h"

namespace lavex::polls {
namespace {

constexpr std::size_t kPollsMax = 1'000'000;
// A usual size for a state poll.
constexpr double kSizeAssumed = 600;

struct PollLayout {
  explicit PollLayout(const PollColumns& names)
      : candidate{"--for", names.candidate},
        opponent{"--against", names.opponent},
        state{"--state", names.state, {"state", "region", "contest"}},
        start{"--start-date", names.start, {"start date", "start"}},
        end{"--end-date", names.end, {"end date", "end", "date"}},
        pollster{"--pollster", names.pollster, {"pollster"}},
        size{"--sample-size", names.size, {"sample size", "sample", "size", "n"}},
        population{"--population", names.population, {"population"}} {}

  files::TableOptions announced(files::TableOptions options) const {
    for (const NamedColumn* column : {&candidate, &opponent, &state, &end, &pollster, &size}) {
      column->announce(options);
    }
    return options;
  }

  NamedColumn candidate, opponent, state, start, end, pollster, size, population;
};

void sortByTime(std::vector<Poll>& polls) {
  std::ranges::sort(polls, {}, [](const Poll& poll) {
    return std::tuple(poll.time(), poll.end, poll.unscreened, -poll.size, poll.margin);
  });
}

class PollReader {
 public:
  PollReader(const files::Table& table, const PollLayout& layout, const std::string& national)
      : table_(table),
        candidate_(layout.candidate.requireIn(table)),
        opponent_(layout.opponent.requireIn(table)),
        state_(layout.state.requireIn(table)),
        end_(layout.end.requireIn(table)),
        start_(layout.start.findIn(table).value_or(end_)),
        pollster_(layout.pollster.findIn(table)),
        size_(layout.size.findIn(table)),
        population_(layout.population.findIn(table)),
        nationalKeys_{"", "us", "usa", "national", "unitedstates", files::nameKey(national)} {
    if (candidate_ == opponent_) files::refuseFile("--for and --against name the same column");
  }

  Archive read() {
    if (table_.rows() > kPollsMax) {
      files::refuseFile(fmt::format("the file has more than the limit of {} polls", kPollsMax));
    }
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (table_.cell(row, candidate_).missing() || table_.cell(row, opponent_).missing()) {
        ++unshared_;
      } else {
        pollsOf(table_.cell(row, state_)).push_back(pollIn(row));
      }
    }
    if (unshared_ == table_.rows()) files::refuseFile("the file has no poll of both candidates");
    note(unshared_, "skipping {} without both candidates' shares");
    note(unsized_,
         fmt::format("assuming {} respondents in {{}} without a sample size", kSizeAssumed));
    if (!pollster_) archive_.notes.emplace_back("no column names the pollsters; see --pollster");
    for (auto& [key, state] : states_)
      sortByTime(archive_.states.emplace_back(std::move(state)).polls);
    sortByTime(archive_.national);
    archive_.pollsters = pollsters_.size();
    return std::move(archive_);
  }

 private:
  void note(std::size_t polls, const std::string& pattern) {
    if (polls == 0) return;
    archive_.notes.push_back(fmt::format(fmt::runtime(pattern), terminal::counted(polls, "poll")));
  }

  // Folding a label's case takes long, and few labels differ.
  const std::string& keyOf(const files::Cell& cell) {
    const auto [entry, isNew] = keys_.try_emplace(cell.raw);
    if (isNew && !cell.missing()) entry->second = files::nameKey(cell.text());
    return entry->second;
  }

  std::vector<Poll>& pollsOf(const files::Cell& name) {
    if (nationalKeys_.contains(keyOf(name))) return archive_.national;
    State& state = states_[keyOf(name)];
    if (state.name.empty()) state.name = name.text();
    return state.polls;
  }

  double dayIn(std::size_t row, std::size_t column) const {
    return std::floor(static_cast<double>(table_.cell(row, column).date()) / kDayMs);
  }

  double shareIn(std::size_t row, std::size_t column) const {
    const double share = table_.cell(row, column).number();
    if (share < 0 || share > 100) table_.cell(row, column).refuse("is not a share of the vote");
    return share;
  }

  double sizeIn(std::size_t row) {
    if (!size_ || table_.cell(row, *size_).missing()) {
      ++unsized_;
      return kSizeAssumed;
    }
    const double size = table_.cell(row, *size_).number();
    if (size < 1 || size > 1e9) table_.cell(row, *size_).refuse("is not a number of respondents");
    return size;
  }

  Poll pollIn(std::size_t row) {
    Poll poll{.end = dayIn(row, end_), .size = sizeIn(row)};
    poll.start = table_.cell(row, start_).missing() ? poll.end : dayIn(row, start_);
    if (poll.start > poll.end) table_.cell(row, start_).refuse("is after the poll's end");

    const double own = shareIn(row, candidate_);
    const double other = shareIn(row, opponent_);
    // 47 and 0.47 mean the same. Rounding can take a sum a little past the whole.
    const double decided = std::max(own, other) > 1 ? (own + other) / 100 : own + other;
    const bool mixed = (table_.raw(row, candidate_).ends_with('%') && other > 1) ||
                       (table_.raw(row, opponent_).ends_with('%') && own > 1);
    if (decided > 1.02 || decided < 0.1 || mixed) {
      table_.cell(row, candidate_)
          .refuse("and the opponent's share must add up to 10% to 100%, in one unit");
    }
    poll.margin = (own - other) / (own + other);
    // A unanimous sample is not free of error.
    poll.samplingVariance = std::max(1 - poll.margin * poll.margin, 0.01) / (poll.size * decided);

    if (pollster_) {
      poll.pollster =
          pollsters_.emplace(keyOf(table_.cell(row, *pollster_)), pollsters_.size()).first->second;
    }
    if (population_) {
      const std::string& key = keyOf(table_.cell(row, *population_));
      poll.unscreened =
          key == "rv" || key == "a" || key.starts_with("registered") || key.starts_with("adult");
    }
    return poll;
  }

  const files::Table& table_;
  std::size_t candidate_, opponent_, state_, end_, start_;
  std::optional<std::size_t> pollster_, size_, population_;
  std::set<std::string> nationalKeys_;
  std::map<std::string_view, std::string> keys_;
  std::map<std::string, State> states_;
  std::map<std::string, std::size_t> pollsters_{{"", kUnnamedPollster}};
  std::size_t unshared_ = 0;
  std::size_t unsized_ = 0;
  Archive archive_;
};

}  // namespace

Archive readPolls(std::string_view bytes, const PollColumns& columns, files::TableOptions options) {
  const PollLayout layout(columns);
  const files::Table table(bytes, layout.announced(std::move(options)));
  return PollReader(table, layout, columns.national).read();
}

}  // namespace lavex::polls
