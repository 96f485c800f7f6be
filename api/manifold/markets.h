#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/exchange/records.h"

// A Manifold market, as its API shows it.
namespace lavex::manifold {

struct Answer {
  std::string id;
  std::string text;
  // The last price, or what it pays: after MKT, or once several winners' weights are known.
  double probability = 0;
  std::optional<double> midpoint;
  Time createdAt = 0;
  // Whether it is "Other", which stands for every answer that is not listed yet.
  bool isOther = false;
  // Set only in a market whose answers resolve separately.
  std::string resolution;
};

struct Market {
  enum class Type : std::uint8_t { binary, pseudoNumeric, choice, number, date };

  std::string id;
  std::string url;
  std::string question;
  std::string description;
  Type type = Type::binary;
  Time closesAt = 0;
  // YES, NO, MKT, CANCEL, CHOOSE_MULTIPLE, the winning answer's id, or empty.
  std::string resolution;

  // The price of a binary or pseudo-numeric market. After MKT, the price that it resolved to.
  double probability = 0;
  double min = 0;
  double max = 0;
  bool logScale = false;

  // Lowest first if all have midpoints.
  std::vector<Answer> answers;
  bool sumsToOne = false;
  bool hasWeights = false;

  bool isClosedAt(Time now) const { return closesAt != 0 && closesAt <= now; }
  bool awaitsWeights() const { return resolution == "CHOOSE_MULTIPLE" && !hasWeights; }
  // The value that a price stands for in a pseudo-numeric market.
  double valueAt(double price) const;
};

// From the answer of GET /v0/market/{id}. Refuses other text, and the kinds of market that hold no
// question.
Market readMarket(std::string_view json);
// From the answer of GET /v0/market/{id}/prob, which holds the weights of several winners.
void readWeights(Market& market, std::string_view json);

[[noreturn]] void refuseMarket(std::string_view problem);

}  // namespace lavex::manifold
