#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/records.h"
#include "api/wire/terms.h"
#include "api/wire/views.h"
#include "storage/scores.h"

// The half of RecordWriter for tournaments, comments, disputes, notifications and the admins' log.
namespace lavex::api {
namespace {

// The question that an event is about, or 0.
Id questionNamedBy(const Event& event, RecordWriter& records) {
  if (const auto* change = event.as<QuestionChanged>()) return change->question;
  if (const auto* dispute = event.as<AnswerDisputed>()) return dispute->question;
  if (const auto* ruling = event.as<AnswerUpheld>()) return ruling->question;
  if (const auto* moved = event.as<ForecastMoved>()) return moved->question;
  if (const auto* edit = event.as<QuestionEdited>()) return edit->question;
  if (const auto* edit = event.as<MarketEdited>()) return edit->reworded;
  if (const auto* change = event.as<IndicatorChanged>()) {
    return records.marketOf(event.market).listing->indicators[change->indicator].question;
  }
  return 0;
}

}  // namespace

void RecordWriter::tournamentTerms(const Tournament& tournament) {
  out_.field("id", idText(tournament.id));
  out_.field("title", tournament.terms.title);
  out_.field("mode", nameOf(kModes, tournament.cap.has_value()));
  out_.field("private", tournament.isPrivate);
  out_.field("bankroll", tournament.bankroll);
  out_.field("cap", tournament.cap);
  out_.field("startsAt", tournament.terms.startsAt);
  out_.field("endsAt", tournament.terms.endsAt);
}

void RecordWriter::tournamentOf(Id currency) {
  if (currency == kCredits) return;
  const auto [known, isNew] = tournaments_.try_emplace(currency);
  if (isNew) known->second = queries_.tournament(currency);
  out_.key("tournament").object([&, &found = known->second] { tournamentTerms(found); });
}

void RecordWriter::tournament(const Tournament& tournament, Id reader, Time now) {
  tournamentTerms(tournament);
  out_.field("description", tournament.terms.description);
  person("organiser", tournament.organiser);
  if (tournament.ended) {
    out_.field("status", queries_.isSettled(tournament) ? "finished" : "ended");
  } else {
    out_.field("status", now < tournament.terms.startsAt ? "upcoming" : "running");
  }
  out_.field("memberCount", tournament.members);
  out_.field("marketCount", tournament.markets.size());
  if (!queries_.isMember(tournament.id, reader)) return;
  out_.key("me").object([&] {
    if (tournament.bankroll) out_.field("balance", queries_.balance(reader, tournament.id));
    out_.field("score", scores::tournamentProfit(queries_.connectionFor(tournament.id),
                                                 tournament.id, reader));
  });
}

void RecordWriter::member(const Member& member) {
  person("account", member.account);
  out_.field("joinedAt", member.joinedAt);
}

void RecordWriter::comment(const Comment& comment, bool showsHidden) {
  out_.field("id", idText(comment.id));
  out_.field("marketId", idText(comment.market));
  person("author", comment.author);
  out_.field("createdAt", comment.createdAt);
  if (comment.parent != 0) out_.field("parentId", idText(comment.parent));
  out_.field("hidden", comment.hiddenBy != 0);
  if (comment.hiddenBy != 0 && !showsHidden) return;
  out_.field("text", comment.text);
  if (comment.bet == 0) return;
  out_.key("bet").object(
      [&] { trade(queries_.history(comment.market, {comment.bet.value(), 1}).items.at(0)); });
}

void RecordWriter::dispute(const Event& event) {
  const auto& fact = std::get<AnswerDisputed>(event.fact);
  out_.field("id", idText(event.seq));
  out_.field("at", event.at);
  person("account", event.account);
  // This is how admins take an abusive reason out of public view.
  if (!queries_.account(event.account).suspended) out_.field("reason", fact.reason);
  writeResolution(out_.key("outcome"),
                  queries_.statusChanges(fact.question, event.seq, 1).at(0).resolution.value());
}

void RecordWriter::eventSubjects(const Event& event) {
  out_.field("id", idText(event.seq));
  out_.field("at", event.at);
  if (event.market != 0) marketName(event.market);
  tournamentOf(event.currency);
  if (const Id id = questionNamedBy(event, *this); id != 0) {
    out_.key("question").object([&] { question(queries_.question(id)); });
    questionThen(id, event);
  }
}

// What the event did to its question, whatever has happened to that since. A market's event comes
// straight after the question's own, so the newest of those is the one that it tells of.
void RecordWriter::questionThen(Id question, const Event& event) {
  const std::vector<QuestionVersion> versions =
      queries_.questionVersions(question, {event.seq.value(), 2}).items;
  out_.field("questionTitle", versions.at(0).terms.title);
  if (event.is<QuestionEdited, MarketEdited>()) {
    return out_.field("previousTitle", versions.at(1).terms.title);
  }
  const std::vector<QuestionChanged> changes = queries_.statusChanges(question, event.seq, 2);
  if (changes.empty()) return;
  if (const QuestionChanged& change = changes.front(); change.resolution) {
    writeResolution(out_.key("outcome"), *change.resolution);
    out_.field("finalAt", change.finalAt);
  }
  if (const QuestionChanged& before = changes.back(); changes.size() > 1 && before.resolution) {
    writeResolution(out_.key("previousOutcome"), *before.resolution);
  }
}

void RecordWriter::notification(const Notification& notification) {
  const Event& event = notification.event;
  out_.field("kind", nameOf(names("payout", "fill", "reply", "resolution", "proposal", "due",
                                  "withdrawal", "rewording", "ruling", "decision", "settlement",
                                  "funding", "fundingRequest", "dispute", "upheld", "move"),
                            notification.kind));
  eventSubjects(event);
  if (event.is<Traded>()) {
    out_.field("amount", tradeAmount(event));
    out_.key("trade").object([&] { tradeSummary(factsOf(event), event); });
  }
  if (const auto* payout = event.as<PaidOut>()) {
    paidQuestions(*payout);
    const bool isForPoints = marketOf(event.market).listing->cap.has_value();
    // A market for points pays only at settlement.
    const Money profit = -queries_.holding(event.market, event.account)->paidIn();
    out_.field("amount", isForPoints ? profit : event.amount);
    if (payout->reason == PayoutReason::settlement) out_.field("profit", profit);
  }
  if (event.is<AnswerDisputed>()) out_.key("dispute").object([&] { dispute(event); });
  if (event.is<AnswerUpheld>()) person("judge", event.actor);
  if (const auto* moved = event.as<ForecastMoved>()) {
    out_.key("before").object([&] { writeEstimate(out_, *moved->before); });
    out_.key("after").object([&] { writeEstimate(out_, *moved->after); });
  }
  if (event.is<CommentPosted>()) {
    out_.key("comment").object([&] { comment(queries_.comment(event.createdId()), false); });
  }
  if (event.is<IndicatorProposed>()) {
    out_.key("proposal").object([&] { proposal(queries_.proposal(event.createdId())); });
  }
  if (const auto* decision = event.as<ProposalDecided>()) {
    out_.key("proposal").object([&] { proposal(queries_.proposal(decision->proposal)); });
    out_.field("accepted", decision->status == ProposalStatus::accepted);
  }
  // What is left in a tournament's market goes back to the tournament.
  if (event.is<MarketSettled, FunderRepaid>() && event.account != kMint) {
    out_.field("amount", event.amount);
  }
  if (event.is<LiquidityRaised>()) {
    out_.field("amount", -event.amount);
    if (event.account != kMint) person("funder", event.account);
  }
}

void RecordWriter::adminAction(const Event& event) {
  out_.field("action", adminActionOf(event));
  person("admin", event.actor);
  eventSubjects(event);
  if (event.account != 0) person("account", event.account);
  if (event.is<CreditsGranted>()) out_.field("amount", event.amount);
  if (event.is<LiquidityRaised>()) out_.field("amount", -event.amount);
  if (const auto* hiding = event.as<CommentHidden>()) {
    out_.key("comment").object([&] { comment(queries_.comment(hiding->comment), true); });
  }
}

}  // namespace lavex::api
