#include "api/stream/notice.h"

#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/records.h"
#include "api/wire/terms.h"

namespace lavex::api {
namespace {

// This keeps the message of a sale across a large market small, in sending and in memory.
constexpr std::size_t kShareCountsSentMax = 1000;

std::string_view kindOf(const Event& event) {
  if (const auto* trade = event.as<Traded>()) return trade->isSale() ? "sale" : "bet";
  if (event.is<MarketOpened>()) return "opened";
  if (event.is<IndicatorAdded>()) return "indicator";
  if (event.is<LiquidityRaised>()) return "liquidity";
  if (event.is<IndicatorChanged, PricesFixed>()) return "question";
  if (event.is<MarketEdited, MarketUnlisted>()) return "edited";
  if (event.is<IndicatorProposed, ProposalDecided>()) return "proposal";
  if (event.is<OrderPlaced, OrderEnded>()) return "order";
  if (event.is<CommentPosted, CommentHidden>()) return "comment";
  if (event.is<MarketCancelled>()) return "cancelled";
  return event.is<MarketSettled>() ? "settled" : "";
}

}  // namespace

Notice::Notice(const Event& event, const Listing* listing, const Roster* roster)
    : seq(event.seq),
      at(event.at),
      kind(kindOf(event)),
      market(event.market),
      version(event.version),
      account(event.account),
      platform(event.platform),
      visibility(event.visibility),
      amount(event.amount) {
  if (const auto* changed = event.as<IndicatorChanged>()) {
    question = changed->question;
    status = changed->status;
    outcome = changed->resolution;
  }
  if (event.is<PricesFixed>()) {
    status = Status::final;
    outcome = Resolution();
  }
  if (const auto* added = event.as<IndicatorAdded>()) question = added->indicator.question;
  if (const auto* made = event.as<Traded>()) {
    traded = tradeAmount(event);
    trade.emplace(*made, *listing, *roster);
    std::size_t counts = 0;
    for (const Shares& shares : made->shares) counts += shares.micros.size();
    if (counts > kShareCountsSentMax) trade->shares = decltype(TradeFacts::shares)();
  }
  if (event.isEntry() && event.currency == kCredits) {
    balance = event.balance;
    reason = ledgerReason(event);
  }
}

std::vector<EventTopic> Notice::topics() const {
  std::vector<EventTopic> all;
  if (!kind.empty()) all = {{EventTopic::Kind::market, 0}, {EventTopic::Kind::market, market}};
  if (balance) all.push_back({EventTopic::Kind::account, account});
  if (balance && platform != 0) all.push_back({EventTopic::Kind::users, platform});
  return all;
}

std::string Notice::message(EventTopic topic) const {
  const bool isEntry = topic.kind != EventTopic::Kind::market;
  return json::objectOf([&](json::Writer& out) {
    out.key("type").raw(isEntry ? R"("account")" : R"("event")");
    out.field("sequence", seq);
    out.field("at", at);
    if (market != 0) out.field("marketId", idText(market));
    if (account != 0) out.field("accountId", idText(account));
    if (isEntry) {
      out.field("reason", reason);
      out.field("amount", amount);
      return out.field("balance", balance);
    }
    out.field("event", kind);
    if (version != 0) out.field("version", version);
    if (question != 0) out.field("questionId", idText(question));
    if (status) out.field("status", nameOf(kStatuses, *status));
    if (outcome) writeResolution(out.key("outcome"), *outcome);
    out.field("amount", traded);
    if (trade) trade->write(out);
    if (!latent.empty()) out.key("latent").raw(latent);
  });
}

}  // namespace lavex::api
