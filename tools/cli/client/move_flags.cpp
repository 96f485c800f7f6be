#include "tools/cli/client/move_flags.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "api/files/indicator_rows.h"
#include "api/files/text.h"
#include "tools/cli/client/market_source.h"

namespace lavex::client {
namespace {

using nlohmann::json;

// A flag's value is read as a file's cell is, so 62% and dates work in both.
files::Cell flagCell(std::string_view flag, const std::string& value) {
  static constexpr files::Spelling kNoHabits;
  return {value, 0, flag, &kNoHabits};
}

std::size_t indexNamed(const json& latent, const char* list, const files::Cell& name) {
  const json entries = latent.value(list, json::array());
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (files::labelKey(entries[index].value("name", "")) == files::labelKey(name.raw))
      return index;
  }
  name.refuse("is not one of this market's");
}

}  // namespace

cli::Flags MoveFlags::flags() {
  return withTableFlags(
      {{"--mean", &mean_, "Drag the latent to this mean"},
       {"--sd", &sd_, "Drag the latent to this sd"},
       {"--factor", &factor_, "The latent to drag, in a market with several"},
       {"--hold", &hold_, "Keep the other latents where they are; otherwise they follow"},
       {"--question", &question_, "Bet on this question: its id, or a part of its title"},
       {"--buy", &buy_, "Buy shares of this answer: YES, NO or a level"},
       {"--from", &from_, "Buy shares of the answers from this number, date or level"},
       {"--to", &to_, "Buy shares of the answers up to this one"},
       {"--amount", &amount_, "The credits to spend on those shares"},
       {"--probability", &probability_, "The question's new price, like 0.62 or 62%"},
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
       {"--move", &move_, "Any move of the API, as JSON"}},
      table_);
}

json MoveFlags::moveOn(const json& market) const {
  const bool drags = mean_ || sd_ || hold_ || !factor_.empty();
  const bool buys = amount_ || !(buy_ + from_ + to_).empty();
  const bool estimates =
      only_ || !(probability_ + median_ + low_ + high_).empty() || (!buys && !question_.empty());
  const bool weighs = !(weights_ + scenario_ + weight_ + split_).empty();
  const bool restates = !state_.empty() && split_.empty();
  if (drags + buys + estimates + weighs + restates + !move_.empty() != 1) {
    throw std::runtime_error(
        "give one move: --buy, --from and --to, --probability, --median, --mean and --sd, "
        "--scenario, --weights, --state or --move");
  }
  if (drags) return drag(market.at("latent"));
  if (!split_.empty()) return proposal(market);
  if (weighs) return onWeights(market.at("latent"));
  if (!state_.empty()) return fromFile(market);
  if (buys || estimates) {
    if (question_.empty() && market.at("indicators").size() > 1)
      flagCell("--question", "").refuse("");
    const json& indicator = findIndicator(market, question_);
    return buys ? purchase(indicator) : onQuestion(indicator);
  }
  json move = json::parse(move_, nullptr, false);
  if (!move.is_object()) flagCell("--move", move_).refuse("is not a JSON object");
  return move;
}

json MoveFlags::drag(const json& latent) const {
  if (latent.contains("classes")) {
    throw std::runtime_error("this market has scenarios: bet with --scenario or --weights");
  }
  json move = {{"kind", "latent"}};
  const json* current = &latent;
  if (latent.contains("factors") || hold_ || !factor_.empty()) {
    const std::size_t factor = indexNamed(latent, "factors", flagCell("--factor", factor_));
    move.update({{"factor", factor}, {"holdOthers", hold_}});
    current = &latent["factors"][factor];
  }
  move["mean"] = mean_.value_or(current->at("mean"));
  move["sd"] = sd_.value_or(current->at("sd"));
  return move;
}

json MoveFlags::onQuestion(const json& indicator) const {
  const json& answers = indicator.at("answers");
  const bool yesNo = answers.at("kind") == "yesNo";
  const auto read = [&](std::string_view flag, const std::string& value) {
    const files::Cell cell = flagCell(flag, value);
    return yesNo ? cell.probability()
                 : files::readValue(cell, answers, files::DatePrecision::period);
  };
  if (!(yesNo ? median_ : probability_).empty()) {
    throw std::runtime_error(yesNo ? "this is a yes/no question: give --probability"
                                   : "this is no yes/no question: give --median, --low and --high");
  }

  json move = {{"kind", only_ ? "price" : "news"}, {"questionId", indicator.at("questionId")}};
  const bool hasEnds = !(low_ + high_).empty();
  if (hasEnds && (probability_ + median_).empty()) {
    move.update({{"kind", "curve"}, {"low", read("--low", low_)}, {"high", read("--high", high_)}});
  } else if (yesNo) {
    if (hasEnds) throw std::runtime_error("give --probability, or --low and --high, not both");
    move["probability"] = read("--probability", probability_);
  } else {
    move["range"] = files::readRange(flagCell("--median", median_), flagCell("--low", low_),
                                     flagCell("--high", high_), answers);
  }
  return move;
}

json MoveFlags::purchase(const json& indicator) const {
  const json& answers = indicator.at("answers");
  const bool isRange = !(from_ + to_).empty();
  if (isRange != buy_.empty()) {
    throw std::runtime_error("say what to buy: either --buy ANSWER, or --from, --to or both");
  }
  if (!amount_) throw std::runtime_error("give the --amount of credits to spend");
  const auto read = [&](std::string_view flag, const std::string& value) {
    return files::readValue(flagCell(flag, value), answers, files::DatePrecision::period);
  };
  json answer = json::object();
  if (answers.at("kind") == "yesNo") {
    const std::optional<bool> yes = files::parseYesNo(buy_);
    if (!yes) throw std::runtime_error("this is a yes/no question: give --buy YES or --buy NO");
    answer = *yes ? "YES" : "NO";
  } else if (isRange) {
    if (!from_.empty()) answer["from"] = read("--from", from_);
    if (!to_.empty()) answer["to"] = read("--to", to_);
  } else if (answers.at("kind") == "ordered") {
    answer = static_cast<int>(read("--buy", buy_));
  } else {
    throw std::runtime_error("this is a number or a date: give --from, --to or both");
  }
  return {{"kind", "buy"},
          {"questionId", indicator.at("questionId")},
          {"answer", answer},
          {"amount", *amount_}};
}

json MoveFlags::onWeights(const json& latent) const {
  if (!latent.contains("classes")) throw std::runtime_error("this market has no scenarios");
  std::vector<double> weights;
  if (!weights_.empty()) {
    if (!(scenario_ + weight_).empty())
      throw std::runtime_error("give --weights or --scenario, not both");
    std::istringstream list(weights_);
    for (std::string part; std::getline(list, part, ',');) {
      weights.push_back(flagCell("--weights", oneLine(part)).probability());
    }
  } else {
    const std::size_t chosen = indexNamed(latent, "classes", flagCell("--scenario", scenario_));
    const double target = flagCell("--weight", weight_).probability();
    for (const json& scenario : latent["classes"]) weights.push_back(scenario.at("weight"));
    const double shrink = (1 - target) / (1 - weights[chosen]);
    for (double& weight : weights) weight *= shrink;
    // A folded scenario's weight is part of its host's.
    weights[latent["classes"][chosen].value("foldedInto", chosen)] += target - weights[chosen];
    weights[chosen] = target;
  }
  return {{"kind", "weights"}, {"weights", weights}};
}

json MoveFlags::proposal(const json& market) const {
  if (scenario_.empty() || !weights_.empty()) {
    throw std::runtime_error("--split needs the new --scenario and its --weight");
  }
  json move = state_.empty() ? json::object() : fromFile(market);
  move.update({{"kind", "scenario"},
               {"name", scenario_},
               {"parent", indexNamed(market.at("latent"), "classes", flagCell("--split", split_))},
               {"weight", flagCell("--weight", weight_).probability()}});
  return move;
}

json MoveFlags::fromFile(const json& market) const {
  return MarketSource(state_, table_).stateMoveFor(market);
}

}  // namespace lavex::client
