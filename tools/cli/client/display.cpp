#include "tools/cli/client/display.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/spelling.h"
#include "api/files/text.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "tools/cli/client/share_text.h"
#include "tools/terminal/layout.h"

namespace lavex::client {
namespace {

using terminal::figure;

std::string statusText(const Question& question, std::span<const double> settlementPrice) {
  std::string status(api::nameOf(api::kStatuses, question.status));
  if (!question.resolution) return status;
  std::string text = outcomeText(*question.resolution, question.terms);
  if (question.resolution->kind == Resolution::Kind::notApplicable) {
    const bool hasPrice = question.terms.answers.isYesNo() && !settlementPrice.empty();
    text = hasPrice ? "cancelled at " + terminal::percent(settlementPrice[kYes]) : "cancelled";
  }
  return fmt::format("{} ({})", text, status);
}

std::string loadingText(const IndicatorView& indicator) {
  std::string text;
  for (const double loading : indicator.loadings) text += fmt::format("{:.2f} ", loading);
  return text;
}

std::string estimateText(const IndicatorView& indicator, const QuestionTerms& question) {
  if (question.answers.isChoice()) return "";
  const auto* range = std::get_if<Range>(&indicator.estimate);
  if (range == nullptr) return terminal::percent(std::get<double>(indicator.estimate));
  return fmt::format("{} {} ({} to {})", valueText(range->median, question), question.unit,
                     valueText(range->low, question), valueText(range->high, question));
}

// Each answer's price and name, for a question with levels or with few bins. For any other,
// those of the tails that hold much of the probability.
std::vector<std::pair<std::string, std::string>> answerPrices(const IndicatorView& indicator,
                                                              const QuestionTerms& question) {
  constexpr std::size_t kBinsListedMax = 8;
  constexpr double kTailListedMin = 0.2;
  const Answers& answers = question.answers;
  const bool listsAll = answers.hasLevels() || indicator.categories.size() <= kBinsListedMax;
  std::vector<std::pair<std::string, std::string>> prices;
  for (int answer = 0; answer < std::ssize(indicator.categories); ++answer) {
    const bool isTail = answers.isBelow(answer) || answers.isAbove(answer);
    const bool isLargeTail = isTail && indicator.categories[answer] >= kTailListedMin;
    if (!listsAll && !isLargeTail) continue;
    prices.emplace_back(terminal::percent(indicator.categories[answer]),
                        "- " + spanText(answer, answer, question));
  }
  return prices;
}

// The answer of a choice whose price changed most.
std::size_t mostMoved(const IndicatorView& before, const IndicatorView& after) {
  const auto change = [&](std::size_t answer) {
    return std::abs(after.categories[answer] - before.categories[answer]);
  };
  return std::ranges::max(json::indices(before.categories.size()), {}, change);
}

// From 0 to 1: the change in probability, or that of a range relative to its width.
double changeBetween(const IndicatorView& before, const IndicatorView& after) {
  if (std::holds_alternative<Distribution>(before.estimate)) {
    const std::size_t answer = mostMoved(before, after);
    return std::abs(after.categories[answer] - before.categories[answer]);
  }
  const auto* from = std::get_if<Range>(&before.estimate);
  if (from == nullptr)
    return std::abs(std::get<double>(after.estimate) - std::get<double>(before.estimate));
  const auto& to = std::get<Range>(after.estimate);
  const double change = std::abs(to.low - from->low) + std::abs(to.median - from->median) +
                        std::abs(to.high - from->high);
  return change / (change + from->high - from->low);
}

}  // namespace

std::string credits(double amount) {
  return Money::fromMicros(std::llround(amount * Money::kMicrosPerCredit)).text();
}

std::string latentText(const View& view, std::span<const std::string> factorNames) {
  std::string text;
  for (const ScenarioView& scenario : view.scenarios) {
    if (scenario.foldedInto) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", scenario.name,
                        terminal::percent(scenario.weight));
  }
  for (std::size_t d = 0; d < view.latents.size(); ++d) {
    text += fmt::format("{}{} mean {}, sd {}", d == 0 ? "" : "; ",
                        factorNames.empty() ? "" : factorNames[d], figure(view.latents[d].mean),
                        figure(view.latents[d].sd));
  }
  return oneLine(text);
}

std::string valueText(double value, const QuestionTerms& question) {
  if (question.answers.kind == AnswerKind::date) {
    return files::isoDate(std::llround(std::clamp(value, -6e13, 2.5e14)));
  }
  if (question.levels.empty()) return figure(value);
  return question.levels[std::lround(std::clamp<double>(value, 0, question.levels.size() - 1))];
}

std::string outcomeText(const Resolution& outcome, const QuestionTerms& question) {
  using Kind = Resolution::Kind;
  const Answers& answers = question.answers;
  const bool isDate = answers.kind == AnswerKind::date;
  if (outcome.kind == Kind::value) return valueText(outcome.value, question);
  if (outcome.kind == Kind::below)
    return (isDate ? "before " : "below ") + valueText(answers.min, question);
  if (outcome.kind == Kind::above)
    return (isDate ? "after " : "above ") + valueText(answers.max, question);
  if (outcome.kind != Kind::price) return std::string(api::nameOf(api::kOutcomes, outcome.kind));
  return answers.isYesNo() ? terminal::percent(outcome.price[kYes] / double{kPriceUnits})
                           : "percentages";
}

std::string impactText(const PriceImpact& impact) {
  return fmt::format("{} credits move a price from {} to {}", credits(impact.amount),
                     terminal::percent(impact.from), terminal::percent(impact.to));
}

void printMarket(const ShownMarket& market) {
  fmt::print("{}\n", oneLine(market.title));
  fmt::print("Market {}, {}, version {}. Liquidity {}, deposit {}, {}.\n", market.id, market.status,
             market.version, figure(market.liquidity), credits(market.deposit),
             terminal::counted(market.betCount, "bet"));
  if (market.status == "open") {
    const PriceImpact impact = priceImpactAt(market.liquidity);
    fmt::print("{}.{}\n", impactText(impact),
               impact.isTooFar() ? " That is too far: `lavex market fund` adds liquidity." : "");
  }
  fmt::print("{}: {}\n\n", market.latentName.empty() ? "Latent" : oneLine(market.latentName),
             latentText(market.view, market.factorNames));

  terminal::Rows rows{
      {"id", "price", market.view.latents.empty() ? "" : "loading", "status", "question"}};
  for (std::size_t index = 0; index < market.questions.size(); ++index) {
    const Question& question = market.questions[index];
    const IndicatorView& shown = market.view.indicators[index];
    rows.push_back({api::idText(question.id),
                    question.resolution ? "" : estimateText(shown, question.terms),
                    loadingText(shown), statusText(question, market.settlementPrices[index]),
                    question.terms.title});
    if (question.resolution) continue;
    for (const auto& [price, name] : answerPrices(shown, question.terms))
      rows.push_back({"", price, "", "", name});
  }
  terminal::printTable(rows, "rrrll");
}

void printOpening(const View& view, std::span<const std::string> factorNames,
                  std::span<const QuestionTerms> questions) {
  fmt::print("It would open at {}:\n\n", latentText(view, factorNames));
  terminal::Rows rows{{"price", view.latents.empty() ? "" : "loading", "question"}};
  for (std::size_t index = 0; index < questions.size(); ++index) {
    const IndicatorView& shown = view.indicators.at(index);
    rows.push_back(
        {estimateText(shown, questions[index]), loadingText(shown), questions[index].title});
    for (const auto& [price, name] : answerPrices(shown, questions[index]))
      rows.push_back({price, "", name});
  }
  terminal::printTable(rows, "rrl");
  fmt::print("\n");
}

void printChanges(const ShownMarket& before, const View& after) {
  constexpr std::size_t kShownMax = 8;
  constexpr double kChangeShownMin = 5e-5;
  fmt::print("Before: {}\nAfter:  {}\n", latentText(before.view, before.factorNames),
             latentText(after, before.factorNames));

  const std::vector<IndicatorView>& earlier = before.view.indicators;
  std::vector<std::pair<double, std::size_t>> moved;
  for (std::size_t index = 0; index < std::min(earlier.size(), after.indicators.size()); ++index) {
    const double change = changeBetween(earlier[index], after.indicators[index]);
    if (change >= kChangeShownMin) moved.emplace_back(-change, index);
  }
  std::ranges::sort(moved);
  terminal::Rows rows;
  for (std::size_t rank = 0; rank < std::min(moved.size(), kShownMax); ++rank) {
    const std::size_t index = moved[rank].second;
    const QuestionTerms& question = before.questions[index].terms;
    if (question.answers.isChoice()) {
      const std::size_t answer = mostMoved(earlier[index], after.indicators[index]);
      rows.push_back({terminal::percent(earlier[index].categories[answer]), "→",
                      terminal::percent(after.indicators[index].categories[answer]),
                      fmt::format("{}: {}", question.title, question.levels[answer])});
      continue;
    }
    rows.push_back({estimateText(earlier[index], question), "→",
                    estimateText(after.indicators[index], question), question.title});
  }
  terminal::printTable(rows, "rlrl");
  if (moved.size() > kShownMax) fmt::print("and {} more\n", moved.size() - kShownMax);
}

void printBet(const ShownMarket& before, std::size_t indicator, const Reply& bet, bool dryRun) {
  const json::Value answer = bet.root();
  const double stake = answer["stake"].number();
  printChanges(before, readView(answer));
  if (const auto shares = answer.list("sharesByAnswer", &json::Value::number); !shares.empty()) {
    const QuestionTerms& question = before.questions.at(indicator).terms;
    fmt::print("{} credits {} {}: {}\n", roundCredits(stake), dryRun ? "would win" : "wins",
               winningsText(shares, question), oneLine(question.title));
  } else {
    fmt::print("{} {} credits, the most that this bet can lose.\n",
               dryRun ? "It would stake" : "Staked", credits(stake));
  }
  if (const double reach = answer["reach"].number(); reach < 1) {
    fmt::print("The budget pays for {} of the move.\n", terminal::percent(reach));
  }
  if (answer.find("shortfall")) fmt::print("The market cannot go as far as was asked.\n");
  if (const auto surcharge = answer.find("surcharge")) {
    fmt::print("The cost includes {} credits for betting against an answer that is not final.\n",
               roundCredits(surcharge->number()));
  }
  if (const auto sets = answer.find("completeSets")) {
    fmt::print("You held the other side too, so {} credits were paid back at once.\n",
               roundCredits(sets->number()));
  }
}

}  // namespace lavex::client
