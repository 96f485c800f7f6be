#pragma once

#include <cstdint>

#include "engine/core/tagged_integer.h"

// The numbers by which records name each other and tell the time.
namespace lavex {

// An event's place in the log, from 1.
using Seq = TaggedInteger<struct SeqTag>;
// Whatever an event creates takes that event's number as its id. 0 means none.
using Id = TaggedInteger<struct IdTag>;
// Counts a market's changes of state or liquidity. It opens at 1.
using Version = TaggedInteger<struct VersionTag>;
// Epoch milliseconds. 0 means never.
using Time = TaggedInteger<struct TimeTag>;

// The id of what the event `seq` creates.
constexpr Id idCreatedBy(Seq seq) { return Id(seq.value()); }

// The actor of a command that comes from the exchange itself or its command line.
inline constexpr Id kOperator = -1;
// The currency of everything outside a tournament.
inline constexpr Id kCredits = 0;
// The account that grants and a tournament's deposits are drawn on: its balance is minus all the
// money there is in that currency.
inline constexpr Id kMint = 0;
// The visibility of everything outside a private tournament. See Viewer.
inline constexpr Id kEveryone = 0;

// What can carry a platform's own id.
enum class Named : std::uint8_t { account, question, market };

}  // namespace lavex
