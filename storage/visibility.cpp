#include "storage/visibility.h"

#include <fmt/format.h>

#include "engine/exchange/command_context.h"
#include "storage/queries.h"
#include "storage/rows.h"

namespace lavex {

std::string isSeenSql(std::size_t place) {
  return fmt::format(
      "(circle = 0 OR ${0} = 'all' OR ${0} LIKE '%,' || CAST(circle AS TEXT) || ',%')", place);
}

std::string visibilitiesOf(const Viewer& viewer) {
  return viewer.seesAll() ? "all" : fmt::format(",{},", fmt::join(viewer.tournaments(), ","));
}

void Queries::restrictToActor(Id actor) {
  if (actor == kOperator) return;
  const std::optional<Account> account = rows::account(*connection_, actor);
  restrictTo(account ? Viewer(*account) : Viewer());
}

bool Queries::seesMarket(Id market) {
  if (viewer_.seesAll()) return true;
  const auto [known, isNew] = marketVisibilities_.try_emplace(market);
  if (isNew) {
    known->second = Id(connection_->integer("SELECT circle FROM listings WHERE id = $1", {market}));
  }
  return viewer_.sees(known->second);
}

void Queries::requireMarket(Id market) {
  if (!seesMarket(market)) refuseMissing("market", market);
}

Question Queries::asSeen(Question question) {
  std::erase_if(question.markets, [&](Id market) { return !seesMarket(market); });
  return question;
}

sql::Connection& Queries::connection() {
  ensure(viewer_.seesAll(), "a read on someone's behalf goes through the rule of privacy");
  return *connection_;
}

sql::Connection& Queries::connectionFor(Id currency) {
  if (currency != kCredits) tournament(currency);
  return *connection_;
}

}  // namespace lavex
