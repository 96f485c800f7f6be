#include "tools/cli/client/move_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "api/files/indicator_rows.h"
#include "api/files/text.h"
#include "api/wire/requests.h"
#include "api/wire/shares.h"

namespace lavex::client {
namespace {

// A flag's value is read as a file's cell is, so 62% and dates work in both.
files::Cell flagCell(std::string_view flag, const std::string& value) { return {value, 0, flag}; }

double valueInFlag(std::string_view flag, const std::string& value, const QuestionTerms& question) {
  return files::readValue(flagCell(flag, value), question, files::DatePrecision::period);
}

// The place of the item with this name. `nameOf` gives an item's name.
template <class Items, class NameOf = std::identity>
std::size_t indexNamed(const Items& items, const files::Cell& name, NameOf nameOf = {}) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (files::labelKey(std::invoke(nameOf, items[index])) == files::labelKey(name.raw))
      return index;
  }
  name.refuse("is not one of this market's");
}

}  // namespace

std::size_t indicatorBoughtBy(const Move& move) {
  if (const auto* news = std::get_if<NewsMove>(&move)) return news->indicator;
  const auto* buy = std::get_if<BuyMove>(&move);
  return buy != nullptr ? buy->indicator : 0;
}

cli::Flags MoveFlags::flags() {
  return reading_.after(
      {{"--mean", &mean_, "Drag the latent to this mean"},
       {"--sd", &sd_, "Drag the latent to this sd"},
       {"--factor", &factor_, "The latent to drag, in a market with several"},
       {"--hold", &hold_, "Keep the other latents where they are; otherwise they follow"},
       {"--question", &question_, "Bet on this question: its id, or a part of its title"},
       {"--buy", &buy_, "Buy shares of this answer: YES, NO, a choice or a level"},
       {"--against", &against_, "Buy shares of every choice or level but this one"},
       {"--from", &from_, "Buy shares of the answers from this number, date or level"},
       {"--to", &to_, "Buy shares of the answers up to this one"},
       {"--amount", &amount_, "The credits to spend on those shares"},
       {"--probability", &probability_, "The question's new price, like 0.62 or 62%"},
       {"--answer", &answer_, "The choice or level that --probability is for"},
       {"--distribution", &distribution_, "Every answer's new price, like 20%,70%,10%"},
       {"--median", &median_, "A number's or date's new median"},
       {"--low", &low_,
        "With --median, the 10th percentile. Without, the forecast if the latent is low"},
       {"--high", &high_,
        "With --median, the 90th percentile. Without, the forecast if it is high"},
       {"--only", &only_, "Move this question alone; otherwise the latent and the others follow"},
       {"--scenario", &scenario_, "Bet on this scenario"},
       {"--weight", &weight_, "The scenario's new weight; the others keep their proportions"},
       {"--split", &split_,
        "Propose --scenario as a part of this one, with the forecasts in --state"},
       {"--weights", &weights_, "Every scenario's new weight, like 20%,30%,50%"},
       {"--state", &state_, "A market file with new forecasts for any of the questions"},
       {"--move", &move_, "Any move of the API, as JSON"}});
}

EncodedMove MoveFlags::moveOn(const ShownMarket& market) const {
  const bool drags = mean_ || sd_ || hold_ || !factor_.empty();
  const bool buys = amount_ || !(buy_ + against_ + from_ + to_).empty();
  const bool estimates =
      only_ || !(probability_ + answer_ + distribution_ + median_ + low_ + high_).empty() ||
      (!buys && !question_.empty());
  const bool weighs = !(weights_ + scenario_ + weight_ + split_).empty();
  const bool restates = !state_.empty() && split_.empty();
  if (drags + buys + estimates + weighs + restates + !move_.empty() != 1) {
    throw std::runtime_error(
        "give one move: --buy, --against, --from and --to, --probability, --distribution, "
        "--median, --mean and --sd, "
        "--scenario, --weights, --state or --move");
  }
  if (!move_.empty()) return asGiven(market);
  const Move move = [&]() -> Move {
    if (drags) return drag(market);
    if (!split_.empty()) return proposal(market);
    if (weighs) return onWeights(market.view.scenarios);
    if (restates) return fromFile(market);
    return buys ? purchase(market) : onQuestion(market);
  }();
  return {json::objectOf([&](json::Writer& out) { api::writeMove(out, move, market.questions); }),
          indicatorBoughtBy(move)};
}

// The server checks the move. Only its question is read here, to word the server's answer.
EncodedMove MoveFlags::asGiven(const ShownMarket& market) const {
  std::optional<json::Document> given;
  try {
    given.emplace(move_);
  } catch (const Refusal&) {
    flagCell("--move", move_).refuse("is not a JSON object");
  }
  const auto id = given->root().optional("questionId", &json::Value::text);
  return {move_,
          id ? market.find(*id) : given->root().optional("index", &json::Value::index).value_or(0)};
}

std::size_t MoveFlags::indicatorIn(const ShownMarket& market) const {
  if (question_.empty() && market.questions.size() > 1)
    flagCell("--question", question_).refuse("");
  return market.find(question_);
}

Move MoveFlags::drag(const ShownMarket& market) const {
  if (!market.view.scenarios.empty()) {
    throw std::runtime_error("this market has scenarios: bet with --scenario or --weights");
  }
  const bool needsFactor = !market.factorNames.empty() || hold_ || !factor_.empty();
  const std::size_t factor =
      needsFactor ? indexNamed(market.factorNames, flagCell("--factor", factor_)) : 0;
  const LatentView& current = market.view.latents.at(factor);
  return LatentMove{mean_.value_or(current.mean), sd_.value_or(current.sd), factor, hold_};
}

Move MoveFlags::onQuestion(const ShownMarket& market) const {
  const std::size_t indicator = indicatorIn(market);
  const QuestionTerms& question = market.questions[indicator].terms;
  const auto moveTo = [&](const Estimate& estimate) -> Move {
    if (only_) return PriceMove{indicator, estimate};
    return NewsMove{indicator, estimate};
  };
  if (question.answers.isChoice() || !(answer_ + distribution_).empty()) {
    return moveTo(distributionFor(question, market.view.indicators[indicator].categories));
  }
  const bool yesNo = question.answers.isYesNo();
  const auto read = [&](std::string_view flag, const std::string& value) {
    return yesNo ? flagCell(flag, value).probability() : valueInFlag(flag, value, question);
  };
  if (!(yesNo ? median_ : probability_).empty()) {
    throw std::runtime_error(yesNo ? "this is a yes/no question: give --probability"
                                   : "this is no yes/no question: give --median, --low and --high");
  }
  const bool hasEnds = !(low_ + high_).empty();
  if (hasEnds && (probability_ + median_).empty()) {
    return CurveMove{indicator, read("--low", low_), read("--high", high_)};
  }
  if (yesNo && hasEnds)
    throw std::runtime_error("give --probability, or --low and --high, not both");
  if (yesNo) return moveTo(read("--probability", probability_));
  return moveTo(files::readRange(flagCell("--median", median_), flagCell("--low", low_),
                                 flagCell("--high", high_), question));
}

// All the prices from --distribution, or else one from --answer and --probability, beside which the
// other answers keep their proportions.
Distribution MoveFlags::distributionFor(const QuestionTerms& question, Distribution prices) const {
  if (question.answers.isYesNo())
    throw std::runtime_error("this is a yes/no question: give only --probability");
  if (!(median_ + low_ + high_).empty() ||
      distribution_.empty() == (answer_ + probability_).empty()) {
    throw std::runtime_error("give either --distribution, or one --answer with its --probability");
  }
  if (!distribution_.empty()) {
    std::string list = distribution_;
    if (list.find('|') == std::string::npos) std::ranges::replace(list, ',', '|');
    return files::readDistribution(flagCell("--distribution", list), prices.size());
  }
  if (!question.answers.hasLevels())
    throw std::runtime_error("this is a number or a date: give --median or --distribution");
  const auto answer = static_cast<std::size_t>(valueInFlag("--answer", answer_, question));
  const double target = flagCell("--probability", probability_).probability();
  const double shrink = (1 - target) / (1 - prices.at(answer));
  for (double& price : prices) price *= shrink;
  prices[answer] = target;
  return prices;
}

Move MoveFlags::purchase(const ShownMarket& market) const {
  const std::size_t indicator = indicatorIn(market);
  const QuestionTerms& question = market.questions[indicator].terms;
  const bool isRange = !(from_ + to_).empty();
  if (isRange + !buy_.empty() + !against_.empty() != 1) {
    throw std::runtime_error(
        "say what to buy: --buy ANSWER, --against ANSWER, or --from, --to or both");
  }
  if (!amount_) throw std::runtime_error("give the --amount of credits to spend");
  const auto read = [&](std::string_view flag, const std::string& value) {
    return value.empty() ? std::nullopt : std::optional(valueInFlag(flag, value, question));
  };
  api::AnswerSpan span;
  if (question.answers.isYesNo()) {
    const std::optional<bool> yes = files::parseYesNo(buy_);
    if (!yes) throw std::runtime_error("this is a yes/no question: give --buy YES or --buy NO");
    span.first = span.last = *yes ? kYes : kNo;
  } else if (isRange) {
    if (question.answers.isChoice()) {
      throw std::runtime_error("choices have no order: give --buy or --against");
    }
    const std::optional<double> from = read("--from", from_);
    const std::optional<double> to = read("--to", to_);
    if (from && to && *to < *from) refuseField("--to", "must not be below --from");
    const std::optional<api::AnswerSpan> between = api::spanBetween(from, to, question.answers);
    if (!between) throw std::runtime_error("that range lies beyond the question's closed end");
    span = *between;
  } else if (question.answers.hasLevels()) {
    span.first = span.last = static_cast<Category>(
        valueInFlag(buy_.empty() ? "--against" : "--buy", buy_ + against_, question));
  } else {
    throw std::runtime_error("this is a number or a date: give --from, --to or both");
  }
  return BuyMove{indicator, span.first, span.last, Money::fromCredits(*amount_, "--amount"),
                 !against_.empty()};
}

Move MoveFlags::onWeights(const std::vector<ScenarioView>& scenarios) const {
  if (scenarios.empty()) throw std::runtime_error("this market has no scenarios");
  std::vector<double> weights;
  if (!weights_.empty()) {
    if (!(scenario_ + weight_).empty())
      throw std::runtime_error("give --weights or --scenario, not both");
    std::istringstream list(weights_);
    for (std::string part; std::getline(list, part, ',');) {
      weights.push_back(flagCell("--weights", oneLine(part)).probability());
    }
  } else {
    const std::size_t chosen =
        indexNamed(scenarios, flagCell("--scenario", scenario_), &ScenarioView::name);
    const double target = flagCell("--weight", weight_).probability();
    for (const ScenarioView& scenario : scenarios) weights.push_back(scenario.weight);
    const double shrink = (1 - target) / (1 - weights[chosen]);
    for (double& weight : weights) weight *= shrink;
    // A folded scenario's weight counts in that of the scenario it is folded into.
    weights[scenarios[chosen].foldedInto.value_or(chosen)] += target - weights[chosen];
    weights[chosen] = target;
  }
  return WeightsMove{weights};
}

Move MoveFlags::proposal(const ShownMarket& market) const {
  if (scenario_.empty() || !weights_.empty()) {
    throw std::runtime_error("--split needs the new --scenario and its --weight");
  }
  return ProposalMove{
      scenario_,
      indexNamed(market.view.scenarios, flagCell("--split", split_), &ScenarioView::name),
      flagCell("--weight", weight_).probability(),
      state_.empty() ? std::vector<Revision>() : fromFile(market).indicators};
}

StateMove MoveFlags::fromFile(const ShownMarket& market) const {
  const MarketSource source(state_, reading_);
  notes_ = source.notes();
  return source.stateMoveFor(market);
}

}  // namespace lavex::client
