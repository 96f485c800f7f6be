#include "tools/cli/client/display.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "api/files/text.h"
#include "engine/core/money.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/client/share_text.h"
#include "tools/terminal/layout.h"

namespace lavex::client {
namespace {

using nlohmann::json;
using terminal::figure;

std::string statusText(const json& indicator) {
  std::string status = indicator.at("status");
  if (!indicator.contains("outcome")) return status;
  const json& outcome = indicator["outcome"];
  std::string text = outcome == "NA" ? "cancelled" : outcomeText(outcome, indicator.at("answers"));
  const json price = indicator.value("settlementPrice", json::array());
  if (outcome == "NA" && !price.empty() && indicator["answers"].at("kind") == "yesNo") {
    text += " at " + terminal::percent(price.at(1));
  }
  return fmt::format("{} ({})", text, status);
}

std::string loadingText(const json& indicator) {
  const json lone =
      indicator.contains("loading") ? json::array({indicator["loading"]}) : json::array();
  std::string text;
  for (const double loading : indicator.value("loadings", lone))
    text += fmt::format("{:.2f} ", loading);
  return text;
}

// In probability, or in widths of the range.
double changeBetween(const json& before, const json& after) {
  if (before.contains("probability") && after.contains("probability")) {
    return std::abs(after["probability"].get<double>() - before["probability"].get<double>());
  }
  if (!before.contains("range") || !after.contains("range")) return 0;
  double change = 0;
  for (const char* part : {"low", "median", "high"}) {
    change += std::abs(after["range"].value(part, 0.0) - before["range"].value(part, 0.0));
  }
  const double width = before["range"].value("high", 0.0) - before["range"].value("low", 0.0);
  return change / (change + width);
}

}  // namespace

void printJson(const json& answer) {
  fmt::print("{}\n", answer.dump(2, ' ', false, json::error_handler_t::replace));
}

std::string credits(const json& amount) {
  return Money::fromMicros(std::llround(amount.get<double>() * Money::kMicrosPerCredit)).text();
}

std::string latentText(const json& latent) {
  if (latent.contains("mean")) {
    return fmt::format("mean {}, sd {}", figure(latent["mean"]), figure(latent.at("sd")));
  }
  std::string text;
  for (const json& scenario : latent.value("classes", json::array())) {
    if (scenario.contains("foldedInto")) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", scenario.value("name", ""),
                        terminal::percent(scenario.at("weight")));
  }
  for (const json& factor : latent.value("factors", json::array())) {
    text += fmt::format("{}{} {}", text.empty() ? "" : "; ", factor.value("name", ""),
                        latentText(factor));
  }
  return oneLine(text);
}

std::string outcomeText(const json& outcome, const json& answers) {
  if (outcome == "BELOW" || outcome == "ABOVE") {
    const bool isAbove = outcome == "ABOVE";
    const char* side = answers.at("kind") == "date" ? (isAbove ? "after" : "before")
                                                    : (isAbove ? "above" : "below");
    return fmt::format("{} {}", side, outcomeText(answers.at(isAbove ? "max" : "min"), answers));
  }
  if (outcome.is_string()) return outcome;
  if (outcome.contains("probability")) return terminal::percent(outcome["probability"]);
  if (outcome.contains("distribution")) return "percentages";
  const double value = outcome;
  if (answers.at("kind") == "date")
    return terminal::isoDate(std::llround(std::clamp(value, -6e13, 2.5e14)));
  if (answers.at("kind") != "ordered") return figure(value);
  const json& levels = answers.at("levels");
  return levels.at(std::lround(std::clamp(value, 0.0, static_cast<double>(levels.size() - 1))));
}

std::string estimateText(const json& estimate, const json& answers) {
  if (estimate.contains("probability")) return terminal::percent(estimate["probability"]);
  if (!estimate.contains("range")) return "";
  const auto part = [&](const char* name) {
    return outcomeText(estimate["range"].at(name), answers);
  };
  return fmt::format("{} {} ({} to {})", part("median"), answers.value("unit", ""), part("low"),
                     part("high"));
}

void printMarket(const json& market) {
  const json& latent = market.at("latent");
  const std::string name = latent.value("name", "");
  fmt::print("{}\n", oneLine(market.value("title", "")));
  fmt::print("Market {}, {}, version {}. Liquidity {}, deposit {}, {}.\n", market.value("id", ""),
             market.value("status", ""), market.value("version", std::int64_t{0}),
             figure(market.at("liquidity")), credits(market.at("deposit")),
             terminal::counted(market.at("betCount"), "bet"));
  fmt::print("{}: {}\n\n", name.empty() ? "Latent" : oneLine(name), latentText(latent));

  terminal::Rows rows{
      {"id", "price", latent.contains("classes") ? "" : "loading", "status", "question"}};
  for (const json& indicator : market.at("indicators")) {
    const bool resolved = indicator.contains("outcome");
    rows.push_back({indicator.at("questionId"),
                    resolved ? "" : estimateText(indicator, indicator.at("answers")),
                    loadingText(indicator), statusText(indicator), indicator.at("title")});
  }
  terminal::printTable(rows, "rrrll");
}

void printChanges(const json& market, const json& answer) {
  constexpr std::size_t kShownMax = 8;
  constexpr double kChangeShownMin = 5e-5;
  fmt::print("Before: {}\nAfter:  {}\n", latentText(market.at("latent")),
             latentText(answer.at("latent")));

  const json& before = market.at("indicators");
  const json& after = answer.at("indicators");
  std::vector<std::pair<double, std::size_t>> moved;
  for (std::size_t index = 0; index < std::min(before.size(), after.size()); ++index) {
    const double change = changeBetween(before[index], after[index]);
    if (change >= kChangeShownMin) moved.emplace_back(-change, index);
  }
  std::ranges::sort(moved);
  terminal::Rows rows;
  for (std::size_t rank = 0; rank < std::min(moved.size(), kShownMax); ++rank) {
    const json& indicator = before[moved[rank].second];
    const json& answers = indicator.at("answers");
    rows.push_back({estimateText(indicator, answers), "→",
                    estimateText(after[moved[rank].second], answers), indicator.at("title")});
  }
  terminal::printTable(rows, "rlrl");
  if (moved.size() > kShownMax) fmt::print("and {} more\n", moved.size() - kShownMax);
}

void printBet(const json& market, const json& move, const json& answer, bool dryRun) {
  printChanges(market, answer);
  if (answer.contains("sharesByAnswer")) {
    const json& indicator = move.contains("questionId")
                                ? findIndicator(market, move["questionId"])
                                : market.at("indicators").at(move.value("index", 0));
    fmt::print("{} credits {} {}: {}\n", roundCredits(answer.at("stake")),
               dryRun ? "would win" : "wins",
               winningsText(answer["sharesByAnswer"], indicator.at("answers")),
               oneLine(indicator.value("title", "")));
  } else {
    fmt::print("{} {} credits, the most that this bet can lose.\n",
               dryRun ? "It would stake" : "Staked", credits(answer.at("stake")));
  }
  if (const double reach = answer.at("reach"); reach < 1) {
    fmt::print("The budget pays for {} of the move.\n", terminal::percent(reach));
  }
  if (answer.contains("shortfall")) fmt::print("The market cannot go as far as was asked.\n");
  if (answer.contains("surcharge")) {
    fmt::print("The cost includes {} credits for betting against an answer that is not final.\n",
               roundCredits(answer["surcharge"]));
  }
  if (answer.contains("completeSets")) {
    fmt::print("You held the other side too, so {} credits were paid back at once.\n",
               roundCredits(answer["completeSets"]));
  }
}

}  // namespace lavex::client
