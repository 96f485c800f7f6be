#include "tools/cli/client/trial_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "api/files/replace.h"
#include "api/files/text.h"
#include "api/wire/ids.h"
#include "engine/core/refusal.h"
#include "storage/sql/file_lock.h"
#include "tools/cli/client/bot_turn.h"
#include "tools/terminal/layout.h"

namespace lavex::client {
namespace {

// Empty where the two cannot be told apart.
std::string_view winnerOf(const bot::TrialResult& result) {
  if (!result.advantage.isSignificant()) return {};
  return result.advantage.mean > 0 ? "challenger" : "champion";
}

// The larger of the two tests', where there are questions enough to trust them.
std::optional<double> pValueOf(const bot::TrialResult& result) {
  const scoring::Advantage& advantage = result.advantage;
  if (result.resolved < scoring::kTestedEventsMin) return std::nullopt;
  return std::max(advantage.pairedT->pValue, advantage.dieboldMariano->pValue);
}

std::string verdictText(const bot::TrialResult& result) {
  const std::optional<double> p = pValueOf(result);
  if (!p) {
    return fmt::format("They cannot be told apart on fewer than {} questions.",
                       scoring::kTestedEventsMin);
  }
  const std::string test = *p < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", *p);
  if (winnerOf(result).empty()) {
    return fmt::format("They cannot be told apart: the gap may be chance ({}).", test);
  }
  return fmt::format("The {} did better, beyond chance ({}).", winnerOf(result), test);
}

}  // namespace

std::vector<bot::TrialEntry> TrialFile::entriesFor(const ShownMarket& market, const StatePtr& state,
                                                   const bot::Opinion& champion,
                                                   const bot::Opinion& challenger) {
  std::set<std::size_t> challenged;
  for (const Revision& revision : challenger.stated.indicators) {
    challenged.insert(revision.indicator);
  }
  const StatePtr championState = champion.stateIn(state);
  const StatePtr challengerState = challenger.stateIn(state);
  std::vector<bot::TrialEntry> entries;
  for (const Revision& revision : champion.stated.indicators) {
    const std::size_t index = revision.indicator;
    if (!challenged.contains(index)) continue;
    const Question& question = market.questions[index];
    entries.push_back({api_.server(), market.id, api::idText(question.id), question.terms.title,
                       championState->prices(index), challengerState->prices(index)});
  }
  const std::size_t lone =
      champion.stated.indicators.size() + challenged.size() - 2 * entries.size();
  if (lone > 0) {
    notes_.push_back(fmt::format("the trial leaves out {} that only one of the beliefs gives",
                                 terminal::counted(lone, "question")));
  }
  return entries;
}

bot::TrialResult TrialFile::update(const std::vector<bot::TrialEntry>& entries, bool dryRun) {
  std::optional<sql::FileLock> lock;
  if (!dryRun) lock.emplace(path_, sql::FileLock::Purpose::writing).lock();
  bot::Trial trial;
  if (std::filesystem::exists(path_)) {
    files::readNamed(path_, [&] { trial = bot::readTrial(files::readBytes(path_)); });
  }
  bot::addEntries(trial, entries);
  addOutcomes(trial);
  // The forecasts cannot be made again, so a failed write must leave the old file whole.
  if (!dryRun) files::replaceBytes(path_, bot::writeTrial(trial));
  return bot::resultOf(trial);
}

void TrialFile::addOutcomes(bot::Trial& trial) {
  std::map<std::string, std::map<std::string, bot::TrialEntry*>> waitingByMarket;
  std::set<std::string> otherServers;
  for (bot::TrialEntry& entry : trial) {
    if (entry.outcome) continue;
    if (entry.server == api_.server()) {
      waitingByMarket[entry.market][entry.question] = &entry;
    } else if (otherServers.insert(entry.server).second) {
      notes_.push_back(fmt::format("the trial's questions at {} wait for a run with that --server",
                                   files::inQuotes(entry.server)));
    }
  }
  for (const auto& [market, waiting] : waitingByMarket) {
    try {
      const api::Subject subject = fetchSubject(api_, market);
      for (std::size_t index = 0; index < subject.ids.size(); ++index) {
        const Indicator& known = subject.state->roster()[index];
        const auto entry = waiting.find(subject.ids[index]);
        if (entry == waiting.end() || !known.isFinal()) continue;
        const bool isSameQuestion =
            std::ssize(entry->second->champion) == known.answers.categories();
        entry->second->outcome = isSameQuestion && known.isDetermined() ? known.value : kLeftOut;
      }
    } catch (const Refusal& refusal) {
      // The account may have left a private tournament, which must not stop its other markets.
      if (refusal.fault() != Fault::notFound) throw;
      notes_.push_back(fmt::format("the trial's market {} is not found", files::inQuotes(market)));
    }
  }
}

std::string trialText(const bot::TrialResult& result) {
  const std::string waiting = fmt::format("The trial is waiting for the answers to {}.",
                                          terminal::counted(result.waiting, "question"));
  if (result.resolved == 0) return "Neither belief has a score yet. " + waiting;
  return fmt::format(
      "On {}, the champion's Brier score is {:.4f} and the challenger's {:.4f}. Lower is "
      "better.\n{}{}",
      terminal::counted(result.resolved, "resolved question"), result.championBrier,
      result.challengerBrier, verdictText(result), result.waiting > 0 ? "\n" + waiting : "");
}

std::string trialJson(const bot::TrialResult& result) {
  return json::objectOf([&](json::Writer& out) {
    out.key("trial").object([&] {
      out.field("resolved", result.resolved);
      out.field("waiting", result.waiting);
      out.field("better", winnerOf(result).empty() ? "neither" : winnerOf(result));
      if (result.resolved == 0) return;
      out.field("championBrier", result.championBrier);
      out.field("challengerBrier", result.challengerBrier);
      out.field("pValue", pValueOf(result));
    });
  });
}

}  // namespace lavex::client
