#include "storage/upgrades.h"

#include <algorithm>
#include <map>
#include <vector>

#include "engine/core/unicode.h"
#include "engine/exchange/bookkeeping/facts.h"
#include "storage/question_history.h"
#include "storage/rows.h"

namespace lavex {
namespace {

constexpr std::int64_t kEventsPerReadMax = 2000;

// Visits the events that belong to no market, oldest first.
template <typename Visit>
void eachEventOutsideMarkets(sql::Connection& connection, const Visit& visit) {
  for (Seq done = 0;;) {
    const std::vector<Event> events = selectAll<Event>(
        connection,
        "SELECT payload FROM events WHERE seq > $1 AND market = 0 ORDER BY seq LIMIT $2",
        {done, kEventsPerReadMax});
    if (events.empty()) return;
    for (const Event& event : events) visit(event);
    done = events.back().seq;
  }
}

// Who holds a folded name depends on who had it first, and on names since given up. Only the log
// tells of those.
void reclaimNames(sql::Connection& connection) {
  connection.run("DELETE FROM claims WHERE name >= $1 AND name < $2",
                 {sql::Bytes{"name:"}, sql::Bytes{"name;"}});
  Books books;
  eachEventOutsideMarkets(connection, [&](const Event& event) {
    if (const auto* opening = event.as<AccountOpened>()) applyFact(books, event, *opening);
    if (const auto* edit = event.as<AccountEdited>()) applyFact(books, event, *edit);
  });
  books.claims.drainChanges([&](const Claim& claim) { rows::save(connection, claim); });
}

void listProposers(sql::Connection& connection) {
  std::map<Id, std::vector<Id>> byMarket;
  for (const Proposal& proposal :
       selectAll<Proposal>(connection, "SELECT record FROM proposals WHERE status = 0", {})) {
    byMarket[proposal.market].push_back(proposal.proposer);
  }
  for (auto& [id, proposers] : byMarket) {
    std::ranges::sort(proposers);
    for (Market& market :
         selectAll<Market>(connection, "SELECT record FROM markets WHERE id = $1", {id})) {
      market.proposers = proposers;
      connection.run("UPDATE markets SET record = $2 WHERE id = $1",
                     {id, sql::Bytes{encode(market)}});
    }
  }
}

void recoverQuestionHistory(sql::Connection& connection) {
  Books books;
  eachEventOutsideMarkets(connection, [&](const Event& event) {
    rows::indexByQuestion(connection, event);
    if (const auto* creation = event.as<QuestionCreated>()) applyFact(books, event, *creation);
    if (const auto* edit = event.as<QuestionEdited>()) applyFact(books, event, *edit);
    if (const auto* change = event.as<QuestionChanged>()) applyFact(books, event, *change);
  });
  books.questions.drainChanges([&](const Question& replayed) {
    if (replayed.rewordedAt == 0 && !replayed.resolvedByAdmin) return;
    for (Question& stored : selectAll<Question>(
             connection, "SELECT record FROM questions WHERE id = $1", {replayed.id})) {
      stored.rewordedAt = replayed.rewordedAt;
      stored.resolvedByAdmin = replayed.resolvedByAdmin;
      connection.run("UPDATE questions SET record = $2 WHERE id = $1",
                     {stored.id, sql::Bytes{encode(stored)}});
    }
  });
}

// Stored words must be folded as a search's are, and earlier schemas folded a few letters
// otherwise.
void refoldSearchedWords(sql::Connection& connection) {
  Books books;
  for (const Id id : selectIds(connection, "SELECT id FROM questions", {})) {
    connection.run("UPDATE questions SET words = $2 WHERE id = $1",
                   {id, searchable(rows::question(connection, id)->terms.title)});
  }
  books.questions.load = [&](Id id) { return rows::question(connection, id); };
  for (const Id id : selectIds(connection, "SELECT id FROM listings", {})) {
    const auto listing =
        selectOne<Listing>(connection, "SELECT record FROM listings WHERE id = $1", {id});
    connection.run("UPDATE listings SET words = $2 WHERE id = $1",
                   {id, searchedWords(*listing, books)});
    books.questions.trim(0);
  }
}

}  // namespace

void upgradeRecords(sql::Connection& connection, std::int64_t version) {
  if (version == 4) listProposers(connection);
  if (version == 5) recoverQuestionHistory(connection);
  if (version == 6) refoldSearchedWords(connection);
  if (version == 7) reclaimNames(connection);
}

}  // namespace lavex
