#include "engine/scoring/standing.h"

#include <algorithm>
#include <utility>

namespace lavex::scoring {
namespace {

struct ResolvedForecast {
  Id question = 0;
  Id market = 0;
  Seq lastTrade = 0;
  double probability = 0;
  double outcome = 0;
  double edge = 0;
};

bool isJudge(Id account, const FinalQuestion& question) {
  return std::ranges::count(question.judges, account) > 0;
}

void addProfit(std::span<const Entry> entries, Standing& standing) {
  std::vector<double> profits;
  std::vector<Id> questions;
  for (const Entry& entry : entries) {
    if (!entry.sheet->settled || entry.sheet->creator == standing.account) continue;
    const auto judged = [&](const auto& question) { return isJudge(standing.account, question); };
    // A judge's losses still count, or resolving one question would hide them.
    if (entry.paidIn <= Money() && std::ranges::any_of(entry.sheet->questions, judged)) continue;
    standing.profit -= entry.paidIn;
    profits.push_back(-entry.paidIn.credits());
    for (const FinalQuestion& question : entry.sheet->questions) {
      if (question.value != kLeftOut) questions.push_back(question.question);
    }
  }
  std::ranges::sort(questions);
  standing.profitQuestions = std::ranges::unique(questions).begin() - questions.begin();
  if (const std::optional<Interval> perMarket = meanInterval(profits)) {
    const auto markets = static_cast<double>(profits.size());
    standing.profitInterval = {markets * perMarket->low, markets * perMarket->high};
  }
}

std::vector<ResolvedForecast> resolvedForecasts(Id account, std::span<const Entry> entries) {
  std::vector<ResolvedForecast> all;
  for (const auto& [sheet, card, paidIn] : entries) {
    if (sheet->creator == account) continue;
    for (const FinalQuestion& question : sheet->questions) {
      const std::size_t index = question.indicator;
      if (!question.isYesNo || question.value == kLeftOut || isJudge(account, question)) continue;
      if (index >= card.forecasts.size() || card.forecasts[index] == 0) continue;
      const double gain = (question.value == kYes ? card.gainsIfYes : card.gainsIfNo)[index];
      // No one forecast can gain more than 1, so neither does correcting a price again and again.
      all.push_back({question.question, sheet->market, card.lastTrade, card.forecasts[index],
                     static_cast<double>(question.value), std::clamp(gain, -1.0, 1.0)});
    }
  }
  return all;
}

// A question that is in several markets counts once: with the latest forecast, and the mean edge.
std::vector<ResolvedForecast> oncePerQuestion(std::vector<ResolvedForecast> all) {
  std::ranges::sort(all, {},
                    [](const auto& one) { return std::pair(one.question, one.lastTrade); });
  std::vector<ResolvedForecast> merged;
  double markets = 0;
  for (ResolvedForecast& forecast : all) {
    if (merged.empty() || merged.back().question != forecast.question) {
      merged.push_back(forecast);
      markets = 1;
      continue;
    }
    forecast.edge = (merged.back().edge * markets + forecast.edge) / (markets + 1);
    ++markets;
    merged.back() = forecast;
  }
  std::ranges::stable_sort(merged, {}, &ResolvedForecast::market);
  return merged;
}

Skill skillOf(const std::vector<ResolvedForecast>& resolved) {
  Forecasts forecasts;
  std::vector<double> gains;
  // One market's questions go right and wrong together.
  std::vector<std::size_t> clusterSizes;
  for (Id market = 0; const ResolvedForecast& forecast : resolved) {
    forecasts.addYesNo(forecast.probability, forecast.outcome);
    gains.push_back(forecast.edge);
    if (std::exchange(market, forecast.market) != forecast.market) clusterSizes.push_back(0);
    ++clusterSizes.back();
  }
  const Losses losses = lossesOf(forecasts);
  Skill skill{summarize(forecasts, losses), mean(gains)};
  skill.value = std::min(skill.edge, skill.summary.skillBrier);
  if (skill.summary.skillBrier < skill.edge) {
    std::ranges::transform(baseRateLosses(forecasts).brier, losses.brier, gains.begin(),
                           std::minus());
  }
  skill.interval = meanInterval(gains, clusterSizes);
  return skill;
}

Placing placingOf(const Standing& standing, Ranking by) {
  if (by == Ranking::profit) {
    return {&standing, 0, standing.profit.credits(), standing.profitInterval,
            standing.profitQuestions};
  }
  if (!standing.skill) return {&standing};
  return {&standing, 0, standing.skill->value, standing.skill->interval,
          standing.skill->summary.events};
}

}  // namespace

ScoreSheet scoreSheetOf(const Market& market, std::span<const Question> questions) {
  ScoreSheet sheet{market.id, market.listing->creator, market.version,
                   market.phase == Phase::settled};
  for (std::uint32_t index = 0; index < questions.size(); ++index) {
    const Indicator& indicator = market.state->roster()[index];
    if (!indicator.isFinal()) continue;
    const Question& question = questions[index];
    std::vector<Id> judges{question.resolver};
    if (question.terms.source.empty()) judges.push_back(question.creator);
    sheet.questions.push_back(
        {question.id, index, indicator.answers.isYesNo(), indicator.value, judges});
  }
  return sheet;
}

Standing standingOf(Id account, std::span<const Entry> entries) {
  Standing standing{account};
  addProfit(entries, standing);
  const std::vector<ResolvedForecast> resolved =
      oncePerQuestion(resolvedForecasts(account, entries));
  if (!resolved.empty()) standing.skill = skillOf(resolved);
  return standing;
}

Leaderboard rank(std::span<const Standing> standings, Ranking by, std::size_t resolvedMin) {
  Leaderboard board;
  for (const Standing& standing : standings) {
    const Placing placing = placingOf(standing, by);
    if (placing.resolved == 0) continue;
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
  }
  return board;
}

}  // namespace lavex::scoring
