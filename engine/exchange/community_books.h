#pragma once

#include "engine/exchange/books.h"

// The part of Books::apply that keeps tournaments and comments.
namespace lavex {

void keep(Books& books, const Event& event, const TournamentOpened& fact);
void keep(Books& books, const Event& event, const TournamentEdited& fact);
void keep(Books& books, const Event& event, const TournamentEnded& fact);
void keep(Books& books, const Event& event, const MemberJoined& fact);
void keep(Books& books, const Event& event, const MemberRemoved& fact);
void keep(Books& books, const Event& event, const CommentPosted& fact);
void keep(Books& books, const Event& event, const CommentHidden& fact);
void keep(Books& books, const Event& event, const NotificationsRead& fact);

}  // namespace lavex
