#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/exchange/books.h"

// Who is told of which events, and which go into the admins' log.
namespace lavex {

// The order of these is stored data.
enum class NotificationKind : std::uint8_t {
  payout,
  fill,
  reply,
  resolution,
  proposal,
  due,
  withdrawal,
  rewording,
  ruling,
  decision,
  settlement,
  funding,
  fundingRequest,
  dispute,
  upheld,
  move,
};

// In place of an account: whoever is an admin when they read their notifications.
inline constexpr Id kAdmins = kOperator;
// In place of an account: all who follow the event's market, or one of its topics.
inline constexpr Id kFollowers{-2};

struct Addressing {
  NotificationKind kind = NotificationKind::payout;
  // 0 for all who have traded in the event's market or have an order there, but for its actor.
  Id account = 0;
};

// `books` has had the event.
std::vector<Addressing> addressingsOf(Books& books, const Event& event);

// What an admin did with this event, such as "suspend". Empty for all other events, and for those
// that only follow from an admin's action.
std::string_view adminActionOf(const Event& event);

}  // namespace lavex
