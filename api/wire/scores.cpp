#include "api/wire/scores.h"

#include <array>
#include <vector>

#include "api/wire/names.h"

namespace lavex::api {
namespace {

using scoring::Ranking;

constexpr auto kProfitCounted = std::to_array<std::string_view>(
    {"Profit is what settled markets paid, plus what selling everything in running ones would "
     "bring, less what it all cost. It follows trading with a short delay.",
     "One's own markets do not count, nor do wins in a market that one added liquidity to, or with "
     "a question that one wrote or resolved.",
     "The interval shows how much profit varied between markets, so it takes two."});

constexpr auto kSkillCounted = std::to_array<std::string_view>(
    {"Skill is how much one's trades raised the market's log score, per resolved question. That is "
     "the profit in each market, divided by its liquidity and spread over its questions.",
     "Sure things and copying the market earn almost nothing. Questions that ended N/A do not "
     "count, nor do one's own markets, or wins in a market that one funded or with a question "
     "of one's own.",
     "Skill-Brier compares the yes/no prices that one left with always predicting one's own "
     "outcome frequency. It does not affect the rank."});

void writeInterval(json::Writer& out, const std::optional<scoring::Interval>& interval) {
  if (!interval) return;
  out.key("interval").object([&] {
    out.field("low", interval->low);
    out.field("high", interval->high);
  });
}

}  // namespace

void writeSkill(json::Writer& out, const scoring::Skill& skill) {
  out.field("skill", skill.value);
  writeInterval(out, skill.interval);
  out.field("resolved", skill.questions);
  out.field("questions", skill.accuracy ? skill.accuracy->summary.events : 0);
  if (!skill.accuracy) return;
  const scoring::Summary& summary = skill.accuracy->summary;
  out.field("brier", summary.brier);
  out.field("logLoss", summary.logLoss);
  out.field("skillBrier", summary.skillBrier);
  out.field("brierSkillScore", summary.brierSkillScore);
  out.field("edge", skill.accuracy->edge);
  out.field("calibrationError", summary.calibrationError);
}

void writeReliability(json::Writer& out, const scoring::Summary& summary) {
  out.key("reliability").objects(summary.reliability, [&](const scoring::ReliabilityBin& bin) {
    out.field("from", bin.from);
    out.field("to", bin.to);
    out.field("count", bin.count);
    out.field("meanForecast", bin.meanForecast);
    out.field("frequency", bin.frequency);
    writeInterval(out, bin.interval);
  });
}

void writeStateScore(json::Writer& out, const Event& event, const scoring::StateScore& score) {
  out.field("version", event.version);
  out.field("at", event.at);
  out.field("questions", score.questions);
  out.field("logScore", score.logScore);
  out.field("independentLogScore", score.independentLogScore);
  out.field("logBayesFactor", score.logBayesFactor());
  out.field("brier", score.brier);
}

void writeCounted(json::Writer& out, std::span<const Ranking> rankings) {
  std::vector<std::string_view> sentences;
  for (const Ranking by : rankings) {
    const auto& own = by == Ranking::profit ? kProfitCounted : kSkillCounted;
    sentences.insert(sentences.end(), own.begin(), own.end());
  }
  out.key("counted").array(sentences);
}

void writePlacing(RecordWriter& records, json::Writer& out, const scoring::Placing& placing) {
  const scoring::Standing& standing = *placing.standing;
  out.field("rank", placing.rank);
  records.person("account", standing.account);
  out.field("value", placing.value);
  writeInterval(out, placing.interval);
  out.field("resolved", placing.resolved);
  out.field("profit", standing.profit);
  if (standing.skill) out.key("skill").object([&] { writeSkill(out, *standing.skill); });
}

void writeUncountedWin(RecordWriter& records, json::Writer& out, const scoring::UncountedWin& win) {
  records.person("account", win.account);
  records.marketName(win.market);
  out.field("profit", win.profit);
  out.field("reason", nameOf(names("wrote", "resolved", "funded"), win.conflict.kind));
  if (win.conflict.question != 0) records.questionName(win.conflict.question);
}

}  // namespace lavex::api
