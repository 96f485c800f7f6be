#include "engine/scoring/standing.h"

#include <algorithm>
#include <utility>

namespace lavex::scoring {
namespace {

// What one account gained on one question, in one market or on average over several.
struct QuestionGain {
  Id question = 0;
  Id market = 0;
  Seq lastTrade = 0;
  double gain = 0;
  // For a yes/no forecast.
  double probability = 0;
  double outcome = 0;
};

bool isJudge(Id account, const ScoredQuestion& question) {
  return std::ranges::count(question.judges, account) > 0;
}

std::optional<Conflict> conflictOf(Id account, const ScoreSheet& sheet) {
  using enum Conflict::Kind;
  for (const ScoredQuestion& question : sheet.questions) {
    if (!isJudge(account, question)) continue;
    const bool isAuthor = question.judges.size() > 1 && question.judges.back() == account;
    return Conflict{isAuthor ? wrote : resolved, question.question};
  }
  if (std::ranges::count(sheet.funders, account) > 0) return Conflict{funded};
  return std::nullopt;
}

// A funder could win from its own deposit. Its losses and a judge's still count, or a small deposit
// or one resolution would hide them.
bool isCounted(Id account, const ScoreSheet& sheet, bool isLoss) {
  return sheet.creator != account && (isLoss || !conflictOf(account, sheet));
}

std::vector<UncountedWin> uncountedWins(Id account, std::span<const Entry> entries) {
  std::vector<UncountedWin> wins;
  for (const Entry& entry : entries) {
    if (entry.profit <= Money() || entry.sheet->creator == account) continue;
    if (const std::optional<Conflict> conflict = conflictOf(account, *entry.sheet)) {
      wins.push_back({account, entry.sheet->market, entry.profit, *conflict});
    }
  }
  return wins;
}

void addProfit(std::span<const Entry> entries, Standing& standing) {
  std::vector<double> profits;
  for (const Entry& entry : entries) {
    if (!isCounted(standing.account, *entry.sheet, entry.profit < Money())) continue;
    standing.profit += entry.profit;
    profits.push_back(entry.profit.credits());
  }
  standing.markets = profits.size();
  if (const std::optional<Interval> perMarket = meanInterval(profits)) {
    const auto markets = static_cast<double>(profits.size());
    standing.profitInterval = {markets * perMarket->low, markets * perMarket->high};
  }
}

// A payoff is on the joint outcome, so a market's gain is spread evenly over the questions that
// were open while the account traded. Price by price, a surprising answer would move the others for
// free, and moving them back would look like foresight.
std::vector<QuestionGain> logScoreGains(Id account, std::span<const Entry> entries) {
  std::vector<QuestionGain> all;
  for (const Entry& entry : entries) {
    const Scorecard& card = entry.card;
    if (!isCounted(account, *entry.sheet, card.gain < 0)) continue;
    const auto wasOpen = [&](const ScoredQuestion& question) {
      return question.indicator < card.forecasts.size() &&
             question.closedRank.value_or(card.closedBefore) >= card.closedBefore;
    };
    const auto count = static_cast<double>(std::ranges::count_if(entry.sheet->questions, wasOpen));
    for (const ScoredQuestion& question : entry.sheet->questions) {
      if (!question.isResolved || !wasOpen(question)) continue;
      all.push_back({question.question, card.market, card.lastTrade, card.gain / count});
    }
  }
  return all;
}

std::vector<QuestionGain> brierGains(Id account, std::span<const Entry> entries) {
  std::vector<QuestionGain> all;
  for (const auto& [sheet, card, profit] : entries) {
    if (sheet->creator == account) continue;
    for (const ScoredQuestion& question : sheet->questions) {
      const std::size_t index = question.indicator;
      if (!question.isYesNo || question.value == kLeftOut || isJudge(account, question)) continue;
      if (index >= card.forecasts.size() || card.forecasts[index] == 0) continue;
      const double gain = (question.value == kYes ? card.gainsIfYes : card.gainsIfNo)[index];
      // No one forecast can gain more than 1, so neither does correcting a price again and again.
      all.push_back({question.question, sheet->market, card.lastTrade, std::clamp(gain, -1.0, 1.0),
                     card.forecasts[index], static_cast<double>(question.value)});
    }
  }
  return all;
}

// A question that is in several markets counts once: with the latest forecast, and the mean gain.
std::vector<QuestionGain> oncePerQuestion(std::vector<QuestionGain> all) {
  std::ranges::sort(all, {},
                    [](const auto& one) { return std::pair(one.question, one.lastTrade); });
  std::vector<QuestionGain> merged;
  double markets = 0;
  for (QuestionGain& one : all) {
    if (merged.empty() || merged.back().question != one.question) {
      merged.push_back(one);
      markets = 1;
      continue;
    }
    one.gain = (merged.back().gain * markets + one.gain) / (markets + 1);
    ++markets;
    merged.back() = one;
  }
  std::ranges::stable_sort(merged, {}, &QuestionGain::market);
  return merged;
}

std::optional<Accuracy> accuracyOf(const std::vector<QuestionGain>& resolved) {
  if (resolved.empty()) return std::nullopt;
  Forecasts forecasts;
  std::vector<double> gains;
  for (const QuestionGain& one : resolved) {
    forecasts.addYesNo(one.probability, one.outcome);
    gains.push_back(one.gain);
  }
  return Accuracy{summarize(forecasts, lossesOf(forecasts)), mean(gains)};
}

std::optional<Skill> skillOf(Id account, std::span<const Entry> entries) {
  std::vector<double> gains;
  // One market's questions go right and wrong together.
  std::vector<std::size_t> clusterSizes;
  for (Id market = 0; const QuestionGain& one : oncePerQuestion(logScoreGains(account, entries))) {
    gains.push_back(one.gain);
    if (std::exchange(market, one.market) != one.market) clusterSizes.push_back(0);
    ++clusterSizes.back();
  }
  if (gains.empty()) return std::nullopt;
  // Within one market every question has the same gain, which tells nothing of luck.
  return Skill{mean(gains),
               clusterSizes.size() > 1 ? meanInterval(gains, clusterSizes) : std::nullopt,
               gains.size(), accuracyOf(oncePerQuestion(brierGains(account, entries)))};
}

Placing placingOf(const Standing& standing, Ranking by) {
  const std::size_t resolved = standing.skill ? standing.skill->questions : 0;
  if (by == Ranking::profit) {
    return {&standing, 0, standing.profit.credits(), standing.profitInterval, resolved};
  }
  if (!standing.skill) return {&standing};
  return {&standing, 0, standing.skill->value, standing.skill->interval, resolved};
}

}  // namespace

ScoreSheet scoreSheetOf(const Market& market, std::span<const Question> questions) {
  ScoreSheet sheet{market.id, market.listing->creator, market.version,
                   market.phase == Phase::settled};
  sheet.funders = market.funders;
  for (std::uint32_t index = 0; index < questions.size(); ++index) {
    const Indicator& indicator = market.state->roster()[index];
    const Question& question = questions[index];
    ScoredQuestion& scored = sheet.questions.emplace_back(ScoredQuestion{
        question.id, index, indicator.answers.isYesNo(), kLeftOut, {question.resolver}});
    if (question.terms.source.empty()) scored.judges.push_back(question.creator);
    if (!indicator.isOpen()) scored.closedRank = indicator.closedRank;
    if (!indicator.isFinal() || market.refunds) continue;
    scored.value = indicator.value;
    // In a cancelled market a question can be N/A, whatever becomes of it elsewhere.
    const bool isPercentage = question.resolution &&
                              question.resolution->kind == Resolution::Kind::price &&
                              indicator.price == question.resolution->price;
    scored.isResolved = indicator.value != kLeftOut || isPercentage;
  }
  return sheet;
}

Standing standingOf(Id account, std::span<const Entry> entries) {
  Standing standing{account};
  addProfit(entries, standing);
  standing.skill = skillOf(account, entries);
  standing.uncounted = uncountedWins(account, entries);
  return standing;
}

Leaderboard rank(std::span<const Standing> standings, Ranking by, std::size_t resolvedMin) {
  Leaderboard board;
  for (const Standing& standing : standings) {
    const Placing placing = placingOf(standing, by);
    if (by == Ranking::profit ? standing.markets == 0 : !standing.skill) continue;
    if (placing.resolved >= resolvedMin) {
      board.placings.push_back(placing);
    } else {
      ++board.belowMinimum;
    }
  }
  std::ranges::stable_sort(board.placings, std::greater(), &Placing::value);
  for (std::size_t place = 0; place < board.placings.size(); ++place) {
    const bool tied = place > 0 && board.placings[place].value == board.placings[place - 1].value;
    board.placings[place].rank = tied ? board.placings[place - 1].rank : place + 1;
    board.places.emplace(board.placings[place].standing->account, place);
  }
  return board;
}

}  // namespace lavex::scoring
