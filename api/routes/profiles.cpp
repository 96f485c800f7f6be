#include <array>

#include "api/routes/answers.h"
#include "api/wire/scores.h"
#include "storage/scores.h"

namespace lavex::api {
namespace {

Reply getProfile(Call& call) {
  return call.study([&call](Queries& queries) {
    const Account account = queries.account(call.input.id());
    sql::Connection& connection = queries.connectionFor(kCredits);
    const scores::TrackRecord record = scores::trackRecord(connection, account.id);
    const scoring::Standing standing = scores::standing(connection, kCredits, account.id);
    return reply([&](json::Writer& out) {
      RecordWriter(queries, out).person("account", account.id);
      out.field("createdAt", account.createdAt);
      out.field("betCount", record.bets);
      out.field("marketCount", record.markets);
      out.key("profit").object([&] {
        out.field("total", record.settled + record.running);
        out.field("settled", record.settled);
        out.field("running", record.running);
        out.field("lockedIn", record.lockedIn);
        out.field("ranked", standing.profit);
      });
      if (standing.skill) {
        out.key("skill").object([&] {
          writeSkill(out, *standing.skill);
          if (const auto& accuracy = standing.skill->accuracy)
            writeReliability(out, accuracy->summary);
        });
      }
      writeCounted(out, std::array{scoring::Ranking::profit, scoring::Ranking::skill});
    });
  });
}

}  // namespace

Routes profileRoutes() {
  return {{"GET", "/v1/accounts/{id}/profile", Access::anyone, getProfile}};
}

}  // namespace lavex::api
