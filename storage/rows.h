#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/exchange/books.h"
#include "storage/codec.h"
#include "storage/sql/connection.h"

// Each record's row in its table.
namespace lavex {

class StateCache;

// As decode(), but damage in the database is a sql::Failure and no fault of the request's.
template <typename Message>
Message decodeStored(std::string_view bytes) {
  try {
    return decode<Message>(bytes);
  } catch (const Refusal&) {
    throw sql::Failure("the database holds a damaged record: run `lavex verify`");
  }
}

// The messages in a query's first column.
template <typename Message>
std::vector<Message> selectAll(sql::Connection& connection, std::string_view statement,
                               sql::Values values) {
  std::vector<Message> messages;
  connection.query(statement, values, [&](const sql::Row& row) {
    messages.push_back(decodeStored<Message>(row.bytes(0)));
  });
  return messages;
}

template <typename Message>
std::optional<Message> selectOne(sql::Connection& connection, std::string_view statement,
                                 sql::Values values) {
  std::vector<Message> messages = selectAll<Message>(connection, statement, values);
  if (messages.empty()) return std::nullopt;
  return std::move(messages.front());
}

std::vector<Id> selectIds(sql::Connection& connection, std::string_view statement,
                          sql::Values values);

// What a market is found by. `books` gives its questions' titles.
std::string searchedWords(const Listing& listing, Books& books);

namespace rows {

// The bits of the column markets.work_due.
inline constexpr std::int64_t kPayoutsDue = 1;
inline constexpr std::int64_t kFillsDue = 2;

// `statement` selects their record and their secret.
std::vector<Account> accounts(sql::Connection& connection, std::string_view statement,
                              sql::Values values);
std::optional<Account> account(sql::Connection& connection, Id id);
std::optional<Credential> credential(sql::Connection& connection, Id id);
std::optional<Wallet> wallet(sql::Connection& connection, Id account, Id currency);
std::optional<Question> question(sql::Connection& connection, Id id);
std::optional<Market> market(sql::Connection& connection, StateCache& states, Id id);
// The markets that have this bit set, without their listings and states.
std::vector<Market> marketsWithWork(sql::Connection& connection, std::int64_t due);
// The cancelled markets that still have a question that is not final.
std::vector<Market> unsettledCancellations(sql::Connection& connection);
std::optional<Holding> holding(sql::Connection& connection, Id market, Id account);
std::optional<Proposal> proposal(sql::Connection& connection, Id id);
std::optional<Order> order(sql::Connection& connection, Id id);
std::optional<Claim> claim(sql::Connection& connection, const std::string& key);

void save(sql::Connection& connection, const Account& account);
void save(sql::Connection& connection, const Credential& credential);
void save(sql::Connection& connection, const Wallet& wallet);
void save(sql::Connection& connection, const Question& question);
void save(sql::Connection& connection, const Market& market);
void save(sql::Connection& connection, const Holding& holding);
void save(sql::Connection& connection, const Proposal& proposal);
void save(sql::Connection& connection, const Order& order);
void save(sql::Connection& connection, const Claim& claim);
void saveListing(sql::Connection& connection, Books& books, Id market);
// With a snapshot of `event.after`, if one is due.
void append(sql::Connection& connection, const Event& event);

}  // namespace rows
}  // namespace lavex
