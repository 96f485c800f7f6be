#include "engine/exchange/notifications.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "engine/exchange/rules.h"

namespace lavex {
namespace {

std::optional<Addressing> unlessOwnDoing(const Event& event, NotificationKind kind, Id account) {
  if (account == event.actor) return std::nullopt;
  return Addressing{kind, account};
}

// Making an earlier answer final is no ruling. With no grace period, a new answer is final at once.
bool isRuling(Books& books, const Event& event, const QuestionChanged& change) {
  if (change.status != Status::final) return change.resolution || change.withdraws;
  const Question& question = books.questions.at(change.question);
  return question.resolvedByAdmin && question.resolvedAt == event.at;
}

// Whether a settlement pays nothing only because the position was shares, which have paid already.
bool wasPaidEarlier(Books& books, const Event& settlement) {
  const Holding& held = books.holdings.at({settlement.market, settlement.account});
  return settlement.amount == Money() && !books.markets.at(settlement.market).listing->cap &&
         held.lastLeg() == 0 && held.paidIn() < held.staked;
}

std::string_view accountAction(const AccountEdited& edit) {
  if (edit.suspended) return *edit.suspended ? "suspend" : "reinstate";
  if (edit.admin) return *edit.admin ? "promote" : "demote";
  return edit.name ? "rename" : "editAccount";
}

std::vector<Addressing> disputeAddressings(Books& books, const Event& event,
                                           const Question& question) {
  std::vector<Addressing> all{{NotificationKind::dispute, kAdmins}};
  for (const Id id : std::set{question.resolver, question.creator}) {
    // The exchange itself has no account, and an admin is told as one.
    const Account* account = books.accounts.find(id);
    if (account == nullptr || account->admin || id == event.actor) continue;
    all.push_back({NotificationKind::dispute, id});
  }
  return all;
}

std::vector<Addressing> upholdingAddressings(const Event& event, const AnswerUpheld& ruling) {
  std::set<Id> told(ruling.disputers.begin(), ruling.disputers.end());
  if (event.account != kOperator) told.insert(event.account);
  told.erase(event.actor);
  std::vector<Addressing> all;
  all.reserve(told.size());
  for (const Id id : told) all.push_back({NotificationKind::upheld, id});
  return all;
}

std::optional<Addressing> addressingOf(Books& books, const Event& event) {
  using enum NotificationKind;
  if (const auto* trade = event.as<Traded>()) {
    if (trade->order == 0) return std::nullopt;
    return Addressing{fill, event.account};
  }
  if (const auto* paid = event.as<PaidOut>()) {
    // In a market for points nothing is paid early, and a sale's cash is no news to the seller.
    const bool isEarly = paid->reason != PayoutReason::netting && event.amount > Money();
    if (isEarly || (paid->reason == PayoutReason::settlement && !wasPaidEarlier(books, event)))
      return Addressing{payout, event.account};
  }
  if (const auto* posted = event.as<CommentPosted>(); posted != nullptr && posted->parent != 0) {
    return unlessOwnDoing(event, reply, books.comments.at(posted->parent).author);
  }
  if (const auto* change = event.as<IndicatorChanged>()) {
    if (change->status == Status::provisional) return Addressing{resolution};
    if (change->withdraws) return Addressing{withdrawal};
  }
  if (const auto* edit = event.as<MarketEdited>(); edit != nullptr && edit->reworded != 0) {
    return Addressing{rewording};
  }
  const auto creator = [&] { return books.markets.at(event.market).listing->creator; };
  if (event.is<IndicatorProposed>()) return unlessOwnDoing(event, proposal, creator());
  if (event.is<ProposalDecided>()) return unlessOwnDoing(event, decision, event.account);
  if (event.is<LiquidityRaised>()) return unlessOwnDoing(event, funding, creator());
  if (event.is<FundingRequested>()) return Addressing{fundingRequest, kAdmins};
  if (event.is<ForecastMoved>()) return Addressing{move, kFollowers};
  if (event.is<MarketSettled>()) return Addressing{settlement, creator()};
  if (event.is<FunderRepaid>() && event.account != kMint)
    return Addressing{settlement, event.account};
  if (const auto* change = event.as<QuestionChanged>()) {
    // A question that the exchange itself wrote has no creator to tell.
    if (event.account == kOperator) return std::nullopt;
    if (event.byAdmin && isRuling(books, event, *change)) {
      return unlessOwnDoing(event, ruling, event.account);
    }
    if (change->status == Status::closed) {
      const bool isOrphan = books.accounts.at(event.account).deleted;
      return unlessOwnDoing(event, due, isOrphan ? kAdmins : event.account);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Addressing> addressingsOf(Books& books, const Event& event) {
  if (const auto* dispute = event.as<AnswerDisputed>()) {
    return disputeAddressings(books, event, books.questions.at(dispute->question));
  }
  if (const auto* ruling = event.as<AnswerUpheld>()) return upholdingAddressings(event, *ruling);
  if (const std::optional<Addressing> one = addressingOf(books, event)) return {*one};
  return {};
}

std::string_view adminActionOf(const Event& event) {
  if (!event.byAdmin) return {};
  if (const auto* edit = event.as<AccountEdited>()) return accountAction(*edit);
  if (const auto* issue = event.as<CredentialIssued>()) {
    // In the order of CredentialKind.
    constexpr std::array<std::string_view, 4> kActions{"issueKey", "", "issueReset", "invite"};
    return kActions.at(static_cast<std::size_t>(issue->terms.kind));
  }
  if (const auto* change = event.as<QuestionChanged>()) {
    if (change->status == Status::final) return "finalize";
    if (change->withdraws) return "withdraw";
    return change->resolution ? "resolve" : "closeQuestion";
  }
  if (const auto* edit = event.as<MarketEdited>()) return edit->text ? "editMarket" : "";
  if (const auto* end = event.as<OrderEnded>()) {
    return end->status == OrderStatus::cancelled ? "cancelOrder" : "";
  }
  if (const auto* webhook = event.as<WebhookSet>()) {
    return webhook->exists ? "setWebhook" : "removeWebhook";
  }
  if (const auto* listing = event.as<MarketUnlisted>())
    return listing->unlisted ? "unlist" : "relist";
  if (event.is<AnswerUpheld>()) return "uphold";
  if (event.is<AccountOpened>()) return "promote";
  if (event.is<CreditsGranted>()) return "grant";
  if (event.is<CredentialRevoked>()) return "revoke";
  if (event.is<QuestionEdited>()) return "editQuestion";
  if (event.is<MarketCancelled>()) return "cancelMarket";
  if (event.is<LiquidityRaised>()) return "fundMarket";
  if (event.is<ProposalDecided>()) return "declineProposal";
  if (event.is<CommentHidden>()) return "hideComment";
  if (event.is<TournamentEdited>()) return "editTournament";
  if (event.is<TournamentEnded>()) return "endTournament";
  return event.is<MemberRemoved>() ? "removeMember" : "";
}

Id execute(const CommandContext& context, const ReadNotifications& command) {
  context.requireAccount();
  const Seq through = std::min(command.through, context.books.lastSeq);
  if (through > context.account(context.actor).notificationsRead) {
    context.post({.account = context.actor, .fact = NotificationsRead{through}});
  }
  return context.actor;
}

}  // namespace lavex
