#include "tools/modelling/fit/choice_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/numeric/vector.h"
#include "tools/modelling/fit/components.h"

namespace lavex::fit {
namespace {

std::vector<double> meanScoresByAnswer(const Design& design, std::size_t index,
                                       const Components& components) {
  const Item& item = design.items[index];
  const Question& question = *item.question;
  std::vector<double> means(question.choices.size());
  for (std::size_t pattern = 0; pattern < design.counts.size(); ++pattern) {
    const double score = dot(components.scores[pattern], components.correlations[index]);
    addScaled(means, design.counts[pattern] * score,
              design.features[pattern].subspan(item.answer, means.size()));
  }
  for (std::size_t c = 0; c < means.size(); ++c)
    means[c] /= question.answered * question.frequencies[c];
  return means;
}

void sortByScore(Question& question) {
  std::vector<std::size_t> order(question.choices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t c) { return question.scores[c]; });
  const Question before{
      .choices = question.choices, .frequencies = question.frequencies, .scores = question.scores};
  std::vector<double> ranks(order.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    ranks[order[rank]] = static_cast<double>(rank);
    question.choices[rank] = before.choices[order[rank]];
    question.frequencies[rank] = before.frequencies[order[rank]];
    question.scores[rank] = before.scores[order[rank]];
  }
  for (double& answer : question.answers) {
    if (!std::isnan(answer)) answer = ranks[static_cast<std::size_t>(answer)];
  }
}

}  // namespace

void orderChoices(Cases& cases, std::size_t factors) {
  constexpr int kRounds = 20;
  if (std::ranges::none_of(cases.questions, &Question::isChoice)) return;
  const Design design(cases);
  // fitFactors() refuses so few questions.
  if (design.items.size() <= factors) return;
  for (int round = 0; round < kRounds; ++round) {
    const Components components = principalComponents(design, factors);
    for (std::size_t index = 0; index < design.items.size(); ++index) {
      Question& question = cases.questions[design.items[index].question - cases.questions.data()];
      if (question.isChoice()) question.setScores(meanScoresByAnswer(design, index, components));
    }
  }
  for (Question& question : cases.questions) {
    if (question.isChoice()) sortByScore(question);
  }
}

}  // namespace lavex::fit
