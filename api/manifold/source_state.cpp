#include "api/manifold/source_state.h"

#include <algorithm>
#include <array>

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

SourceState pseudoNumericState(const Market& market, const Answers& answers) {
  // It trades one number and no spread, so the interval opens at two fifths of the axis.
  const double position = answers.positionOf(market.value());
  SourceState state{Range{market.value(), answers.valueAt(position - 0.2 * answers.bins),
                          answers.valueAt(position + 0.2 * answers.bins)}};
  if (market.resolution == "MKT") state.resolution = {Kind::value, market.value()};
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
SourceState choiceState(const Market& market, const Answer& chosen, const Ids& listed) {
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
  if (answers.kind == AnswerKind::ordered) return {Kind::value, static_cast<double>(category)};
  if (category == 0) return {Kind::below};
  if (category > answers.bins) return {Kind::above};
  // A midpoint that is read from the text moves or vanishes when the bucket is renamed.
  const double centre = answers.valueAt(category - 0.5);
  const double midpoint = bucket.midpoint.value_or(centre);
  return {Kind::value, answers.categoryOf(midpoint) == category ? midpoint : centre};
}

SourceState bucketsState(const Market& market, const QuestionTerms& terms, Ids byCategory) {
  // Release 0.1 made a bin of every bucket, and left the tails empty.
  const bool onlyBins = terms.sourceAnswers.empty() && terms.answers.kind != AnswerKind::ordered;
  if (onlyBins) {
    byCategory.insert(byCategory.begin(), "");
    byCategory.emplace_back();
  }
  if (std::ssize(byCategory) != terms.answers.categories()) return {};
  std::vector<double> probabilities;
  for (const std::string& id : byCategory) {
    const auto bucket = std::ranges::find(market.answers, id, &Answer::id);
    probabilities.push_back(bucket == market.answers.end() ? 0 : asPrice(bucket->probability));
  }
  if (std::ranges::max(probabilities) == 0) return {};
  SourceState state{rangeOf(probabilities, terms.answers)};
  const auto winners = winnersOf(market);
  std::vector<double> weights(byCategory.size());
  for (const Answer* winner : winners) {
    const auto found = std::ranges::find(byCategory, winner->id);
    // An open-ended bucket that was made a bin covers the tail as well, so a person must choose.
    if (found == byCategory.end() || (onlyBins && isOpenEnded(*winner))) return state;
    const auto category = static_cast<int>(found - byCategory.begin());
    if (winners.size() == 1) state.resolution = resolutionTo(category, *winner, terms.answers);
    weights[category] = winner->probability;
  }
  if (winners.size() > 1) state.resolution = {Kind::price, 0, settlementPriceOf(weights)};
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
    return choiceState(market, *answer, listedAnswers(market, terms, createdAt));
  }
  if (isYesNoThere) return yesNoState(market.probability, market.resolution);
  if (market.type == Market::Type::pseudoNumeric) return pseudoNumericState(market, terms.answers);
  if (!market.sumsToOne) return {};
  return bucketsState(market, terms, listedAnswers(market, terms, createdAt));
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
