#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

// The API's answers as text for people.
namespace lavex::client {

void printJson(const nlohmann::json& answer);

// Credits without needless zeros.
std::string credits(const nlohmann::json& amount);

// "mean 0.5, sd 1", or each scenario's weight.
std::string latentText(const nlohmann::json& latent);

// The probability or range in `estimate`, for a question with these `answers`.
std::string estimateText(const nlohmann::json& estimate, const nlohmann::json& answers);

// A resolution, or a value on the question's axis.
std::string outcomeText(const nlohmann::json& outcome, const nlohmann::json& answers);

void printMarket(const nlohmann::json& market);

// How the latent and the prices that moved most differ between a market and a bet's or sale's
// answer.
void printChanges(const nlohmann::json& market, const nlohmann::json& answer);

// The same for the answer to `move`, and then what it costs and what its shares win.
void printBet(const nlohmann::json& market, const nlohmann::json& move,
              const nlohmann::json& answer, bool dryRun);

}  // namespace lavex::client
