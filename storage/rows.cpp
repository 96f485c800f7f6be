#include "storage/rows.h"

#include <memory>

#include "engine/core/unicode.h"
#include "storage/state_cache.h"

namespace lavex {

std::vector<Id> selectIds(sql::Connection& connection, std::string_view statement,
                          sql::Values values) {
  std::vector<Id> ids;
  connection.query(statement, values,
                   [&](const sql::Row& row) { ids.emplace_back(row.integer(0)); });
  return ids;
}

std::string searchedWords(const Listing& listing, Books& books) {
  std::string words = listing.text.title + ' ' + listing.text.description;
  for (const ListedIndicator& indicator : listing.indicators) {
    words += ' ' + books.questions.at(indicator.question).terms.title;
  }
  return searchable(words);
}

namespace rows {
namespace {

using sql::Bytes;

template <typename Enum>
std::int64_t numberOf(Enum value) {
  return static_cast<std::int64_t>(value);
}

}  // namespace

std::vector<Account> accounts(sql::Connection& connection, std::string_view statement,
                              sql::Values values) {
  std::vector<Account> found;
  connection.query(statement, values, [&](const sql::Row& row) {
    found.push_back(decodeStored<Account>(row.bytes(0)));
    found.back().passwordHash = row.bytes(1);
  });
  return found;
}

std::optional<Account> account(sql::Connection& connection, Id id) {
  std::vector<Account> found =
      accounts(connection, "SELECT record, secret FROM accounts WHERE id = $1", {id});
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

void save(sql::Connection& connection, const Account& account) {
  connection.run(
      "INSERT INTO accounts VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET record = $2, secret "
      "= $3",
      {account.id, Bytes{encode(account)}, Bytes{account.passwordHash}});
}

std::optional<Credential> credential(sql::Connection& connection, Id id) {
  return selectOne<Credential>(connection, "SELECT record FROM credentials WHERE id = $1", {id});
}

void save(sql::Connection& connection, const Credential& credential) {
  connection.run(
      "INSERT INTO credentials VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET record = $2",
      {credential.id, Bytes{encode(credential)}, Bytes{credential.terms.digest}});
}

std::optional<Wallet> wallet(sql::Connection& connection, Id account, Id currency) {
  std::optional<Wallet> found;
  connection.query("SELECT balance, last_entry FROM wallets WHERE account = $1 AND currency = $2",
                   {account, currency}, [&](const sql::Row& row) {
                     found = {account, currency, Money::fromMicros(row.integer(0)),
                              Seq(row.integer(1))};
                   });
  return found;
}

void save(sql::Connection& connection, const Wallet& wallet) {
  connection.run(
      "INSERT INTO wallets VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (account, currency) DO UPDATE SET balance = $3, last_entry = $4",
      {wallet.account, wallet.currency, wallet.balance.micros(), wallet.lastEntry});
}

std::optional<Question> question(sql::Connection& connection, Id id) {
  return selectOne<Question>(connection, "SELECT record FROM questions WHERE id = $1", {id});
}

void save(sql::Connection& connection, const Question& question) {
  connection.run(
      "INSERT INTO questions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id)"
      " DO UPDATE SET status = $3, due_at = $5, words = $6, record = $7, disputed = $9",
      {question.id, question.creator, numberOf(question.status),
       numberOf(!question.terms.source.empty()), question.dueAt(), searchable(question.terms.title),
       Bytes{encode(question)}, question.visibility, numberOf(question.isDisputed())});
}

std::optional<Market> market(sql::Connection& connection, StateCache& states, Id id) {
  std::optional<Market> found;
  connection.query(
      "SELECT markets.record, listings.record FROM markets JOIN listings USING (id) WHERE id = $1",
      {id}, [&](const sql::Row& row) {
        found = decodeStored<Market>(row.bytes(0));
        found->listing = std::make_shared<const Listing>(decodeStored<Listing>(row.bytes(1)));
      });
  if (found) found->state = states.at(connection, id, found->version);
  return found;
}

std::vector<Market> marketsWithWork(sql::Connection& connection, std::int64_t due) {
  return selectAll<Market>(
      connection, "SELECT record FROM markets WHERE work_due > 0 AND (work_due & $1) > 0", {due});
}

std::vector<Market> unsettledCancellations(sql::Connection& connection) {
  std::vector<Market> closed = selectAll<Market>(
      connection, "SELECT record FROM markets WHERE phase = $1", {numberOf(Phase::closed)});
  std::erase_if(closed, [](const Market& market) { return !market.cancelled; });
  return closed;
}

void save(sql::Connection& connection, const Market& market) {
  const std::int64_t workDue =
      (market.paidThrough ? kPayoutsDue : 0) | (market.ordersDue ? kFillsDue : 0);
  connection.run(
      "INSERT INTO markets VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE SET"
      " phase = $2, changed_at = $3, volume = $4, pot = $5, work_due = $6, record = $7",
      {market.id, numberOf(market.phase), market.changedAt, market.volume.micros(),
       market.pot.micros(), workDue, Bytes{encode(market)}});
}

void saveListing(sql::Connection& connection, Books& books, Id market) {
  const Listing& listing = *books.markets.at(market).listing;
  connection.run(
      "INSERT INTO listings VALUES ($1, $2, $3, $4, $5, $6, $7)"
      " ON CONFLICT (id) DO UPDATE SET words = $4, record = $5, unlisted = $7",
      {market, listing.creator, listing.currency, searchedWords(listing, books),
       Bytes{encode(listing)}, listing.visibility, numberOf(listing.unlisted)});
  connection.run("DELETE FROM market_topics WHERE market = $1", {market});
  if (listing.unlisted) return;
  for (const std::string& topic : listing.text.topics) {
    connection.run("INSERT INTO market_topics VALUES ($1, $2)", {market, topic});
  }
}

std::optional<Holding> holding(sql::Connection& connection, Id market, Id account) {
  return selectOne<Holding>(connection,
                            "SELECT record FROM holdings WHERE market = $1 AND account = $2",
                            {market, account});
}

void save(sql::Connection& connection, const Holding& holding) {
  connection.run(
      "INSERT INTO holdings VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (market, account) DO UPDATE SET trades = $3, record = $4",
      {holding.market, holding.account, holding.trades, Bytes{encode(holding)}});
}

std::optional<Proposal> proposal(sql::Connection& connection, Id id) {
  return selectOne<Proposal>(connection, "SELECT record FROM proposals WHERE id = $1", {id});
}

void save(sql::Connection& connection, const Proposal& proposal) {
  connection.run(
      "INSERT INTO proposals VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET status = $3, "
      "record = $4",
      {proposal.id, proposal.market, numberOf(proposal.status), Bytes{encode(proposal)}});
}

std::optional<Order> order(sql::Connection& connection, Id id) {
  return selectOne<Order>(connection, "SELECT record FROM orders WHERE id = $1", {id});
}

void save(sql::Connection& connection, const Order& order) {
  const Time dueAt = order.status == OrderStatus::open ? order.terms.expiresAt : 0;
  connection.run(
      "INSERT INTO orders VALUES ($1, $2, $3, $4, (SELECT circle FROM listings WHERE id = $5)) ON "
      "CONFLICT (id) DO UPDATE SET due_at = $3, "
      "record = $4",
      {order.id, order.account, dueAt, Bytes{encode(order)}, order.market});
}

std::optional<Claim> claim(sql::Connection& connection, const std::string& key) {
  const Id holder(connection.integer("SELECT holder FROM claims WHERE name = $1", {Bytes{key}}));
  if (holder == 0) return std::nullopt;
  return Claim{key, holder};
}

void save(sql::Connection& connection, const Claim& claim) {
  connection.run("INSERT INTO claims VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET holder = $2",
                 {Bytes{claim.key}, claim.holder});
}

void append(sql::Connection& connection, const Event& event) {
  const auto* trade = event.as<Traded>();
  connection.run("INSERT INTO events VALUES ($1, $2, $3, $4, $5, $6, $7)",
                 {event.seq, event.market, event.version, event.previousEntry,
                  trade != nullptr ? trade->previous : 0, Bytes{encode(event)},
                  trade != nullptr ? trade->legGap : 0});
  if (event.version == 0 || event.version.value() % kVersionsPerSnapshot != 0) return;
  ensure(event.after != nullptr, "the journal keeps the states that are due for a snapshot");
  connection.run("INSERT INTO snapshots VALUES ($1, $2, $3)",
                 {event.market, event.version, Bytes{encode(event.after->pack())}});
}

}  // namespace rows
}  // namespace lavex
