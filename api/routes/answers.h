#pragma once

#include "api/app/call.h"
#include "api/wire/cursors.h"
#include "api/wire/records.h"

// The answers that many routes share: one record, or a page of them.
namespace lavex::api {

// The answer whose fields `members(queries, writer)` writes.
template <NamedOrTrivial Members>
Reply answer(Call& call, Members&& members) {
  const auto work = [members](Queries& queries) {
    return reply([&](json::Writer& out) { members(queries, out); });
  };
  return call.read(work);
}

Reply answerAccount(Call& call, Id account);
Reply answerMarket(Call& call, Id market);
Reply answerQuestion(Call& call, Id question);

// Executes `command`, then answers with the record that it made or changed.
Reply executeAndAnswer(Call& call, Command command, Reply (*answerWith)(Call&, Id));
Reply executeAndConfirm(Call& call, Command command);

// `items` and `nextCursor`. `members(item)` writes one item's fields.
template <class Item, class Members>
void writePage(json::Writer& out, const Page<Item>& page, const Members& members) {
  out.key("items").objects(page.items, members);
  if (page.next != 0) out.field("nextCursor", cursorText(page.next, page.nextSortKey));
}

// `fetch(queries, page)` gives the page, and `write(records, item)` each item's fields.
template <class Fetch, class Write>
Reply answerPage(Call& call, const Fetch& fetch, Write write) {
  const auto members = [fetch, write, page = call.input.page()](Queries& queries,
                                                                json::Writer& out) {
    RecordWriter records(queries, out);
    writePage(out, std::invoke(fetch, queries, page),
              [&](const auto& item) { std::invoke(write, records, item); });
  };
  return answer(call, members);
}

// A page that holds what `owner` gave this external id to, or nothing.
template <class Item>
Page<Item> withExternalId(Queries& queries, Named kind, Id owner, const std::string& externalId,
                          Item (Queries::*load)(Id)) {
  const Id id = queries.withExternalId(kind, owner, externalId);
  if (id == 0) return {};
  return {{(queries.*load)(id)}};
}

// The currency of the tournament in the query's `tournamentId`, or else credits.
inline Id currencyAsked(const Call& call) { return call.input.query.id("tournamentId"); }

// Whose external ids a listing looks in: its `creatorId`, or else the caller's.
Id externalIdOwner(const Call& call);

}  // namespace lavex::api
