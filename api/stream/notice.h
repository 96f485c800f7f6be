#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/wire/shares.h"

namespace lavex::api {

// One of the numbered feeds.
struct EventTopic {
  // A market's changes, an account's balance, or the balances of all of a platform's users.
  enum class Kind : std::uint8_t { market, account, users };
  Kind kind = Kind::market;
  // 0 for all markets.
  Id id = 0;
  auto operator<=>(const EventTopic&) const = default;
};

// As much of an event as its messages show, on the stream and in webhooks.
struct Notice {
  // A trade needs the listing and the roster of its market, as of then or later.
  Notice(const Event& event, const Listing* listing, const Roster* roster);

  // The feeds that show it.
  std::vector<EventTopic> topics() const;
  std::string message(EventTopic topic) const;

  Seq seq = 0;
  Time at = 0;
  // Empty if the market's feed does not show it.
  std::string_view kind;
  Id market = 0;
  Version version = 0;
  Id account = 0;
  Id platform = 0;
  Id visibility = kEveryone;
  Id question = 0;
  // For the kind "question".
  std::optional<Status> status;
  std::optional<Resolution> outcome;
  // What the account gained, and for a trade its stake or cash.
  Money amount;
  std::optional<Money> traded;
  // Set for an entry in the account's ledger of credits.
  std::optional<Money> balance;
  std::string_view reason;
  // The latent's JSON. It is only computed while someone listens.
  std::string latent;
  std::optional<TradeFacts> trade;
};

}  // namespace lavex::api
