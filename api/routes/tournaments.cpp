#include "api/guard/secrets.h"
#include "api/routes/answers.h"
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

void answerTournament(Call& call, Id id) {
  call.answer([&call, id](Queries& queries, json::Writer& out) {
    // The caller may only just have become a member.
    queries.restrictToActor(call.actor());
    const Tournament tournament = queries.tournament(id);
    RecordWriter(queries, out).tournament(tournament, call.actor(), call.context.service.now());
    if (tournament.organiser == call.actor() || call.viewer().seesAll()) {
      out.field("invitation", tournament.invitation);
    }
  });
}

void listTournaments(Call& call) {
  answerPage(call, &Queries::tournaments,
             [&call](RecordWriter& records, const Tournament& tournament) {
               records.tournament(tournament, call.actor(), call.context.service.now());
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

void editTournament(Call& call) {
  EditTournament edit = call.decode([&](const Value& body) {
    return EditTournament{
        call.id(), body.optional("title", &Value::text), body.optional("description", &Value::text),
        body.optional("startsAt", readMoment), body.optional("endsAt", readMoment)};
  });
  executeAndAnswer(call, std::move(edit), answerTournament);
}

void replaceInvitation(Call& call) {
  executeAndAnswer(call, EditTournament{.tournament = call.id(), .invitation = newInvitationCode()},
                   answerTournament);
}

void listMembers(Call& call) {
  const auto fetch = [tournament = call.id()](Queries& queries, PageRequest page) {
    return queries.members(tournament, page);
  };
  answerPage(call, fetch, &RecordWriter::member);
}

void withInvitation(Call& call, std::function<void(Queries&, const Tournament&)> then) {
  const std::string code = call.decode([](const Value& body) { return body["invitation"].text(); });
  call.read([code, then = std::move(then)](Queries& queries) {
    const std::optional<Tournament> tournament = queries.invitedTo(code);
    if (!tournament) refuseInvitation();
    then(queries, *tournament);
  });
}

void previewInvitation(Call& call) {
  withInvitation(call, [&call](Queries& queries, const Tournament& tournament) {
    call.reply([&](json::Writer& out) {
      RecordWriter(queries, out).tournament(tournament, call.actor(), call.context.service.now());
    });
  });
}

void joinTournament(Call& call) {
  withInvitation(call, [&call](Queries& /*queries*/, const Tournament& tournament) {
    executeAndAnswer(call, JoinTournament{tournament.id, tournament.invitation}, answerTournament);
  });
}

}  // namespace

Routes tournamentRoutes() {
  return {
      {"GET", "/v1/tournaments", Access::anyone, listTournaments, {"limit", "cursor"}},
      {"POST", "/v1/tournaments", Access::trader,
       [](Call& call) {
         executeAndAnswer(call, call.decode(readNewTournament), answerTournament);
       }},
      {"GET", "/v1/tournaments/{id}", Access::anyone,
       [](Call& call) { answerTournament(call, call.id()); }},
      {"PATCH", "/v1/tournaments/{id}", Access::trader, editTournament},
      {"POST", "/v1/tournaments/{id}/end", Access::trader,
       [](Call& call) { executeAndAnswer(call, EndTournament{call.id()}, answerTournament); }},
      {"POST", "/v1/tournaments/{id}/invitation", Access::trader, replaceInvitation},
      {"GET", "/v1/tournaments/{id}/members", Access::anyone, listMembers, {"limit", "cursor"}},
      {"DELETE", "/v1/tournaments/{id}/members/{accountId}", Access::trader,
       [](Call& call) { executeAndConfirm(call, RemoveMember{call.id(), call.id(1)}); }},
      {"POST", "/v1/tournament-previews", Access::outsider, previewInvitation},
      {"POST", "/v1/memberships", Access::trader, joinTournament},
  };
}

}  // namespace lavex::api
