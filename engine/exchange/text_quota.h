#pragma once

#include <cstdint>

#include "engine/exchange/command_context.h"

// The limit on the text that one account can have the exchange store. The log keeps every version
// of everything, so nothing gives quota back.
namespace lavex {

// An account's quota grows by Rules::textQuotaBytes at the start of each such period of its life.
inline constexpr std::int64_t kTextQuotaPeriodDays = 30;

// The bytes of text that the command stores. An edit stores the whole text as it is afterwards.
std::int64_t textBytesOf(const CommandContext& context, const Command& command);

// Refuses unless the actor may store the context's textBytes more. Admins have no quota.
void requireTextQuota(const CommandContext& context, const Command& command);

}  // namespace lavex
