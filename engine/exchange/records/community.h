#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/money.h"
#include "engine/exchange/records/ids.h"

// The records of tournaments and comments.
namespace lavex {

// What an organiser can change afterwards.
struct TournamentTerms {
  std::string title;
  std::string description;
  Time startsAt = 0;
  Time endsAt = 0;
};

// A set of markets with a currency of its own, which has the tournament's id.
struct Tournament {
  Id id = 0;
  Id organiser = 0;
  TournamentTerms terms;
  bool isPrivate = true;
  // Exactly one of these: what each member gets to stake, or, in a tournament for points, the
  // most that a member can stand to lose in one market.
  std::optional<Money> bankroll;
  std::optional<Money> cap;
  Time createdAt = 0;
  bool ended = false;
  std::int64_t members = 0;
  std::vector<Id> markets;
  // The code in its invitation link. Never in the log.
  std::string invitation;

  Id visibility() const { return isPrivate ? id : kEveryone; }
  // When it ends by itself.
  Time dueAt() const { return ended ? 0 : terms.endsAt; }
};

struct Member {
  Id tournament = 0;
  Id account = 0;
  Time joinedAt = 0;
  // Kept, so that nobody gets a second bankroll.
  bool removed = false;
};

struct Comment {
  Id id = 0;
  Id market = 0;
  Id author = 0;
  Time createdAt = 0;
  // Markdown.
  std::string text;
  // The comment that it answers, if any, and the first of their thread, which may be itself.
  Id parent = 0;
  Id thread = 0;
  // The version made by the author's bet that it gives the reasons for, if any.
  Version bet = 0;
  Id hiddenBy = 0;
};

}  // namespace lavex
