#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/scoring/scorecard.h"
#include "engine/scoring/summary.h"

// How accounts are ranked. docs/modellers/scoring.md says what is counted, and why.
namespace lavex::scoring {

struct ScoredQuestion {
  Id question = 0;
  std::uint32_t indicator = 0;
  bool isYesNo = false;
  // kLeftOut until it has a real answer that is final.
  Category value = kLeftOut;
  // Its resolver and, unless it mirrors a question elsewhere, its creator.
  std::vector<Id> judges;
  // Whether it is final, with a real answer or a percentage.
  bool isResolved = false;
  // Indicator::closedRank. Absent while it is open.
  std::optional<std::uint32_t> closedRank;
};

// What a market's scorecards are held against.
struct ScoreSheet {
  Id market = 0;
  Id creator = 0;
  // Every card holds its account's trades up to this version.
  Version through = 0;
  bool settled = false;
  std::vector<ScoredQuestion> questions;
  // Market::funders.
  std::vector<Id> funders;
};

// `questions` are the market's, in the order of its indicators.
ScoreSheet scoreSheetOf(const Market& market, std::span<const Question> questions);

// One account's part in one market.
struct Entry {
  const ScoreSheet* sheet = nullptr;
  // Blank unless the account traded before a resolution there.
  Scorecard card;
  // See profitNow().
  Money profit;
};

// Of the yes/no prices that an account moved. These are shown, and rank nobody.
struct Accuracy {
  Summary summary;
  // How much the account's trades lowered the market's Brier score, per question.
  double edge = 0;
};

struct Skill {
  // The log-score gain per resolved question.
  double value = 0;
  std::optional<Interval> interval;
  std::size_t questions = 0;
  std::optional<Accuracy> accuracy;
};

// Why an account's wins in a market are not counted.
struct Conflict {
  enum class Kind : std::uint8_t { wrote, resolved, funded };
  Kind kind = Kind::funded;
  // For the first two kinds.
  Id question = 0;
};

struct UncountedWin {
  Id account = 0;
  Id market = 0;
  Money profit;
  Conflict conflict;
};

struct Standing {
  Id account = 0;
  Money profit;
  std::optional<Interval> profitInterval;
  // The markets that count.
  std::size_t markets = 0;
  // Absent until one of them has a resolved question.
  std::optional<Skill> skill;
  // In other people's markets.
  std::vector<UncountedWin> uncounted;
};

Standing standingOf(Id account, std::span<const Entry> entries);

enum class Ranking : std::uint8_t { profit, skill };

struct Placing {
  const Standing* standing = nullptr;
  // From 1. Equal values share a rank.
  std::size_t rank = 0;
  double value = 0;
  std::optional<Interval> interval;
  std::size_t resolved = 0;
};

struct Leaderboard {
  // Best first, and equal values in the order of the standings.
  std::vector<Placing> placings;
  std::size_t belowMinimum = 0;
  // Each ranked account's place in `placings`.
  std::unordered_map<Id, std::size_t> places;
};

Leaderboard rank(std::span<const Standing> standings, Ranking by, std::size_t resolvedMin);

}  // namespace lavex::scoring
