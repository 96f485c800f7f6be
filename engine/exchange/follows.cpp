#include <fmt/core.h>

#include <algorithm>

#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {
namespace {

// Whether the command changes what is followed. Refuses one more than `countMax`.
template <typename Subject>
bool changesFollowed(const Follow& command, const std::vector<Subject>& followed,
                     const Subject& subject, std::size_t countMax) {
  const bool isFollowed = std::ranges::count(followed, subject) > 0;
  if (command.stops || isFollowed) return command.stops && isFollowed;
  if (followed.size() < countMax) return true;
  throw Refusal(Fault::conflict, "limitReached",
                fmt::format("you follow {} {}, the most allowed: stop following one first",
                            countMax, command.topic ? "topics" : "markets"));
}

}  // namespace

Id execute(const CommandContext& context, const Follow& command) {
  context.requireAccount();
  if (command.topic.has_value() == (command.market != 0)) {
    refuseField("marketId", "or topic must be given, and not both");
  }
  const Account& account = context.account(context.actor);
  if (command.topic) {
    const std::string topic = topicNamed("topic", *command.topic);
    if (changesFollowed(command, account.followedTopics, topic, kFollowedTopicsMax)) {
      context.post({.account = account.id, .fact = FollowChanged{0, topic, command.stops}});
    }
    return account.id;
  }
  // One can stop following a market that one no longer sees.
  if (!command.stops) context.market(command.market);
  if (changesFollowed(command, account.followedMarkets, command.market, kFollowedMarketsMax)) {
    context.post({.account = account.id,
                  .fact = FollowChanged{command.market, "", command.stops},
                  .visibility = context.books.markets.at(command.market).listing->visibility});
  }
  return account.id;
}

}  // namespace lavex
