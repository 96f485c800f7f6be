#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/scoring/scorecard.h"
#include "engine/scoring/summary.h"

// How accounts are ranked. docs/scoring.md says what is counted, and why.
namespace lavex::scoring {

// An indicator whose resolution is final.
struct FinalQuestion {
  Id question = 0;
  std::uint32_t indicator = 0;
  bool isYesNo = false;
  // kLeftOut for N/A.
  Category value = kLeftOut;
  // Its resolver and, unless it mirrors a question elsewhere, its creator.
  std::vector<Id> judges;
};

// The outcomes that a market's scorecards are held against.
struct ScoreSheet {
  Id market = 0;
  Id creator = 0;
  // Every card holds its account's trades up to this version.
  Version through = 0;
  bool settled = false;
  std::vector<FinalQuestion> questions;
};

// `questions` are the market's, in the order of its indicators.
ScoreSheet scoreSheetOf(const Market& market, std::span<const Question> questions);

// One account's part in one market.
struct Entry {
  const ScoreSheet* sheet = nullptr;
  Scorecard card;
  Money paidIn;
};

struct Skill {
  Summary summary;
  // How much the account's trades lowered the market's Brier score, per question.
  double edge = 0;
  // The lesser of Skill-Brier and the edge: neither sure things nor the market's own prices earn
  // any.
  double value = 0;
  std::optional<Interval> interval;
};

struct Standing {
  Id account = 0;
  Money profit;
  std::optional<Interval> profitInterval;
  // The resolved questions of the markets that `profit` comes from.
  std::size_t profitQuestions = 0;
  // Absent without a resolved forecast.
  std::optional<Skill> skill;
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
  // Best first.
  std::vector<Placing> placings;
  std::size_t belowMinimum = 0;
};

Leaderboard rank(std::span<const Standing> standings, Ranking by, std::size_t resolvedMin);

}  // namespace lavex::scoring
