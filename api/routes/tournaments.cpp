#include "api/guard/secrets.h"
#include "api/routes/answers.h"
#include "api/routes/sign_ups.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "engine/exchange/command_context.h"
#include "engine/exchange/limits.h"

namespace lavex::api {
namespace {

using json::Value;

constexpr Money kUsualBankroll = Money::fromMicros(1000 * Money::kMicrosPerCredit);
constexpr Money kUsualCap = Money::fromMicros(100 * Money::kMicrosPerCredit);

Time readMoment(const Value& time) { return readTime(time); }

std::string newInvitationCode() { return "lvt_" + randomSeed(); }

Reply answerTournament(Call& call, Id id) {
  return answer(call, [&call, id](Queries& queries, json::Writer& out) {
    // The caller may only just have become a member.
    queries.restrictToActor(call.identity.actor);
    const Tournament tournament = queries.tournament(id);
    RecordWriter(queries, out)
        .tournament(tournament, call.identity.actor, call.context.service.now());
    if (tournament.organiser == call.identity.actor || call.identity.viewer.seesAll()) {
      out.field("invitation", tournament.invitation);
    }
  });
}

Reply listTournaments(Call& call) {
  return answerPage(
      call, &Queries::tournaments, [&call](RecordWriter& records, const Tournament& tournament) {
        records.tournament(tournament, call.identity.actor, call.context.service.now());
      });
}

OpenTournament readNewTournament(const Value& body) {
  const auto mode = body.find("mode");
  const bool forPoints = mode && mode->choice<bool>(kModes);
  if (forPoints && body.find("bankroll")) body.refuse("bankroll", "is for the mode \"stakes\"");
  if (!forPoints && body.find("cap")) body.refuse("cap", "is for the mode \"points\"");
  return {{body["title"].text(), body.optional("description", &Value::text).value_or(""),
           body.optional("startsAt", readMoment).value_or(0), readMoment(body["endsAt"])},
          body.optional("private", &Value::boolean).value_or(true),
          forPoints,
          forPoints ? body.optional("cap", &Value::credits).value_or(kUsualCap)
                    : body.optional("bankroll", &Value::credits).value_or(kUsualBankroll),
          newInvitationCode()};
}

Reply createTournament(Call& call) {
  const OpenTournament opening = co_await call.decode(readNewTournament);
  co_return co_await executeAndAnswer(call, opening, answerTournament);
}

Reply editTournament(Call& call) {
  const EditTournament edit = co_await call.decode([&](const Value& body) {
    return EditTournament{call.input.id(), body.optional("title", &Value::text),
                          body.optional("description", &Value::text),
                          body.optional("startsAt", readMoment),
                          body.optional("endsAt", readMoment)};
  });
  co_return co_await executeAndAnswer(call, edit, answerTournament);
}

Reply replaceInvitation(Call& call) {
  return executeAndAnswer(
      call, EditTournament{.tournament = call.input.id(), .invitation = newInvitationCode()},
      answerTournament);
}

Reply listMembers(Call& call) {
  const auto fetch = [tournament = call.input.id()](Queries& queries, PageRequest page) {
    return queries.members(tournament, page);
  };
  return answerPage(call, fetch, &RecordWriter::member);
}

// The tournament whose invitation is in the body.
Task<Tournament> invitedTournament(Call& call) {
  const std::string code =
      co_await call.decode([](const Value& body) { return body["invitation"].text(); });
  const std::optional<Tournament> tournament =
      co_await call.read([&](Queries& queries) { return queries.invitedTo(code); });
  if (!tournament) refuseInvitation();
  co_return *tournament;
}

Reply previewInvitation(Call& call) {
  const Tournament tournament = co_await invitedTournament(call);
  co_return co_await answer(call, [&](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out)
        .tournament(tournament, call.identity.actor, call.context.service.now());
    out.field("admitsSignUps", admitsByLink(call, queries, tournament));
  });
}

Reply joinTournament(Call& call) {
  const Tournament tournament = co_await invitedTournament(call);
  const JoinTournament joining{tournament.id, tournament.invitation};
  co_return co_await executeAndAnswer(call, joining, answerTournament);
}

}  // namespace

Routes tournamentRoutes() {
  return {
      {"GET", "/v1/tournaments", Access::anyone, listTournaments, {"limit", "cursor"}},
      {"POST", "/v1/tournaments", Access::trader, createTournament},
      {"GET", "/v1/tournaments/{id}", Access::anyone,
       [](Call& call) { return answerTournament(call, call.input.id()); }},
      {"PATCH", "/v1/tournaments/{id}", Access::trader, editTournament},
      {"POST", "/v1/tournaments/{id}/end", Access::trader,
       [](Call& call) {
         return executeAndAnswer(call, EndTournament{call.input.id()}, answerTournament);
       }},
      {"POST", "/v1/tournaments/{id}/invitation", Access::trader, replaceInvitation},
      {"GET", "/v1/tournaments/{id}/members", Access::anyone, listMembers, {"limit", "cursor"}},
      {"DELETE", "/v1/tournaments/{id}/members/{accountId}", Access::trader,
       [](Call& call) {
         return executeAndConfirm(call, RemoveMember{call.input.id(), call.input.id(1)});
       }},
      {"POST", "/v1/tournament-previews", Access::outsider, previewInvitation},
      {"POST", "/v1/memberships", Access::trader, joinTournament},
  };
}

}  // namespace lavex::api
