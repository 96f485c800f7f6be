#pragma once

#include <string>
#include <vector>

#include "tools/cli/client/shown_market.h"
#include "tools/modelling/bot/opinion.h"
#include "tools/modelling/bot/trial.h"

namespace lavex::client {

// The file in which `lavex bot` keeps a trial from run to run.
class TrialFile {
 public:
  TrialFile(std::string path, Client& api) : path_(std::move(path)), api_(api) {}

  // What both beliefs say of each open question that both give.
  std::vector<bot::TrialEntry> entriesFor(const ShownMarket& market, const StatePtr& state,
                                          const bot::Opinion& champion,
                                          const bot::Opinion& challenger);

  // Adds the entries and the answers that have become final. Bots that share the file take turns.
  bot::TrialResult update(const std::vector<bot::TrialEntry>& entries, bool dryRun);

  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void addOutcomes(bot::Trial& trial);

  std::string path_;
  Client& api_;
  std::vector<std::string> notes_;
};

// Which did better, in sentences.
std::string trialText(const bot::TrialResult& result);
// An object with the field `trial`.
std::string trialJson(const bot::TrialResult& result);

}  // namespace lavex::client
