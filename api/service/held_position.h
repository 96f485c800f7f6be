#pragma once

#include "storage/database.h"

namespace lavex {

struct HeldPosition {
  MarketPtr market;
  Holding holding;
  Position position;
};

// Trading may go on meanwhile, so a position is read together with the state that it reaches.
inline HeldPosition readPosition(Database& database, Id market, Id account) {
  HeldPosition held;
  database.read([&](Queries& queries) {
    held.market = queries.market(market);
    held.holding = queries.holding(market, account).value();
    held.position = queries.position(*held.market, held.holding);
  });
  return held;
}

}  // namespace lavex
