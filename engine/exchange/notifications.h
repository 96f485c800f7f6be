#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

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
};

// In place of an account: whoever is an admin when they read their notifications.
inline constexpr Id kAdmins = kOperator;

struct Addressing {
  NotificationKind kind = NotificationKind::payout;
  // 0 for all who have traded in the event's market or have an order there, but for its actor.
  Id account = 0;
};

// `books` has had the event.
std::optional<Addressing> addressingOf(Books& books, const Event& event);

// What an admin did with this event, such as "suspend". Empty for all other events, and for those
// that only follow from an admin's action.
std::string_view adminActionOf(const Event& event);

}  // namespace lavex
