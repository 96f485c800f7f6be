#include <algorithm>

#include "engine/exchange/bookkeeping/facts.h"

namespace lavex {

void applyFact(Books& books, const Event& event, const TournamentOpened& fact) {
  books.tournaments.add(event.createdId(), fact.tournament);
}

void applyFact(Books& books, const Event& event, const TournamentEdited& fact) {
  Tournament& tournament = books.tournaments.edit(event.currency);
  tournament.terms = fact.terms;
  if (fact.invitationChanged) tournament.invitation = fact.invitation;
}

void applyFact(Books& books, const Event& event, const TournamentEnded& /*fact*/) {
  Tournament& tournament = books.tournaments.edit(event.currency);
  tournament.ended = true;
  tournament.terms.endsAt = std::min(tournament.terms.endsAt, event.at);
  tournament.terms.startsAt = std::min(tournament.terms.startsAt, event.at);
}

void applyFact(Books& books, const Event& event, const MemberJoined& /*fact*/) {
  books.members.add({event.currency, event.account}, {event.currency, event.account, event.at});
  books.accounts.edit(event.account).tournaments.push_back(event.currency);
  ++books.tournaments.edit(event.currency).members;
}

void applyFact(Books& books, const Event& event, const MemberRemoved& /*fact*/) {
  books.members.edit({event.currency, event.account}).removed = true;
  std::erase(books.accounts.edit(event.account).tournaments, event.currency);
  --books.tournaments.edit(event.currency).members;
}

void applyFact(Books& books, const Event& event, const CommentPosted& fact) {
  const Id thread = fact.parent == 0 ? event.createdId() : books.comments.at(fact.parent).thread;
  books.comments.add(event.createdId(), {event.createdId(), event.market, event.account, event.at,
                                         fact.text, fact.parent, thread, fact.bet});
  ++books.markets.edit(event.market).comments;
}

void applyFact(Books& books, const Event& event, const CommentHidden& fact) {
  books.comments.edit(fact.comment).hiddenBy = event.actor;
  --books.markets.edit(event.market).comments;
}

void applyFact(Books& books, const Event& event, const NotificationsRead& fact) {
  books.accounts.edit(event.account).notificationsRead = fact.through;
}

void applyFact(Books& books, const Event& event, const FollowChanged& fact) {
  Account& account = books.accounts.edit(event.account);
  const auto change = [&](auto& followed, const auto& subject) {
    std::erase(followed, subject);
    if (!fact.stops) followed.push_back(subject);
  };
  if (fact.market != 0) return change(account.followedMarkets, fact.market);
  change(account.followedTopics, fact.topic);
}

}  // namespace lavex
