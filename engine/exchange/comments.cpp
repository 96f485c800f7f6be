#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {

Id execute(const CommandContext& context, const PostComment& command) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  checkStatement("text", command.text, kCommentLengthMax);
  if (command.parent != 0) {
    const Comment* parent = context.books.comments.find(command.parent);
    if (parent == nullptr || parent->market != market.id) {
      refuseField("parentId", "must name a comment on this market");
    }
  }
  return context.post(market, {.account = context.actor,
                               .fact = CommentPosted{command.text, command.parent, command.bet}});
}

Id execute(const CommandContext& context, const HideComment& command) {
  const Comment& comment = context.comment(command.comment);
  const Market& market = context.market(comment.market);
  const Listing& listing = *market.listing;
  const bool organises = listing.currency != kCredits && listing.creator == context.actor;
  context.requireOwner(organises ? context.actor : comment.author, "its author, the organiser",
                       "hide a comment");
  if (comment.hiddenBy == 0) {
    context.post(market, {.account = comment.author, .fact = CommentHidden{comment.id}});
  }
  return comment.id;
}

}  // namespace lavex
