#include "tests/shares/markets.h"

#include <algorithm>
#include <cmath>

#include "engine/collateral/bounds/likelihoods.h"
#include "engine/model/tilt_codec.h"
#include "engine/numeric/normal.h"
#include "tests/engine/oracle.h"

namespace lavex::testing {
namespace {

using workload::Random;

double plainLogSum(const std::vector<double>& logs) {
  const double peak = std::ranges::max(logs);
  double sum = 0;
  for (const double log : logs) sum += std::exp(log - peak);
  return peak + std::log(sum);
}

Range rangeAround(const Answers& answers, double median, double half) {
  return {answers.valueAt(median), answers.valueAt(median - half), answers.valueAt(median + half)};
}

// `place` is about -1 to 1.
Estimate estimateAt(const Answers& answers, double place) {
  if (answers.isYesNo()) return logistic(2 * place);
  const double width = answers.categories() - 2;
  return rangeAround(answers, width * (0.5 + 0.25 * place), 0.45 * width);
}

double tiltOf(const State& state, std::size_t indicator, int category) {
  const Tilt* tilt = state.tilts().stored(indicator);
  return tilt == nullptr ? 0 : tilt->logs()[category];
}

}  // namespace

StatePtr openMixed(Random& random, Model model) {
  ModelTerms terms{ContinuousTerms{2035, 8, model == Model::logit ? Link::logit : Link::probit}};
  if (model == Model::scenarios) terms.latent = ScenarioTerms{{"a", "b", "c"}, {0.2, 0.5, 0.3}};
  if (model == Model::factors) terms.latent = FactorTerms{{{0, 1}, {2035, 8}}, {0.3}};
  terms.indicators.resize(kAlwaysOpen + 2);
  terms.indicators[kNumber].answers = {AnswerKind::numeric, 1, 1000, 4, true};
  terms.indicators[kDate].answers = {AnswerKind::date, 1.8e12, 2.2e12, 3};
  terms.indicators[kLevels].answers = {AnswerKind::ordered, 0, 0, 4};
  for (std::size_t i = 0; i < terms.indicators.size(); ++i) {
    auto& [answers, forecast] = terms.indicators[i];
    const double place = random.uniform(-1, 1);
    const double loading = (i == 2 ? -1 : 1) * random.uniform(0.4, 0.8);
    if (model == Model::scenarios) {
      for (const int k : {-1, 0, 1}) {
        forecast.byScenario.push_back(estimateAt(answers, place / 2 + k * loading));
      }
      continue;
    }
    forecast = {estimateAt(answers, place), {loading}};
    if (model == Model::factors) {
      forecast.loadings.insert(forecast.loadings.begin() + static_cast<int>(i % 2),
                               random.uniform(-0.15, 0.15));
    }
  }
  return openState(terms);
}

StatePtr withHistory(StatePtr state, int history) {
  constexpr std::size_t kFirst = kAlwaysOpen, kSecond = kAlwaysOpen + 1;
  switch (history % kHistories) {
    case 1:
      return state->withStatus(kFirst, Status::closed)->withStatus(kSecond, Status::final, kYes);
    case 2:
      return state->withStatus(kFirst, Status::final, kNo)
          ->withStatus(kSecond, Status::provisional, kYes);
    case 3:
      return state->withStatus(kFirst, Status::provisional, kNo)
          ->withStatus(kSecond, Status::final, SettlementPrice{700, 300});
    default:
      return state;
  }
}

StatePtr tilted(const StatePtr& state, std::size_t indicator, std::vector<double> logs) {
  return state->apply(TiltingStep{{{indicator, std::move(logs)}}}.pack());
}

StatePtr tiltedAtRandom(Random& random, StatePtr state, double size) {
  for (std::size_t i = 0; i < state->size(); ++i) {
    if (!state->roster()[i].isOpen() || (i > 0 && random.chance(0.2))) continue;
    std::vector<double> logs(state->roster()[i].answers.categories());
    for (double& log : logs) log = random.uniform(0, size);
    state = tilted(state, i, logs);
  }
  return state;
}

StatePtr contested(Random& random, StatePtr state, int rounds, bool byDrags) {
  const View opening = state->view(Detail::prices);
  StateMove back;
  for (const ScenarioView& scenario : opening.scenarios) back.weights.push_back(scenario.weight);
  for (std::size_t i = 0; i < state->size(); ++i) {
    if (state->roster()[i].isOpen() && state->roster()[i].answers.isYesNo()) {
      back.indicators.push_back({i, {opening.indicators[i].estimate}});
    }
  }
  Move reply = back;
  if (byDrags && !opening.latents.empty()) {
    CloudMove cloud{.correlations = opening.correlations};
    for (const LatentView& latent : opening.latents) {
      cloud.means.push_back(latent.mean);
      cloud.sds.push_back(latent.sd);
    }
    reply = cloud.means.size() > 1 ? Move(cloud) : Move(LatentMove{cloud.means[0], cloud.sds[0]});
  }
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [i, forecast] : back.indicators) {
      state = tilted(state, i, {0, (i == 2 ? -1 : 1) * random.uniform(0.5, 1.5)});
    }
    state = state->plan(reply, 1).after;
  }
  return state;
}

Estimate nearby(Random& random, const Answers& answers, const Estimate& shown) {
  if (answers.isYesNo()) return workload::nudged(random, shown, 1.5);
  const auto [median, low, high] = std::get<Range>(shown);
  const double half = (answers.positionOf(high) - answers.positionOf(low)) / 2;
  return rangeAround(answers, answers.positionOf(median) + random.uniform(-0.3, 0.3) * half,
                     std::max(half, 0.01) * random.uniform(0.85, 1.15));
}

Reference::Reference(const State& state) : roster_(state.roster()) {
  Roster unknown;
  for (const Indicator& indicator : roster_) unknown.push_back({indicator.answers});
  const Mixture table = state.model()->joint(unknown);
  logWeights_ = table.logWeights;
  for (std::size_t i = 0; i < state.size(); ++i) {
    const int categories = table.categories(i);
    auto& rows = logs_.emplace_back(categories + 1, std::vector<double>(table.nodes()));
    std::vector<double> terms(categories);
    for (std::size_t k = 0; k < table.nodes(); ++k) {
      for (int c = 0; c < categories; ++c) {
        rows[c + 1][k] = terms[c] = table.row(i, c)[k] + tiltOf(state, i, c);
      }
      rows[0][k] = plainLogSum(terms);
    }
  }
}

double Reference::logSum(const Outcome& outcome) const {
  std::vector<double> logs = logWeights_;
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    const double* row = logs_[i][outcome[i] + 1].data();
    for (double& log : logs) log += *row++;
  }
  return plainLogSum(logs);
}

Outcome Reference::answersIn(Evidence evidence) const {
  Outcome answers;
  for (const Indicator& indicator : roster_) {
    const bool counts =
        evidence == Evidence::all || (evidence == Evidence::finals && indicator.isFinal());
    answers.push_back(counts ? indicator.value : kLeftOut);
  }
  return answers;
}

std::vector<double> Reference::prices(std::size_t indicator, Evidence evidence) const {
  Outcome outcome = answersIn(evidence);
  const double total = logSum(outcome);
  std::vector<double> prices;
  for (int c = 0; c < roster_[indicator].answers.categories(); ++c) {
    outcome[indicator] = static_cast<Category>(c);
    prices.push_back(std::exp(logSum(outcome) - total));
  }
  return prices;
}

Enumeration::Enumeration(const State& state) {
  Outcome joined;
  forEachOutcome(state.roster(), [&](const Outcome& outcome) {
    outcomes.push_back(outcome);
    joined.insert(joined.end(), outcome.begin(), outcome.end());
  });
  logs = logProbabilities(state.model()->joint(state.roster()), joined);
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    for (std::size_t i = 0; i < state.size(); ++i) logs[at] += tiltOf(state, i, outcomes[at][i]);
  }
}

}  // namespace lavex::testing
