#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/exchange/records.h"
#include "engine/model/view.h"
#include "tools/cli/client/client.h"

namespace lavex::client {

// The latent and the prices, from the fields `latent` and `indicators` of a market, a preview, a
// bet or a sale.
View readView(const json::Value& holder);

// The title and the answers.
QuestionTerms readShownTerms(const json::Value& question);

// A market as the API shows it. The lists with one entry per indicator are in the same order.
struct ShownMarket {
  explicit ShownMarket(const Reply& reply);

  std::string path() const { return marketPath(id); }
  // The place of the question with this id or title, or else of the only one whose title holds the
  // text. Refuses if there is no such single question.
  std::size_t find(const std::string& question) const;

  std::string id;
  std::string title;
  std::string status;
  Version version;
  double liquidity = 0;
  double deposit = 0;
  std::size_t betCount = 0;
  std::string latentName;
  // Empty unless it has several latents.
  std::vector<std::string> factorNames;
  View view;
  // Each with its id, title, answers, status and resolution.
  std::vector<Question> questions;
  // What each answer pays, for a question that is settled at a price. Empty for any other.
  std::vector<std::vector<double>> settlementPrices;
};

ShownMarket fetchMarket(Client& api, std::string_view market);

// POST /v1/questions/{id}/resolve.
Reply resolveQuestion(Client& api, const Question& question, const Resolution& resolution);

}  // namespace lavex::client
