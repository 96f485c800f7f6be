#include "storage/codec.h"

#include "engine/scoring/standing.h"
#include "storage/wire.h"

// A member's place in its list is its field number in schema/*.proto, so the order is stored data:
// add at the end, or just before a variant.
namespace lavex::wire {

template <>
constexpr auto kFields<Packed> = std::tuple(&Packed::integers, &Packed::reals, &Packed::names);
template <>
constexpr auto kFields<Answers> =
    std::tuple(&Answers::kind, &Answers::min, &Answers::max, &Answers::bins, &Answers::logarithmic);
template <>
constexpr auto kFields<Range> = std::tuple(&Range::median, &Range::low, &Range::high);
template <>
constexpr auto kFields<Forecast> =
    std::tuple(&Forecast::overall, &Forecast::loadings, &Forecast::byScenario);
template <>
constexpr auto kFields<Account> =
    std::tuple(&Account::id, &Account::name, &Account::createdAt, &Account::admin, &Account::guest,
               &Account::suspended, &Account::platform, &Account::externalId, &Account::credentials,
               &Account::tournaments, &Account::notificationsRead);
template <>
constexpr auto kFields<CredentialTerms> =
    std::tuple(&CredentialTerms::kind, &CredentialTerms::scope, &CredentialTerms::label,
               &CredentialTerms::hint, &CredentialTerms::expiresAt);
template <>
constexpr auto kFields<Credential> =
    std::tuple(&Credential::id, &Credential::account, &Credential::terms, &Credential::createdAt,
               &Credential::revoked);
template <>
constexpr auto kFields<QuestionTerms> = std::tuple(
    &QuestionTerms::title, &QuestionTerms::criteria, &QuestionTerms::answers, &QuestionTerms::unit,
    &QuestionTerms::levels, &QuestionTerms::closesAt, &QuestionTerms::externalId,
    &QuestionTerms::source, &QuestionTerms::sourceUrl, &QuestionTerms::sourceAnswers);
template <>
constexpr auto kFields<Resolution> =
    std::tuple(&Resolution::kind, &Resolution::value, &Resolution::price);
template <>
constexpr auto kFields<Question> = std::tuple(
    &Question::id, &Question::creator, &Question::terms, &Question::createdAt, &Question::status,
    &Question::closedAt, &Question::resolution, &Question::resolver, &Question::resolvedAt,
    &Question::finalAt, &Question::markets, &Question::tournament, &Question::circle,
    &Question::rewordedAt, &Question::resolvedByAdmin, &Question::wasCorrected);
template <>
constexpr auto kFields<LatentLabels> =
    std::tuple(&LatentLabels::name, &LatentLabels::unit, &LatentLabels::low, &LatentLabels::high);
template <>
constexpr auto kFields<NamedRange> =
    std::tuple(&NamedRange::name, &NamedRange::from, &NamedRange::to, &NamedRange::factor);
template <>
constexpr auto kFields<MarketText> =
    std::tuple(&MarketText::title, &MarketText::description, &MarketText::latents,
               &MarketText::ranges, &MarketText::totalName, &MarketText::totalTarget);
template <>
constexpr auto kFields<ListedIndicator> =
    std::tuple(&ListedIndicator::question, &ListedIndicator::weight);
template <>
constexpr auto kFields<Listing> =
    std::tuple(&Listing::creator, &Listing::currency, &Listing::createdAt, &Listing::text,
               &Listing::externalId, &Listing::link, &Listing::openingMean, &Listing::openingSd,
               &Listing::indicators, &Listing::circle, &Listing::cap);
template <>
constexpr auto kFields<OrderTerms> =
    std::tuple(&OrderTerms::question, &OrderTerms::whenAbove, &OrderTerms::threshold,
               &OrderTerms::budget, &OrderTerms::expiresAt);
template <>
constexpr auto kFields<Order> =
    std::tuple(&Order::id, &Order::market, &Order::account, &Order::terms, &Order::createdAt,
               &Order::status, &Order::spent);
template <>
constexpr auto kFields<Market> = std::tuple(
    &Market::id, &Market::version, &Market::phase, &Market::cancelled, &Market::liquidity,
    &Market::pot, &Market::deposited, &Market::returned, &Market::volume, &Market::trades,
    &Market::traders, &Market::pendingProposals, &Market::changedAt, &Market::lastEvent,
    &Market::edition, &Market::finalVersion, &Market::paidThrough, &Market::orders,
    &Market::ordersDue, &Market::comments, &Market::proposers, &Market::backing,
    &Market::houseDeposit, &Market::holdingsInProfit, &Market::refunds);
template <>
constexpr auto kFields<Shares> = std::tuple(&Shares::indicator, &Shares::micros);
template <>
constexpr auto kFields<ShareHolding> = std::tuple(&ShareHolding::shares, &ShareHolding::cost);
template <>
constexpr auto kFields<Holding> = std::tuple(
    &Holding::market, &Holding::account, &Holding::legsPaidIn, &Holding::staked, &Holding::subsidy,
    &Holding::trades, &Holding::lastTrade, &Holding::lastNetting, &Holding::soldOutVersion,
    &Holding::settled, &Holding::shares, &Holding::sharesPaidIn, &Holding::legGap);
template <>
constexpr auto kFields<IndicatorDraft> =
    std::tuple(&IndicatorDraft::question, &IndicatorDraft::terms, &IndicatorDraft::forecast,
               &IndicatorDraft::weight);
template <>
constexpr auto kFields<Proposal> =
    std::tuple(&Proposal::id, &Proposal::market, &Proposal::proposer, &Proposal::indicator,
               &Proposal::note, &Proposal::createdAt, &Proposal::status);
template <>
constexpr auto kFields<TournamentTerms> =
    std::tuple(&TournamentTerms::title, &TournamentTerms::description, &TournamentTerms::startsAt,
               &TournamentTerms::endsAt);
template <>
constexpr auto kFields<Tournament> =
    std::tuple(&Tournament::id, &Tournament::organiser, &Tournament::terms, &Tournament::isPrivate,
               &Tournament::bankroll, &Tournament::cap, &Tournament::createdAt, &Tournament::ended,
               &Tournament::members, &Tournament::markets);
template <>
constexpr auto kFields<Member> =
    std::tuple(&Member::tournament, &Member::account, &Member::joinedAt, &Member::removed);
template <>
constexpr auto kFields<Comment> = std::tuple(&Comment::id, &Comment::market, &Comment::author,
                                             &Comment::createdAt, &Comment::text, &Comment::parent,
                                             &Comment::thread, &Comment::bet, &Comment::hiddenBy);
template <>
constexpr auto kFields<PastRequest> = std::tuple(
    &PastRequest::fingerprint, &PastRequest::memo, &PastRequest::subject, &PastRequest::after,
    &PastRequest::last, &PastRequest::market, &PastRequest::version, &PastRequest::surcharge,
    &PastRequest::shortfall, &PastRequest::holdingsLeft, &PastRequest::movesLeft);
template <>
constexpr auto kFields<Traded> = std::tuple(
    &Traded::move, &Traded::indicator, &Traded::step, &Traded::liquidity, &Traded::worstLoss,
    &Traded::paidInBefore, &Traded::reach, &Traded::shortfall, &Traded::order, &Traded::previous,
    &Traded::charge, &Traded::shares, &Traded::shareCost, &Traded::completeSets,
    &Traded::isOnlyShares, &Traded::legGap, &Traded::counterOrder);
template <>
constexpr auto kFields<PaidOut> = std::tuple(&PaidOut::reason, &PaidOut::questions);
template <>
constexpr auto kFields<AccountOpened> = std::tuple(&AccountOpened::account);
template <>
constexpr auto kFields<AccountEdited> =
    std::tuple(&AccountEdited::name, &AccountEdited::admin, &AccountEdited::suspended,
               &AccountEdited::passwordChanged);
template <>
constexpr auto kFields<CredentialIssued> = std::tuple(&CredentialIssued::terms);
template <>
constexpr auto kFields<CredentialRevoked> = std::tuple(&CredentialRevoked::credential);
template <>
constexpr auto kFields<QuestionCreated> = std::tuple(&QuestionCreated::terms);
template <>
constexpr auto kFields<QuestionEdited> =
    std::tuple(&QuestionEdited::question, &QuestionEdited::terms);
template <>
constexpr auto kFields<QuestionChanged> =
    std::tuple(&QuestionChanged::question, &QuestionChanged::status, &QuestionChanged::resolution,
               &QuestionChanged::finalAt, &QuestionChanged::withdraws, &QuestionChanged::corrects);
template <>
constexpr auto kFields<MarketOpened> = std::tuple(&MarketOpened::listing, &MarketOpened::liquidity,
                                                  &MarketOpened::state, &MarketOpened::backing);
template <>
constexpr auto kFields<MarketEdited> =
    std::tuple(&MarketEdited::text, &MarketEdited::weights, &MarketEdited::reworded);
template <>
constexpr auto kFields<IndicatorAdded> =
    std::tuple(&IndicatorAdded::indicator, &IndicatorAdded::state, &IndicatorAdded::backing);
template <>
constexpr auto kFields<IndicatorChanged> =
    std::tuple(&IndicatorChanged::indicator, &IndicatorChanged::status, &IndicatorChanged::value,
               &IndicatorChanged::question, &IndicatorChanged::withdraws,
               &IndicatorChanged::isAtPrice, &IndicatorChanged::price, &IndicatorChanged::axis);
template <>
constexpr auto kFields<IndicatorPrice> =
    std::tuple(&IndicatorPrice::indicator, &IndicatorPrice::price);
template <>
constexpr auto kFields<PricesFixed> = std::tuple(&PricesFixed::prices);
template <>
constexpr auto kFields<HouseDeposited> = std::tuple(&HouseDeposited::backing);
template <>
constexpr auto kFields<MarketCancelled> = std::tuple(&MarketCancelled::refunds);
template <>
constexpr auto kFields<LiquidityRaised> =
    std::tuple(&LiquidityRaised::liquidity, &LiquidityRaised::backing);
template <>
constexpr auto kFields<PayoutsAdvanced> = std::tuple(&PayoutsAdvanced::paidThrough);
template <>
constexpr auto kFields<IndicatorProposed> =
    std::tuple(&IndicatorProposed::indicator, &IndicatorProposed::note);
template <>
constexpr auto kFields<ProposalDecided> =
    std::tuple(&ProposalDecided::proposal, &ProposalDecided::status);
template <>
constexpr auto kFields<OrderPlaced> = std::tuple(&OrderPlaced::terms);
template <>
constexpr auto kFields<OrderEnded> = std::tuple(&OrderEnded::order, &OrderEnded::status);
template <>
constexpr auto kFields<TournamentOpened> = std::tuple(&TournamentOpened::tournament);
template <>
constexpr auto kFields<TournamentEdited> =
    std::tuple(&TournamentEdited::terms, &TournamentEdited::invitationChanged);
template <>
constexpr auto kFields<CommentPosted> =
    std::tuple(&CommentPosted::text, &CommentPosted::parent, &CommentPosted::bet);
template <>
constexpr auto kFields<CommentHidden> = std::tuple(&CommentHidden::comment);
template <>
constexpr auto kFields<NotificationsRead> = std::tuple(&NotificationsRead::through);
template <>
constexpr auto kFields<Event> = std::tuple(
    &Event::seq, &Event::at, &Event::actor, &Event::account, &Event::market, &Event::version,
    &Event::currency, &Event::amount, &Event::balance, &Event::previousEntry, &Event::circle,
    &Event::notional, &Event::byAdmin, &Event::fact);

using scoring::Scorecard;
using scoring::ScoredQuestion;
using scoring::ScoreSheet;
template <>
constexpr auto kFields<Scorecard> =
    std::tuple(&Scorecard::market, &Scorecard::account, &Scorecard::through, &Scorecard::lastTrade,
               &Scorecard::forecasts, &Scorecard::gainsIfYes, &Scorecard::gainsIfNo,
               &Scorecard::closedBefore, &Scorecard::matched, &Scorecard::gain);
template <>
constexpr auto kFields<ScoredQuestion> =
    std::tuple(&ScoredQuestion::question, &ScoredQuestion::indicator, &ScoredQuestion::isYesNo,
               &ScoredQuestion::value, &ScoredQuestion::judges, &ScoredQuestion::isResolved,
               &ScoredQuestion::closedRank);
template <>
constexpr auto kFields<ScoreSheet> =
    std::tuple(&ScoreSheet::market, &ScoreSheet::creator, &ScoreSheet::through,
               &ScoreSheet::settled, &ScoreSheet::questions);

}  // namespace lavex::wire

namespace lavex {

template <typename Message>
std::string encode(const Message& message) {
  constexpr std::size_t kUsualSize = 160;
  std::string bytes;
  bytes.reserve(kUsualSize);
  protozero::pbf_writer writer(bytes);
  wire::writeMessage(writer, message);
  return bytes;
}

template <typename Message>
Message decode(std::string_view bytes) {
  Message message;
  try {
    wire::readMessage(protozero::pbf_reader(bytes.data(), bytes.size()), message);
  } catch (const protozero::exception&) {
    PackedReader::refuse();
  }
  return message;
}

template std::string encode(const Packed&);
template Packed decode(std::string_view);
template std::string encode(const Event&);
template Event decode(std::string_view);
template std::string encode(const PastRequest&);
template PastRequest decode(std::string_view);
template std::string encode(const Account&);
template Account decode(std::string_view);
template std::string encode(const Credential&);
template Credential decode(std::string_view);
template std::string encode(const Question&);
template Question decode(std::string_view);
template std::string encode(const Listing&);
template Listing decode(std::string_view);
template std::string encode(const Market&);
template Market decode(std::string_view);
template std::string encode(const Holding&);
template Holding decode(std::string_view);
template std::string encode(const Proposal&);
template Proposal decode(std::string_view);
template std::string encode(const Order&);
template Order decode(std::string_view);
template std::string encode(const scoring::Scorecard&);
template scoring::Scorecard decode(std::string_view);
template std::string encode(const scoring::ScoreSheet&);
template scoring::ScoreSheet decode(std::string_view);
template std::string encode(const Tournament&);
template Tournament decode(std::string_view);
template std::string encode(const Member&);
template Member decode(std::string_view);
template std::string encode(const Comment&);
template Comment decode(std::string_view);

}  // namespace lavex
