#include "tests/simulation/punctuality.h"

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

namespace lavex::simulation {

void Punctuality::notice(Books& books, const Event& event) {
  if (const auto* created = event.as<QuestionCreated>();
      created != nullptr && created->terms.closesAt != 0) {
    closes_.emplace(created->terms.closesAt, event.createdId());
  }
  if (const auto* change = event.as<QuestionChanged>()) {
    closes_.erase({books.questions.at(change->question).terms.closesAt, change->question});
  }
  const auto* trade = event.as<Traded>();
  if (trade == nullptr) return;
  const auto requireBefore = [&](Time deadline, std::string_view what) {
    if (deadline == 0 || event.at < deadline) return;
    throw std::runtime_error(fmt::format("it came {} ms after {}", event.at - deadline, what));
  };
  const Market& market = books.markets.at(event.market);
  for (std::size_t i = 0; i < market.state->size(); ++i) {
    if (!market.state->roster()[i].isOpen()) continue;
    requireBefore(books.questions.at(market.listing->indicators[i].question).terms.closesAt,
                  "a question's close time");
  }
  if (event.currency != kCredits && market.phase == Phase::open) {
    requireBefore(books.tournaments.at(event.currency).terms.endsAt, "its tournament's end");
  }
  if (trade->order != 0) requireBefore(books.orders.at(trade->order).terms.expiresAt, "its expiry");
}

}  // namespace lavex::simulation
