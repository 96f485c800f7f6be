#include "tools/cli/client/election_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/market_source.h"

namespace lavex::client {
namespace {

constexpr std::string_view kStatePlace = "{state}";

cli::Flag columnFlag(const char* name, std::string& target, const char* help,
                     bool required = false) {
  return {name, &target, help, required, "", "COLUMN"};
}

double dayInFlag(const std::string& text, const char* flag, const files::TableOptions& table) {
  const files::Spelling spelling{.dayFirst = table.dates == "dmy",
                                 .monthFirst = table.dates == "mdy"};
  return std::floor(static_cast<double>(files::Cell{text, 0, flag, &spelling}.date()) /
                    polls::kDayMs);
}

// "rawpoll_clinton" asks about Clinton.
std::string questionAbout(const std::string& column) {
  std::string name = column.substr(column.rfind('_') + 1);
  if (!name.empty() && name[0] >= 'a' && name[0] <= 'z') name[0] += 'A' - 'a';
  return fmt::format("Will {} win {}?", name, kStatePlace);
}

}  // namespace

cli::Flags ElectionFlags::before(const cli::Flags& own) {
  cli::Flags all{
      {"POLLS", &pollsPath_, "A CSV file with a row per poll", true},
      columnFlag("--for", columns_.candidate, "The share of the candidate to forecast", true),
      columnFlag("--against", columns_.opponent, "The main opponent's share", true),
      {"--election", &electionText_, "The day of the election", true, "", "DATE"}};
  all.insert(all.end(), own.begin(), own.end());
  all.insert(
      all.end(),
      {{"--question", &question_, "The questions' title, like \"Will Smith win {state}?\""},
       {"--bias", &bias_, "The hierarchical model takes this off polled margins; 0.01 is a point"},
       columnFlag("--state", columns_.state, "By default state"),
       columnFlag("--start-date", columns_.start, "By default startdate, if it is there"),
       columnFlag("--end-date", columns_.end,
                  "The day from which a poll is known; by default enddate"),
       columnFlag("--pollster", columns_.pollster, "By default pollster"),
       columnFlag("--sample-size", columns_.size, "By default samplesize"),
       columnFlag("--population", columns_.population, "lv, rv or a; by default population"),
       {"--national", &columns_.national,
        "A national poll's state, if not U.S., national or blank"},
       {"--history", &historyPath_, "Votes by year, state and party", false, "", "FILE"},
       {"--for-party", &history_.ownParty, "The candidate's party in the history"},
       {"--against-party", &history_.opposingParty, "The opponent's party"},
       columnFlag("--history-year", history_.year, "By default year"),
       columnFlag("--history-state", history_.state, "By default state"),
       columnFlag("--history-party", history_.party, "By default party or party_simplified"),
       columnFlag("--history-candidate", history_.candidate,
                  "By default candidate, if it is there"),
       columnFlag("--history-votes", history_.votes, "By default votes or candidatevotes")});
  return withTableFlags(all, table_);
}

void ElectionFlags::load() {
  electionDay_ = dayInFlag(electionText_, "--election", table_);
  requireBetween("--bias", bias_, -0.5, 0.5);
  if (question_.empty()) question_ = questionAbout(columns_.candidate);
  if (question_.find(kStatePlace) == std::string::npos)
    refuseField("--question", "must hold {state}");
  if (!historyPath_.empty() &&
      (history_.ownParty.empty() || history_.opposingParty.empty() ||
       files::nameKey(history_.ownParty) == files::nameKey(history_.opposingParty))) {
    refuseField("--history", "needs the two sides' parties, as --for-party and --against-party");
  }
  archive_ = polls::readPolls(files::readBytes(pollsPath_), columns_, table_);
  if (!historyPath_.empty())
    polls::addHistory(archive_, files::readBytes(historyPath_), history_, table_);
  for (const std::string& note : archive_.notes) fmt::print(stderr, "lavex: {}\n", note);
}

double ElectionFlags::dayOf(const std::string& text, const char* flag) const {
  const double day = dayInFlag(text, flag, table_);
  if (day > electionDay_) refuseField(flag, "must not be after the election");
  return day;
}

double ElectionFlags::lastPollDay() const {
  const polls::Evidence all = evidenceOn(electionDay_);
  std::optional<double> last;
  const auto lookAt = [&](const std::vector<polls::Poll>& polls) {
    for (const polls::Poll& poll : polls) last = std::max(last.value_or(poll.end), poll.end);
  };
  lookAt(all.national);
  for (const polls::State& state : all.states) lookAt(state.polls);
  if (!last) refuseField("--election", "is before every poll");
  return *last;
}

polls::Evidence ElectionFlags::evidenceOn(double day) const {
  polls::Evidence evidence(archive_, day, electionDay_);
  evidence.knownBias = bias_;
  if (evidence.states.empty()) {
    files::refuseFile(
        fmt::format("no state has a poll by {}, or an earlier result", dateText(day)));
  }
  return evidence;
}

std::string ElectionFlags::titleFor(const std::string& state) const {
  return std::string(question_).replace(question_.find(kStatePlace), kStatePlace.size(), state);
}

std::optional<bool> ElectionFlags::outcomeIn(const std::string& state) const {
  const polls::Results& results =
      std::ranges::find(archive_.states, state, &polls::State::name)->results;
  const auto result = results.find(polls::yearOf(electionDay_));
  return result == results.end() ? std::nullopt : std::optional(result->second > 0);
}

std::string ElectionFlags::dateText(double day) {
  return files::isoDate(static_cast<std::int64_t>(day * polls::kDayMs));
}

}  // namespace lavex::client
