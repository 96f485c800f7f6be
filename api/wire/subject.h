#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/json/reader.h"
#include "engine/exchange/records.h"

namespace lavex::api {

// A state with names for its indicators: a market of the exchange's, or one that a client sent.
struct Subject {
  Subject() = default;
  explicit Subject(const Market& market)
      : state(market.state),
        listing(market.listing),
        origin(market.id.value()),
        version(market.version),
        liquidity(market.liquidity),
        backing(market.backing) {}

  std::string questionId(std::size_t indicator) const;
  // The indicator that `holder` names by its field `questionId` or `index`.
  std::size_t indicatorIn(const json::Value& holder) const;
  // The latent that `holder` names by its field `factor`, an index or a name. By default the first.
  std::size_t factorIn(const json::Value& holder) const;

  StatePtr state;
  // Null for a client's market.
  std::shared_ptr<const Listing> listing;
  // A client's own ids. If there are none, an indicator's id is its index.
  std::vector<std::string> ids;
  std::vector<std::string> factorNames;
  // The levels of the question that a request names, where they have been looked up.
  std::vector<std::string> levels;
  // What puts a client's records in order: the market's id or a checksum of its opening, and a
  // count that each trade raises. Both are 0 where a kept state has neither.
  std::int64_t origin = 0;
  Version version = 0;
  // As in Market. The liquidity is 0 until a client gives one.
  double liquidity = 0;
  std::optional<Money> backing;
};

}  // namespace lavex::api
