#include "storage/upgrades.h"

#include <algorithm>
#include <map>
#include <vector>

#include "storage/rows.h"

namespace lavex {
namespace {

void claimFoldedNames(sql::Connection& connection) {
  std::vector<Claim> wanted;
  connection.query("SELECT record FROM accounts ORDER BY id", {}, [&](const sql::Row& row) {
    const auto account = decodeStored<Account>(row.bytes(0));
    const auto [spelled, folded] = nameClaims(account.name);
    if (folded != spelled) wanted.push_back({folded, account.id});
  });
  for (const Claim& claim : wanted) {
    if (!rows::claim(connection, claim.key)) rows::save(connection, claim);
  }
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

}  // namespace

void upgradeRecords(sql::Connection& connection, std::int64_t version) {
  if (version != 4) return;
  claimFoldedNames(connection);
  listProposers(connection);
}

}  // namespace lavex
