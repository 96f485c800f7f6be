#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {

Id carryOut(const Desk& desk, const PostComment& command) {
  desk.requireAccount();
  const Market& market = desk.market(command.market);
  if (command.text.find_first_not_of(" \t\r\n") == std::string::npos) {
    refuseField("text", "must not be empty");
  }
  checkProse("text", command.text, kCommentLengthMax);
  if (command.parent != 0) {
    const Comment* parent = desk.books.comments.find(command.parent);
    if (parent == nullptr || parent->market != market.id) {
      refuseField("parentId", "must name a comment on this market");
    }
  }
  return desk.post(market, {.account = desk.actor,
                            .fact = CommentPosted{command.text, command.parent, command.bet}});
}

Id carryOut(const Desk& desk, const HideComment& command) {
  const Comment& comment = desk.comment(command.comment);
  const Market& market = desk.market(comment.market);
  const Listing& listing = *market.listing;
  const bool organises = listing.currency != kCredits && listing.creator == desk.actor;
  desk.requireOwner(organises ? desk.actor : comment.author, "its author, the organiser",
                    "hide a comment");
  if (comment.hiddenBy == 0) {
    desk.post(market, {.account = comment.author, .fact = CommentHidden{comment.id}});
  }
  return comment.id;
}

}  // namespace lavex
