#include "tests/simulation/matches.h"

#include <stdexcept>
#include <utility>

#include "tests/simulation/claims.h"

namespace lavex::simulation {

void Matches::notice(Books& books, const Event& event) {
  const auto* fill = event.as<Traded>();
  if (fill == nullptr || fill->counterOrder == 0) {
    if (first_ && !event.is<OrderEnded>()) throw std::runtime_error("a match lacks its other half");
    return;
  }
  const OrderTerms& terms = books.orders.at(fill->order).terms;
  const Money count = Money::fromMicros(fill->shares.at(0).micros.at(terms.whenAbove ? kNo : kYes));
  const double limit = terms.whenAbove ? 1 - terms.threshold : terms.threshold;
  if (fill->shareCost.credits() > count.credits() * limit + kRoundingMax) {
    throw std::runtime_error("an order paid more than its price");
  }
  const std::optional<Traded> first = std::exchange(first_, std::nullopt);
  if (!first) {
    first_ = *fill;
  } else if (first->counterOrder != fill->order || first->shares.at(0).most() != count ||
             first->shareCost + fill->shareCost != count) {
    throw std::runtime_error("a match does not pay for its shares");
  }
}

}  // namespace lavex::simulation
