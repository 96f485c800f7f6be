#pragma once

#include "api/app/call.h"
#include "api/wire/records.h"

// The answers that many routes share: one record, or a page of them.
namespace lavex::api {

void answerAccount(Call& call, Id account);
void answerMarket(Call& call, Id market);
void answerQuestion(Call& call, Id question);

// Executes `command`, then answers with the record that it made or changed.
void executeAndAnswer(Call& call, Command command, void (*answer)(Call&, Id));
void executeAndConfirm(Call& call, Command command);

// `fetch(queries, page)` gives the page, and `write(records, item)` each item's fields.
template <class Fetch, class Write>
void answerPage(Call& call, const Fetch& fetch, Write write) {
  call.answer([fetch, write, page = call.page()](Queries& queries, json::Writer& out) {
    RecordWriter records(queries, out);
    writePage(out, std::invoke(fetch, queries, page),
              [&](const auto& item) { std::invoke(write, records, item); });
  });
}

// A page that holds what `owner` gave this external id to, or nothing.
template <class Item>
Page<Item> withExternalId(Queries& queries, Named kind, Id owner, const std::string& externalId,
                          Item (Queries::*load)(Id)) {
  const Id id = queries.withExternalId(kind, owner, externalId);
  if (id == 0) return {};
  return {{(queries.*load)(id)}};
}

// That of the tournament in `tournamentId`, or else credits.
inline Id currencyAsked(const Call& call) { return call.query().id("tournamentId"); }

// Whose external ids a listing looks in: its `creatorId`, or else the caller's.
Id externalIdOwner(const Call& call);

}  // namespace lavex::api
