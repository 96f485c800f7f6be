#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/client/table_flags.h"
#include "tools/modelling/polls/archive_files.h"

namespace lavex::client {

// The flags that describe an election's files, which `lavex polls` and `lavex replay` share.
class ElectionFlags {
 public:
  // These, followed by a command's own.
  cli::Flags before(const cli::Flags& own);

  // Reads the files, and notes what it assumed on standard error.
  void load();
  const std::vector<std::string>& notes() const { return notes_; }

  double election() const { return electionDay_; }
  // The day that a flag gives. Refuses one after the election.
  double dayOf(const std::string& text, const char* flag) const;
  // That on which the last poll before the election ended.
  double lastPollDay() const;
  // Refuses a day on which nothing was known of any state.
  polls::Evidence evidenceOn(double day) const;

  // The question about a state.
  std::string titleFor(const std::string& state) const;
  // Whether the candidate won there, if the history has this election too.
  std::optional<bool> outcomeIn(const std::string& state) const;
  // Such as its electoral votes. Either all states have one, or none.
  std::optional<std::int64_t> weightOf(const std::string& state) const;
  // What the weights add up to, and the least that wins.
  std::string totalName() const { return weightFile_.path().empty() ? "Electoral votes" : "Total"; }
  std::int64_t majority() const;

  static std::string dateText(double day);

 private:
  void checkFlags();
  void report(const std::vector<std::string>& sentences);
  void loadWeights();
  // Runs a reader, and keeps its notes. Messages name the file if the command has several.
  void read(const std::string& path,
            const std::function<void(std::string_view, files::Notes&)>& reader);

  std::string pollsPath_;
  SideTable historyFile_{"--history"};
  SideTable weightFile_{"--weights"};
  std::string electionText_;
  std::string question_;
  double bias_ = 0;
  polls::PollColumns columns_;
  polls::HistoryColumns history_;
  files::TableOptions table_;

  double electionDay_ = 0;
  polls::Archive archive_;
  // Both by the state's name.
  std::map<std::string, bool> outcomes_;
  std::map<std::string, std::int64_t> weights_;
  std::vector<std::string> notes_;
};

}  // namespace lavex::client
