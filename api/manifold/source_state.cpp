#include "api/manifold/source_state.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "api/manifold/buckets.h"
#include "api/manifold/names.h"
#include "engine/model/limits.h"

namespace lavex::manifold {
namespace {

using Kind = Resolution::Kind;
using Ids = std::vector<std::string>;

double asPrice(double probability) {
  return std::clamp(probability, kProbabilityMin, kProbabilityMax);
}

SourceState yesNoState(double probability, const std::string& resolution) {
  SourceState state{asPrice(probability)};
  if (resolution == "YES" || resolution == "NO") {
    state.resolution = {resolution == "YES" ? Kind::yes : Kind::no};
  } else if (resolution == "MKT") {
    state.resolution = {Kind::price, 0,
                        settlementPriceOf(std::array{1 - probability, probability})};
  } else if (!resolution.empty()) {
    state.resolution = Resolution{};
  }
  return state;
}

// Manifold trades one number and no spread. So the 80% interval reaches a fifth of Manifold's scale
// each way, or less where an end of the scale is near. It always reaches out of the bin at a closed
// end, because a question cannot open with all but no chance of its other answers.
SourceState pseudoNumericState(const Market& market, const Answers& answers) {
  const double price = std::clamp(market.probability, 0.001, 0.999);
  const auto reach = [](double room) { return std::min(0.2, 0.8 * room); };
  Range range{market.valueAt(price), market.valueAt(price - reach(price)),
              market.valueAt(price + reach(1 - price))};
  if (answers.closedMin) range.high = std::max(range.high, answers.edge(0));
  if (answers.closedMax) range.low = std::min(range.low, answers.edge(answers.categories() - 2));
  SourceState state{range};
  if (market.resolution == "MKT")
    state.resolution = {Kind::value, market.valueAt(market.probability)};
  return state;
}

// The answers that the market had when the question was made. Release 0.1 did not record them.
Ids listedAnswers(const Market& market, const QuestionTerms& terms, Time createdAt) {
  if (!terms.sourceAnswers.empty()) return terms.sourceAnswers;
  Ids ids;
  for (const Answer& answer : market.answers) {
    if (answer.createdAt <= createdAt) ids.push_back(answer.id);
  }
  return ids;
}

// The answers that pay anything, in a market whose answers sum to one. Empty until it resolves.
std::vector<const Answer*> winnersOf(const Market& market) {
  std::vector<const Answer*> winners;
  for (const Answer& answer : market.answers) {
    if (market.hasWeights ? answer.probability > 0 : answer.id == market.resolution) {
      winners.push_back(&answer);
    }
  }
  return winners;
}

// For a yes/no question on one answer. "Other" also wins if an answer that was added later does.
SourceState oneAnswerState(const Market& market, const Answer& chosen, const Ids& listed) {
  const auto counts = [&](const Answer* answer) {
    return answer == &chosen ||
           (chosen.isOther && std::ranges::find(listed, answer->id) == listed.end());
  };
  double probability = 0;
  for (const Answer& answer : market.answers)
    probability += counts(&answer) ? answer.probability : 0;
  const auto winners = winnersOf(market);
  if (winners.empty()) return {asPrice(probability)};
  if (std::ranges::all_of(winners, counts)) return yesNoState(probability, "YES");
  return yesNoState(probability, std::ranges::any_of(winners, counts) ? "MKT" : "NO");
}

Resolution resolutionTo(int category, const Answer& bucket, const Answers& answers) {
  if (answers.hasLevels()) return {Kind::value, static_cast<double>(category)};
  if (answers.isBelow(category)) return {Kind::below};
  if (answers.isAbove(category)) return {Kind::above};
  // A midpoint that is read from the text moves or vanishes when the bucket is renamed.
  const double centre = answers.valueAt(category - 0.5);
  const double midpoint = bucket.midpoint.value_or(centre);
  return {Kind::value, answers.categoryOf(midpoint) == category ? midpoint : centre};
}

// The category that holds a Manifold answer. One that was added later counts as "Other".
std::optional<int> categoryHolding(const Answer& answer, const Market& market,
                                   const Ids& byCategory) {
  auto found = std::ranges::find(byCategory, answer.id);
  const auto other = std::ranges::find_if(market.answers, &Answer::isOther);
  if (found == byCategory.end() && other != market.answers.end())
    found = std::ranges::find(byCategory, other->id);
  return found == byCategory.end() ? std::nullopt
                                   : std::optional(static_cast<int>(found - byCategory.begin()));
}

// For a question whose categories are the market's answers.
SourceState categoriesState(const Market& market, const QuestionTerms& terms, Ids byCategory) {
  const Answers& answers = terms.answers;
  // Release 0.1 made a bin of every bucket, and left the tails empty.
  const bool onlyBins = terms.sourceAnswers.empty() && !answers.hasLevels();
  if (onlyBins && !answers.closedMin) byCategory.insert(byCategory.begin(), "");
  if (onlyBins && !answers.closedMax) byCategory.emplace_back();
  if (std::ssize(byCategory) != answers.categories()) return {};

  Distribution prices(byCategory.size());
  for (const Answer& answer : market.answers) {
    if (const auto category = categoryHolding(answer, market, byCategory))
      prices[*category] += asPrice(answer.probability);
  }
  const double total = std::reduce(prices.begin(), prices.end());
  if (total == 0) return {};
  for (double& price : prices) price /= total;
  SourceState state{.estimate = answers.isChoice() ? Estimate(prices) : rangeOf(prices, answers),
                    .prices = prices};

  std::vector<double> weights(byCategory.size());
  std::optional<Resolution> single;
  for (const Answer* winner : winnersOf(market)) {
    const std::optional<int> category = categoryHolding(*winner, market, byCategory);
    // An open-ended bucket that was made a bin covers the tail as well, so a person must choose.
    if (!category || (onlyBins && isOpenEnded(*winner))) return state;
    single = resolutionTo(*category, *winner, answers);
    weights[*category] += winner->probability;
  }
  const bool isShared =
      std::ranges::count_if(weights, [](double weight) { return weight > 0; }) > 1;
  state.resolution = isShared ? Resolution{Kind::price, 0, settlementPriceOf(weights)} : single;
  return state;
}

SourceState stateByType(const Market& market, const QuestionTerms& terms, Time createdAt) {
  const std::string id = answerOfSource(terms.source);
  const bool isYesNoThere = !id.empty() || market.type == Market::Type::binary;
  if (terms.answers.isYesNo() != isYesNoThere) return {};
  if (!id.empty()) {
    const auto answer = std::ranges::find(market.answers, id, &Answer::id);
    if (answer == market.answers.end()) return {};
    if (!market.sumsToOne) return yesNoState(answer->probability, answer->resolution);
    return oneAnswerState(market, *answer, listedAnswers(market, terms, createdAt));
  }
  if (isYesNoThere) return yesNoState(market.probability, market.resolution);
  if (market.type == Market::Type::pseudoNumeric) return pseudoNumericState(market, terms.answers);
  if (!market.sumsToOne) return {};
  return categoriesState(market, terms, listedAnswers(market, terms, createdAt));
}

}  // namespace

SourceState stateOf(const Market& market, const QuestionTerms& terms, Time createdAt) {
  SourceState state = stateByType(market, terms, createdAt);
  if (state.resolution || market.resolution.empty()) return state;
  if (market.resolution == "CANCEL" || (market.resolution == "MKT" && market.sumsToOne)) {
    state.resolution = Resolution{};
  } else {
    state.needsResolver = true;
  }
  return state;
}

}  // namespace lavex::manifold
