#pragma once

#include <optional>
#include <string>

#include "tools/cli/client/flags.h"
#include "tools/modelling/polls/archive_files.h"

namespace lavex::client {

// The flags that describe an election's files, which `lavex polls` and `lavex replay` share.
class ElectionFlags {
 public:
  // These, followed by a command's own.
  cli::Flags before(const cli::Flags& own);

  // Reads the files, and notes what it assumed on standard error.
  void load();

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

  static std::string dateText(double day);

 private:
  std::string pollsPath_;
  std::string historyPath_;
  std::string electionText_;
  std::string question_;
  double bias_ = 0;
  polls::PollColumns columns_;
  polls::HistoryColumns history_;
  files::TableOptions table_;

  double electionDay_ = 0;
  polls::Archive archive_;
};

}  // namespace lavex::client
