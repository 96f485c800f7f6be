#include "storage/queries.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "engine/exchange/command_context.h"
#include "engine/exchange/limits.h"
#include "storage/paging.h"
#include "storage/rows.h"
#include "storage/selection.h"
#include "storage/visibility.h"

// Queries of the records. Those of the log are in history.cpp, and the list of markets is in
// market_list.cpp.
namespace lavex {
namespace {

// Folding takes time, and a character has at most four bytes.
constexpr std::size_t kNameBytesMax = 4 * kNameLengthMax;

template <typename Record>
Record found(std::optional<Record> record, std::string_view kind, Id id, bool isSeen = true) {
  if (!record || !isSeen) refuseMissing(kind, id);
  return std::move(*record);
}

}  // namespace

Account Queries::account(Id id) { return found(rows::account(*connection_, id), "account", id); }

std::optional<Account> Queries::accountNamed(std::string_view name) {
  if (name.size() > kNameBytesMax || name.find('\n') != std::string_view::npos) return std::nullopt;
  for (const std::string& key : nameClaims(name)) {
    if (const auto claim = rows::claim(*connection_, key))
      return rows::account(*connection_, claim->holder);
  }
  return std::nullopt;
}

std::optional<Account> Queries::accountWithIdentity(std::string_view identity) {
  const std::optional<Claim> claim = rows::claim(*connection_, identityClaim(identity));
  return claim ? rows::account(*connection_, claim->holder) : std::nullopt;
}

Page<Account> Queries::accounts(PageRequest page) {
  return pageOf(
      rows::accounts(*connection_,
                     "SELECT record, secret FROM accounts WHERE id <= $1 ORDER BY id DESC LIMIT $2",
                     {topOf(page), rowsFor(page)}),
      page, &Account::id);
}

Page<Account> Queries::accountsStartingWith(std::string_view name, PageRequest page) {
  if (name.size() > kNameBytesMax) return {};
  const std::string first = nameClaims(name).back();
  std::vector<Account> accounts =
      rows::accounts(*connection_,
                     "SELECT record, secret FROM claims JOIN accounts ON id = holder"
                     " WHERE name >= $1 AND name < $2 ORDER BY name LIMIT $3",
                     {sql::Bytes{first}, sql::Bytes{first + '\xFF'}, 2 * rowsFor(page)});
  // Both of an account's keys may start so.
  std::set<Id> seen;
  std::erase_if(accounts, [&](const Account& account) { return !seen.insert(account.id).second; });
  if (std::ssize(accounts) >= rowsFor(page)) accounts.resize(rowsFor(page) - 1);
  return {std::move(accounts)};
}

std::optional<Caller> Queries::caller(std::string_view digest, Time now) {
  if (digest.empty()) return std::nullopt;
  std::optional<Credential> credential = selectOne<Credential>(
      *connection_, "SELECT record FROM credentials WHERE secret = $1 ORDER BY id",
      {sql::Bytes{digest}});
  if (!credential || !credential->isValid(now)) return std::nullopt;
  return Caller{account(credential->account), std::move(*credential)};
}

std::vector<Credential> Queries::credentials(Id account) {
  std::vector<Credential> held;
  for (const Id id : this->account(account).credentials) {
    held.push_back(found(rows::credential(*connection_, id), "key", id));
  }
  return held;
}

Id Queries::withExternalId(Named kind, Id owner, std::string_view externalId) {
  const Id id =
      rows::claim(*connection_, externalIdClaim(kind, owner, externalId)).value_or(Claim()).holder;
  if (kind == Named::question) {
    return viewer_.sees(rows::question(*connection_, id).value_or(Question()).visibility) ? id : 0;
  }
  return kind == Named::account || seesMarket(id) ? id : 0;
}

Money Queries::balance(Id account, Id currency) {
  return rows::wallet(connectionFor(currency), account, currency).value_or(Wallet()).balance;
}

Question Queries::question(Id id) {
  const std::optional<Question> stored = rows::question(*connection_, id);
  return asSeen(found(stored, "question", id, stored && viewer_.sees(stored->visibility)));
}

Page<Question> Queries::questions(const QuestionFilter& filter, PageRequest page) {
  Selection selection("SELECT id FROM questions", viewer_);
  if (filter.creator != 0) selection.where("creator = {}", filter.creator);
  if (filter.status) selection.where("status = {}", static_cast<std::int64_t>(*filter.status));
  if (filter.mirrored) selection.where("mirrored = 1");
  if (filter.disputed) selection.where("disputed = 1");
  selection.whereWords(filter.search);
  return loaded(selection.newest(*connection_, "id", page), *this, &Queries::question);
}

std::vector<Question> Queries::questionsOf(const Market& market) {
  requireMarket(market.id);
  // Questions created with a market have consecutive ids, so most are read as one range.
  const std::vector<ListedIndicator>& indicators = market.listing->indicators;
  std::vector<Question> questions;
  questions.reserve(indicators.size());
  for (auto first = indicators.begin(); first != indicators.end();) {
    auto last = first;
    while (last + 1 != indicators.end() && (last + 1)->question == last->question + 1) ++last;
    connection_->query("SELECT record FROM questions WHERE id >= $1 AND id <= $2 ORDER BY id",
                       {first->question, last->question}, [&](const sql::Row& row) {
                         questions.push_back(decodeStored<Question>(row.bytes(0)));
                       });
    first = last + 1;
  }
  ensure(questions.size() == indicators.size(),
         "a market is no newer than the queries that read it");
  for (Question& question : questions) question = asSeen(std::move(question));
  return questions;
}

MarketPtr Queries::market(Id id) {
  requireMarket(id);
  return std::make_shared<const Market>(
      found(rows::market(*connection_, *states_, id), "market", id));
}

Proposal Queries::proposal(Id id) {
  const std::optional<Proposal> stored = rows::proposal(*connection_, id);
  return found(stored, "proposal", id, stored && seesMarket(stored->market));
}

Page<Proposal> Queries::proposals(Id market, std::optional<ProposalStatus> status,
                                  PageRequest page) {
  Selection selection("SELECT proposals.id FROM proposals JOIN listings ON listings.id = market",
                      viewer_);
  selection.where("market = {}", market);
  if (status) selection.where("status = {}", static_cast<std::int64_t>(*status));
  return loaded(selection.newest(*connection_, "proposals.id", page), *this, &Queries::proposal);
}

Order Queries::order(Id id) {
  const std::optional<Order> stored = rows::order(*connection_, id);
  return found(stored, "order", id, stored && seesMarket(stored->market));
}

Page<Order> Queries::ordersOf(Id account, PageRequest page) {
  Selection selection("SELECT id FROM orders", viewer_);
  selection.where("account = {}", account);
  return loaded(selection.newest(*connection_, "id", page), *this, &Queries::order);
}

std::optional<Holding> Queries::holding(Id market, Id account) {
  requireMarket(market);
  return rows::holding(*connection_, market, account);
}

Page<Holding> Queries::holdingsIn(Id market, PageRequest page) {
  requireMarket(market);
  return pageOf(selectAll<Holding>(*connection_,
                                   "SELECT record FROM holdings WHERE market = $1 AND account >= $2"
                                   " AND trades > 0 ORDER BY account LIMIT $3",
                                   {market, page.cursor, rowsFor(page)}),
                page, &Holding::account);
}

Page<Holding> Queries::holdingsOf(Id account, PageRequest page) {
  return pageOf(
      selectAll<Holding>(
          *connection_,
          fmt::format(
              "SELECT holdings.record FROM holdings JOIN listings ON id = market WHERE account = $1"
              " AND market <= $2 AND {} ORDER BY market DESC LIMIT $4",
              isSeenSql(3)),
          {account, topOf(page), visibilitiesOf(viewer_), rowsFor(page)}),
      page, &Holding::market);
}

}  // namespace lavex
