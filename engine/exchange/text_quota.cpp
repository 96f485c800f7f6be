#include "engine/exchange/text_quota.h"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

namespace lavex {
namespace {

constexpr std::int64_t kTextDayMs = 24LL * 60 * 60 * 1000;
constexpr std::size_t kFreeReasonBytes = 200;

// Measures the text of records, and of the commands that store any.
struct TextMeter {
  const CommandContext& context;

  static std::size_t sizeOf(const std::string& text) { return text.size(); }
  static std::size_t sizeOf(const LatentLabels& labels) {
    return sum(labels.name, labels.unit, labels.low, labels.high);
  }
  static std::size_t sizeOf(const NamedRange& range) { return range.name.size(); }
  static std::size_t sizeOf(const IndicatorDraft& draft) { return sizeOf(draft.terms); }
  static std::size_t sizeOf(const QuestionTerms& terms) {
    return sum(terms.title, terms.criteria, terms.unit, terms.levels, terms.externalId,
               terms.source, terms.sourceUrl, terms.sourceAnswers);
  }
  static std::size_t sizeOf(const MarketText& text) {
    return sum(text.title, text.description, text.latents, text.ranges, text.totalName,
               text.topics);
  }
  template <typename Item>
  static std::size_t sizeOf(const std::vector<Item>& items) {
    std::size_t bytes = 0;
    for (const Item& item : items) bytes += sizeOf(item);
    return bytes;
  }
  template <typename... Parts>
  static std::size_t sum(const Parts&... parts) {
    return (sizeOf(parts) + ...);
  }

  std::size_t operator()(const CreateQuestion& creation) const { return sizeOf(creation.terms); }
  std::size_t operator()(const CreateMarket& opening) const {
    return sum(opening.text, opening.externalId, opening.indicators);
  }
  std::size_t operator()(const AddIndicator& addition) const {
    return addition.indicator ? sizeOf(*addition.indicator) : 0;
  }
  std::size_t operator()(const ProposeIndicator& proposal) const {
    return sum(proposal.indicator, proposal.note);
  }
  std::size_t operator()(const OpenTournament& opening) const {
    return sum(opening.terms.title, opening.terms.description);
  }
  std::size_t operator()(const PostComment& comment) const { return comment.text.size(); }
  // A dispute defends money, so an account without quota can still make a short one.
  std::size_t operator()(const DisputeAnswer& dispute) const {
    return dispute.reason.size() > kFreeReasonBytes ? dispute.reason.size() : 0;
  }

  std::size_t operator()(const EditQuestion& edit) const {
    QuestionTerms terms = context.question(edit.question).terms;
    terms.title = edit.title.value_or(terms.title);
    terms.criteria = edit.criteria.value_or(terms.criteria);
    return sizeOf(terms);
  }
  std::size_t operator()(const EditMarket& edit) const {
    const MarketText& text = context.market(edit.market).listing->text;
    return sum(edit.title.value_or(text.title), edit.description.value_or(text.description),
               edit.latents.value_or(text.latents), edit.ranges.value_or(text.ranges),
               edit.totalName.value_or(text.totalName), edit.topics.value_or(text.topics));
  }
  std::size_t operator()(const EditTournament& edit) const {
    const TournamentTerms& terms = context.tournament(edit.tournament).terms;
    return sum(edit.title.value_or(terms.title), edit.description.value_or(terms.description));
  }

  template <typename Other>
  std::size_t operator()(const Other& /*command*/) const {
    return 0;
  }
};

}  // namespace

std::int64_t textBytesOf(const CommandContext& context, const Command& command) {
  return static_cast<std::int64_t>(std::visit(TextMeter{context}, command));
}

void requireTextQuota(const CommandContext& context, const Command& command) {
  const std::int64_t bytes = context.textBytes;
  if (context.isAdmin()) return;
  context.requireAccount();
  const Account& account = context.account(context.actor);
  const std::int64_t days = std::max<std::int64_t>(context.now - account.createdAt, 0) / kTextDayMs;
  const std::int64_t quota = context.rules.textQuotaBytes * (1 + days / kTextQuotaPeriodDays);
  if (account.textBytes + bytes <= quota) return;
  const std::string advice =
      std::holds_alternative<DisputeAnswer>(command)
          ? fmt::format("; shorten the reason to {} bytes, and it is free", kFreeReasonBytes)
          : "";
  throw Refusal(Fault::conflict, "textQuotaExceeded",
                fmt::format("this stores {} bytes of text, and your account has {} left of its "
                            "quota, which grows by {} in {} days or less{}",
                            bytes, std::max<std::int64_t>(quota - account.textBytes, 0),
                            context.rules.textQuotaBytes,
                            kTextQuotaPeriodDays - days % kTextQuotaPeriodDays, advice));
}

}  // namespace lavex
