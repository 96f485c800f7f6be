#include "tools/cli/client/election_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>

#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "tools/modelling/polls/electoral_votes.h"
#include "tools/terminal/layout.h"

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
  return std::floor(static_cast<double>(files::Cell{text, 0, flag, &spelling, true}.date()) /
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
      {"POLLS", &pollsPath_, "A table with a row per poll, or per poll and candidate", true},
      columnFlag("--for", columns_.candidate,
                 "The candidate to forecast: their column, or their name in the rows", true),
      columnFlag("--against", columns_.opponent, "The same for the main opponent", true),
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
       columnFlag("--poll-id", columns_.pollId, "By default poll_id, if it is there"),
       columnFlag("--candidate", columns_.answer,
                  "With a row per candidate, their name; by default answer or candidate_name"),
       columnFlag("--share", columns_.share,
                  "With a row per candidate, their share; by default pct"),
       columnFlag("--question-id", columns_.questionId,
                  "What pairs those rows; by default question_id, or else the other columns"),
       {"--national", &columns_.national,
        "A national poll's state, if not U.S., national or blank"}});
  std::ranges::copy(weightFile_.flags("Each state's weight; US electoral votes need no file"),
                    std::back_inserter(all));
  std::ranges::copy(historyFile_.flags("Votes by year, state and party"), std::back_inserter(all));
  all.insert(all.end(),
             {{"--for-party", &history_.ownParty, "The candidate's party in the history"},
              {"--against-party", &history_.opposingParty, "The opponent's party"},
              columnFlag("--history-year", history_.year, "By default year"),
              columnFlag("--history-state", history_.state, "By default state"),
              columnFlag("--history-party", history_.party,
                         "By default ballot_party, party or party_simplified"),
              columnFlag("--history-candidate", history_.candidate,
                         "By default candidate or candidate_name, if it is there"),
              columnFlag("--history-votes", history_.votes, "By default votes or candidatevotes")});
  return withTableFlags(all, table_);
}

void ElectionFlags::checkFlags() {
  electionDay_ = dayInFlag(electionText_, "--election", table_);
  requireBetween("--bias", bias_, -0.5, 0.5);
  if (question_.empty()) question_ = questionAbout(columns_.candidate);
  if (question_.find(kStatePlace) == std::string::npos)
    refuseField("--question", "must hold {state}");
  if (!historyFile_.path().empty() &&
      (history_.ownParty.empty() || history_.opposingParty.empty() ||
       files::nameKey(history_.ownParty) == files::nameKey(history_.opposingParty))) {
    refuseField("--history", "needs the two sides' parties, as --for-party and --against-party");
  }
}

void ElectionFlags::read(const std::string& path,
                         const std::function<void(std::string_view, files::Notes&)>& reader) {
  const std::string name = historyFile_.path().empty() && weightFile_.path().empty()
                               ? ""
                               : std::filesystem::path(path).filename().string();
  const std::string bytes = files::readBytes(path);
  files::Notes notes;
  files::readNamed(name, [&] { reader(bytes, notes); });
  report(notes.sentences(name));
}

void ElectionFlags::report(const std::vector<std::string>& sentences) {
  printNotes(sentences);
  notes_.insert(notes_.end(), sentences.begin(), sentences.end());
}

void ElectionFlags::load() {
  checkFlags();
  const int year = polls::yearOf(electionDay_);
  read(pollsPath_, [&](std::string_view bytes, files::Notes& notes) {
    archive_ = polls::readPolls(bytes, columns_, electionDay_, table_, notes);
  });
  if (!historyFile_.path().empty()) {
    read(historyFile_.path(), [&](std::string_view bytes, files::Notes& notes) {
      polls::addHistory(archive_, bytes, history_, year, historyFile_.optionsBeside(table_), notes);
    });
  }
  for (const polls::State& state : archive_.states) {
    if (state.results.contains(year)) outcomes_[state.name] = state.results.at(year) > 0;
  }
  loadWeights();
}

void ElectionFlags::loadWeights() {
  const std::vector<polls::State> states = evidenceOn(electionDay_).states;
  const auto assign = [&](const polls::Weights& weights) {
    for (const polls::State& state : states) {
      const auto weight = weights.find(files::nameKey(state.name));
      if (weight == weights.end()) files::refuseFile("no row has " + files::inQuotes(state.name));
      weights_[state.name] = weight->second;
    }
  };
  if (weightFile_.path().empty()) {
    files::Notes notes;
    const polls::Weights votes =
        polls::electoralVotesOf(states, polls::yearOf(electionDay_), notes);
    report(notes.sentences());
    if (!votes.empty()) assign(votes);
    return;
  }
  read(weightFile_.path(), [&](std::string_view bytes, files::Notes& notes) {
    const polls::Weights weights =
        polls::readWeights(bytes, weightFile_.optionsBeside(table_), notes);
    assign(weights);
    if (weights.size() == states.size()) return;
    notes.add(fmt::format("the total leaves out {} with no forecast",
                          terminal::counted(weights.size() - states.size(), "state")));
  });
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
  return outcomes_.contains(state) ? std::optional(outcomes_.at(state)) : std::nullopt;
}

std::optional<std::int64_t> ElectionFlags::weightOf(const std::string& state) const {
  return weights_.contains(state) ? std::optional(weights_.at(state)) : std::nullopt;
}

std::int64_t ElectionFlags::majority() const {
  std::int64_t total = 0;
  for (const auto& [state, weight] : weights_) total += weight;
  return total / 2 + 1;
}

std::string ElectionFlags::dateText(double day) {
  return files::isoDate(static_cast<std::int64_t>(day * polls::kDayMs));
}

}  // namespace lavex::client
