#include "engine/exchange/deadlines.h"

#include <algorithm>
#include <vector>

#include "engine/exchange/orders.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/tournaments.h"

namespace lavex {
namespace {

// In indicators: a change of one copies all those of its market.
constexpr std::size_t kDeadlineWorkMax = 40'000;
constexpr std::size_t kWorkPerEvent = 150;

}  // namespace

bool Deadlines::hasTime() {
  Books& books = context_.books;
  for (; counted_ < books.journal.size(); ++counted_) {
    const Event& event = books.journal[counted_];
    work_ += kWorkPerEvent;
    if (event.is<IndicatorChanged>()) work_ += books.markets.at(event.market).state->size();
  }
  return work_ < kDeadlineWorkMax;
}

bool Deadlines::meetQuestion(Id id) {
  const Question* question = context_.books.questions.find(id);
  if (question == nullptr || !isDue(question->dueAt())) return true;
  if (!hasTime()) return false;
  meetDeadline(context_, *question);
  return true;
}

bool Deadlines::meetOrder(Id id) {
  const Order* order = context_.books.orders.find(id);
  if (order == nullptr || order->status != OrderStatus::open || !isDue(order->terms.expiresAt)) {
    return true;
  }
  if (!hasTime()) return false;
  expire(context_, *order);
  return true;
}

bool Deadlines::meetTournament(Id id) {
  const Tournament* tournament = context_.books.tournaments.find(id);
  if (tournament == nullptr || !isDue(tournament->dueAt())) return true;
  // It stays due until the last of its markets is closed.
  if (!closeMarketsOf(context_, *tournament, [this] { return hasTime(); })) return false;
  endTournament(context_, *tournament);
  return true;
}

bool Deadlines::meetMarket(Id id) {
  const Market* market = context_.books.markets.find(id);
  if (market == nullptr) return true;
  const Listing& listing = *market->listing;
  const std::vector<Order> orders = market->orders;
  return std::ranges::all_of(
             listing.indicators,
             [this](const ListedIndicator& listed) { return meetQuestion(listed.question); }) &&
         std::ranges::all_of(orders, [this](const Order& order) { return meetOrder(order.id); }) &&
         meetTournament(listing.currency);
}

bool Deadlines::meetFor(const Command& command) {
  return std::visit(
      [this](const auto& kind) {
        if constexpr (requires { kind.market; }) return meetMarket(kind.market);
        if constexpr (requires { kind.question; }) return meetQuestion(kind.question);
        if constexpr (requires { kind.order; }) return meetOrder(kind.order);
        if constexpr (requires { kind.tournament; }) return meetTournament(kind.tournament);
        if constexpr (requires { kind.currency; }) return meetTournament(kind.currency);
        return true;
      },
      command);
}

}  // namespace lavex
