#include "api/wire/scores.h"

#include <array>
#include <vector>

namespace lavex::api {
namespace {

using scoring::Ranking;

constexpr auto kProfitCounted = std::to_array<std::string_view>(
    {"Ranked profit comes from settled markets.",
     "Markets that one funded oneself do not count, nor do wins in a market with a question that "
     "one "
     "wrote or resolved.",
     "The interval shows how much profit varied between markets, so it takes two."});

constexpr auto kSkillCounted = std::to_array<std::string_view>(
    {"Skill counts the resolved yes/no questions whose price one moved, each once, at the price "
     "where "
     "one last left it.",
     "It is the gain in Brier score over always predicting one's own outcome frequency, or over "
     "the "
     "market's prices if that is less. Sure things and copying the market earn nothing.",
     "Markets that one funded oneself do not count, nor do questions that one wrote or resolved, "
     "or "
     "that were cancelled."});

void writeInterval(json::Writer& out, const std::optional<scoring::Interval>& interval) {
  if (!interval) return;
  out.key("interval").object([&] {
    out.field("low", interval->low);
    out.field("high", interval->high);
  });
}

}  // namespace

void writeSkill(json::Writer& out, const scoring::Skill& skill) {
  out.field("questions", skill.summary.events);
  out.field("brier", skill.summary.brier);
  out.field("logLoss", skill.summary.logLoss);
  out.field("skillBrier", skill.summary.skillBrier);
  out.field("brierSkillScore", skill.summary.brierSkillScore);
  out.field("edge", skill.edge);
  out.field("skill", skill.value);
  writeInterval(out, skill.interval);
  out.field("calibrationError", skill.summary.calibrationError);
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

void writeLeaderboard(Queries& queries, json::Writer& out,
                      std::span<const scoring::Standing> standings, Ranking by,
                      std::size_t resolvedMin, std::size_t limit) {
  const scoring::Leaderboard board = scoring::rank(standings, by, resolvedMin);
  out.field("by", by == Ranking::profit ? "profit" : "skill");
  out.field("minResolved", resolvedMin);
  writeCounted(out, {&by, 1});
  out.field("rankedCount", board.placings.size());
  out.field("belowMinimumCount", board.belowMinimum);

  RecordWriter records(queries, out);
  const auto shown = std::span(board.placings).first(std::min(limit, board.placings.size()));
  out.key("items").objects(shown, [&](const scoring::Placing& placing) {
    const scoring::Standing& standing = *placing.standing;
    out.field("rank", placing.rank);
    records.person("account", standing.account);
    out.field("value", placing.value);
    writeInterval(out, placing.interval);
    out.field("resolved", placing.resolved);
    out.field("profit", standing.profit);
    if (standing.skill) out.key("skill").object([&] { writeSkill(out, *standing.skill); });
  });
}

}  // namespace lavex::api
