#include "storage/codec.h"

#include "engine/scoring/standing.h"
#include "storage/wire.h"

// Each number is the member's field number in schema/*.proto. It is stored data, so it never
// changes.
namespace lavex::wire {

template <>
constexpr auto kFields<Packed> =
    std::tuple(Field(1, &Packed::integers), Field(2, &Packed::reals), Field(3, &Packed::names));
template <>
constexpr auto kFields<Answers> =
    std::tuple(Field(1, &Answers::kind), Field(2, &Answers::min), Field(3, &Answers::max),
               Field(4, &Answers::bins), Field(5, &Answers::logarithmic),
               Field(6, &Answers::closedMin), Field(7, &Answers::closedMax));
template <>
constexpr auto kFields<Range> =
    std::tuple(Field(1, &Range::median), Field(2, &Range::low), Field(3, &Range::high));
template <>
constexpr auto kFields<Forecast> = std::tuple(
    Field(1, &Forecast::overall), Field(2, &Forecast::loadings), Field(3, &Forecast::byScenario));
template <>
constexpr auto kFields<Account> = std::tuple(
    Field(1, &Account::id), Field(2, &Account::name), Field(3, &Account::createdAt),
    Field(4, &Account::admin), Field(5, &Account::guest), Field(6, &Account::suspended),
    Field(7, &Account::platform), Field(8, &Account::externalId), Field(9, &Account::credentials),
    Field(10, &Account::tournaments), Field(11, &Account::notificationsRead),
    Field(12, &Account::suspendedByPlatform), Field(13, &Account::textBytes),
    Field(14, &Account::identity), Field(15, &Account::deleted),
    Field(16, &Account::followedMarkets), Field(17, &Account::followedTopics));
template <>
constexpr auto kFields<CredentialTerms> =
    std::tuple(Field(1, &CredentialTerms::kind), Field(2, &CredentialTerms::scope),
               Field(3, &CredentialTerms::label), Field(4, &CredentialTerms::hint),
               Field(5, &CredentialTerms::expiresAt));
template <>
constexpr auto kFields<Credential> = std::tuple(
    Field(1, &Credential::id), Field(2, &Credential::account), Field(3, &Credential::terms),
    Field(4, &Credential::createdAt), Field(5, &Credential::revoked));
template <>
constexpr auto kFields<QuestionTerms> =
    std::tuple(Field(1, &QuestionTerms::title), Field(2, &QuestionTerms::criteria),
               Field(3, &QuestionTerms::answers), Field(4, &QuestionTerms::unit),
               Field(5, &QuestionTerms::levels), Field(6, &QuestionTerms::closesAt),
               Field(7, &QuestionTerms::externalId), Field(8, &QuestionTerms::source),
               Field(9, &QuestionTerms::sourceUrl), Field(10, &QuestionTerms::sourceAnswers));
template <>
constexpr auto kFields<Resolution> = std::tuple(
    Field(1, &Resolution::kind), Field(2, &Resolution::value), Field(3, &Resolution::price));
template <>
constexpr auto kFields<Question> = std::tuple(
    Field(1, &Question::id), Field(2, &Question::creator), Field(3, &Question::terms),
    Field(4, &Question::createdAt), Field(5, &Question::status), Field(6, &Question::closedAt),
    Field(7, &Question::resolution), Field(8, &Question::resolver), Field(9, &Question::resolvedAt),
    Field(10, &Question::finalAt), Field(11, &Question::markets), Field(12, &Question::tournament),
    Field(13, &Question::visibility), Field(14, &Question::rewordedAt),
    Field(15, &Question::resolvedByAdmin), Field(16, &Question::wasCorrected),
    Field(17, &Question::disputers), Field(18, &Question::heldUntil),
    Field(19, &Question::organiserMayRule));
template <>
constexpr auto kFields<LatentLabels> =
    std::tuple(Field(1, &LatentLabels::name), Field(2, &LatentLabels::unit),
               Field(3, &LatentLabels::low), Field(4, &LatentLabels::high));
template <>
constexpr auto kFields<NamedRange> =
    std::tuple(Field(1, &NamedRange::name), Field(2, &NamedRange::from), Field(3, &NamedRange::to),
               Field(4, &NamedRange::factor));
template <>
constexpr auto kFields<MarketText> = std::tuple(
    Field(1, &MarketText::title), Field(2, &MarketText::description),
    Field(3, &MarketText::latents), Field(4, &MarketText::ranges), Field(5, &MarketText::totalName),
    Field(6, &MarketText::totalTarget), Field(7, &MarketText::topics));
template <>
constexpr auto kFields<ListedIndicator> =
    std::tuple(Field(1, &ListedIndicator::question), Field(2, &ListedIndicator::weight));
template <>
constexpr auto kFields<Listing> = std::tuple(
    Field(1, &Listing::creator), Field(2, &Listing::currency), Field(3, &Listing::createdAt),
    Field(4, &Listing::text), Field(5, &Listing::externalId), Field(6, &Listing::link),
    Field(7, &Listing::openingMean), Field(8, &Listing::openingSd), Field(9, &Listing::indicators),
    Field(10, &Listing::visibility), Field(11, &Listing::cap), Field(12, &Listing::unlisted));
template <>
constexpr auto kFields<OrderTerms> =
    std::tuple(Field(1, &OrderTerms::question), Field(2, &OrderTerms::whenAbove),
               Field(3, &OrderTerms::threshold), Field(4, &OrderTerms::budget),
               Field(5, &OrderTerms::expiresAt));
template <>
constexpr auto kFields<Order> =
    std::tuple(Field(1, &Order::id), Field(2, &Order::market), Field(3, &Order::account),
               Field(4, &Order::terms), Field(5, &Order::createdAt), Field(6, &Order::status),
               Field(7, &Order::spent));
template <>
constexpr auto kFields<Market> = std::tuple(
    Field(1, &Market::id), Field(2, &Market::version), Field(3, &Market::phase),
    Field(4, &Market::cancelled), Field(5, &Market::liquidity), Field(6, &Market::pot),
    Field(7, &Market::deposited), Field(8, &Market::returned), Field(9, &Market::volume),
    Field(10, &Market::trades), Field(11, &Market::traders), Field(12, &Market::pendingProposals),
    Field(13, &Market::changedAt), Field(14, &Market::lastEvent), Field(15, &Market::edition),
    Field(16, &Market::finalVersion), Field(17, &Market::paidThrough), Field(18, &Market::orders),
    Field(19, &Market::ordersDue), Field(20, &Market::comments), Field(21, &Market::proposers),
    Field(22, &Market::backing), Field(23, &Market::houseDeposit),
    Field(24, &Market::holdingsInProfit), Field(25, &Market::refunds), Field(26, &Market::funders),
    Field(27, &Market::fundingRequested), Field(28, &Market::announcedVersion),
    Field(29, &Market::announcedAt));
template <>
constexpr auto kFields<Shares> =
    std::tuple(Field(1, &Shares::indicator), Field(2, &Shares::micros));
template <>
constexpr auto kFields<ShareHolding> =
    std::tuple(Field(1, &ShareHolding::shares), Field(2, &ShareHolding::cost));
template <>
constexpr auto kFields<Holding> = std::tuple(
    Field(1, &Holding::market), Field(2, &Holding::account), Field(3, &Holding::legsPaidIn),
    Field(4, &Holding::staked), Field(5, &Holding::subsidy), Field(6, &Holding::trades),
    Field(7, &Holding::lastTrade), Field(8, &Holding::lastNetting),
    Field(9, &Holding::soldOutVersion), Field(10, &Holding::settled), Field(11, &Holding::shares),
    Field(12, &Holding::sharesPaidIn), Field(13, &Holding::legGap));
template <>
constexpr auto kFields<IndicatorDraft> =
    std::tuple(Field(1, &IndicatorDraft::question), Field(2, &IndicatorDraft::terms),
               Field(3, &IndicatorDraft::forecast), Field(4, &IndicatorDraft::weight));
template <>
constexpr auto kFields<Proposal> =
    std::tuple(Field(1, &Proposal::id), Field(2, &Proposal::market), Field(3, &Proposal::proposer),
               Field(4, &Proposal::indicator), Field(5, &Proposal::note),
               Field(6, &Proposal::createdAt), Field(7, &Proposal::status));
template <>
constexpr auto kFields<TournamentTerms> =
    std::tuple(Field(1, &TournamentTerms::title), Field(2, &TournamentTerms::description),
               Field(3, &TournamentTerms::startsAt), Field(4, &TournamentTerms::endsAt));
template <>
constexpr auto kFields<Tournament> = std::tuple(
    Field(1, &Tournament::id), Field(2, &Tournament::organiser), Field(3, &Tournament::terms),
    Field(4, &Tournament::isPrivate), Field(5, &Tournament::bankroll), Field(6, &Tournament::cap),
    Field(7, &Tournament::createdAt), Field(8, &Tournament::ended), Field(9, &Tournament::members),
    Field(10, &Tournament::markets));
template <>
constexpr auto kFields<Member> =
    std::tuple(Field(1, &Member::tournament), Field(2, &Member::account),
               Field(3, &Member::joinedAt), Field(4, &Member::removed));
template <>
constexpr auto kFields<Comment> =
    std::tuple(Field(1, &Comment::id), Field(2, &Comment::market), Field(3, &Comment::author),
               Field(4, &Comment::createdAt), Field(5, &Comment::text), Field(6, &Comment::parent),
               Field(7, &Comment::thread), Field(8, &Comment::bet), Field(9, &Comment::hiddenBy));
template <>
constexpr auto kFields<PastRequest> = std::tuple(
    Field(1, &PastRequest::fingerprint), Field(2, &PastRequest::memo),
    Field(3, &PastRequest::subject), Field(4, &PastRequest::after), Field(5, &PastRequest::last),
    Field(6, &PastRequest::market), Field(7, &PastRequest::version),
    Field(8, &PastRequest::surcharge), Field(9, &PastRequest::shortfall),
    Field(10, &PastRequest::holdingsLeft), Field(11, &PastRequest::movesLeft));
template <>
constexpr auto kFields<Traded> = std::tuple(
    Field(1, &Traded::move), Field(2, &Traded::indicator), Field(3, &Traded::step),
    Field(4, &Traded::liquidity), Field(5, &Traded::worstLoss), Field(6, &Traded::paidInBefore),
    Field(7, &Traded::reach), Field(8, &Traded::shortfall), Field(9, &Traded::order),
    Field(10, &Traded::previous), Field(11, &Traded::charge), Field(12, &Traded::shares),
    Field(13, &Traded::shareCost), Field(14, &Traded::completeSets),
    Field(15, &Traded::isOnlyShares), Field(16, &Traded::legGap), Field(17, &Traded::counterOrder));
template <>
constexpr auto kFields<PaidOut> =
    std::tuple(Field(1, &PaidOut::reason), Field(2, &PaidOut::questions));
template <>
constexpr auto kFields<AccountOpened> = std::tuple(Field(1, &AccountOpened::account));
template <>
constexpr auto kFields<AccountEdited> =
    std::tuple(Field(1, &AccountEdited::name), Field(2, &AccountEdited::admin),
               Field(3, &AccountEdited::suspended), Field(4, &AccountEdited::passwordChanged),
               Field(5, &AccountEdited::identity), Field(6, &AccountEdited::deleted));
template <>
constexpr auto kFields<CredentialIssued> = std::tuple(Field(1, &CredentialIssued::terms));
template <>
constexpr auto kFields<CredentialRevoked> = std::tuple(Field(1, &CredentialRevoked::credential));
template <>
constexpr auto kFields<CreditsTransferred> =
    std::tuple(Field(1, &CreditsTransferred::counterparty));
template <>
constexpr auto kFields<WebhookSet> = std::tuple(Field(1, &WebhookSet::exists));
template <>
constexpr auto kFields<QuestionCreated> = std::tuple(Field(1, &QuestionCreated::terms));
template <>
constexpr auto kFields<QuestionEdited> =
    std::tuple(Field(1, &QuestionEdited::question), Field(2, &QuestionEdited::terms));
template <>
constexpr auto kFields<QuestionChanged> =
    std::tuple(Field(1, &QuestionChanged::question), Field(2, &QuestionChanged::status),
               Field(3, &QuestionChanged::resolution), Field(4, &QuestionChanged::finalAt),
               Field(5, &QuestionChanged::withdraws), Field(6, &QuestionChanged::corrects));
template <>
constexpr auto kFields<AnswerDisputed> =
    std::tuple(Field(1, &AnswerDisputed::question), Field(2, &AnswerDisputed::reason),
               Field(3, &AnswerDisputed::heldUntil), Field(4, &AnswerDisputed::organiserMayRule));
template <>
constexpr auto kFields<AnswerUpheld> =
    std::tuple(Field(1, &AnswerUpheld::question), Field(2, &AnswerUpheld::disputers));
template <>
constexpr auto kFields<MarketUnlisted> = std::tuple(Field(1, &MarketUnlisted::unlisted));
template <>
constexpr auto kFields<ForecastMoved> =
    std::tuple(Field(1, &ForecastMoved::question), Field(2, &ForecastMoved::before),
               Field(3, &ForecastMoved::after), Field(4, &ForecastMoved::version));
template <>
constexpr auto kFields<FollowChanged> =
    std::tuple(Field(1, &FollowChanged::market), Field(2, &FollowChanged::topic),
               Field(3, &FollowChanged::stops));
template <>
constexpr auto kFields<MarketOpened> =
    std::tuple(Field(1, &MarketOpened::listing), Field(2, &MarketOpened::liquidity),
               Field(3, &MarketOpened::state), Field(4, &MarketOpened::backing));
template <>
constexpr auto kFields<MarketEdited> =
    std::tuple(Field(1, &MarketEdited::text), Field(2, &MarketEdited::weights),
               Field(3, &MarketEdited::reworded));
template <>
constexpr auto kFields<IndicatorAdded> =
    std::tuple(Field(1, &IndicatorAdded::indicator), Field(2, &IndicatorAdded::state),
               Field(3, &IndicatorAdded::backing));
template <>
constexpr auto kFields<IndicatorChanged> =
    std::tuple(Field(1, &IndicatorChanged::indicator), Field(2, &IndicatorChanged::status),
               Field(3, &IndicatorChanged::value), Field(4, &IndicatorChanged::question),
               Field(5, &IndicatorChanged::withdraws), Field(6, &IndicatorChanged::isAtPrice),
               Field(7, &IndicatorChanged::price), Field(8, &IndicatorChanged::axis),
               Field(9, &IndicatorChanged::resolution));
template <>
constexpr auto kFields<IndicatorPrice> =
    std::tuple(Field(1, &IndicatorPrice::indicator), Field(2, &IndicatorPrice::price));
template <>
constexpr auto kFields<PricesFixed> = std::tuple(Field(1, &PricesFixed::prices));
template <>
constexpr auto kFields<HouseDeposited> = std::tuple(Field(1, &HouseDeposited::backing));
template <>
constexpr auto kFields<MarketCancelled> = std::tuple(Field(1, &MarketCancelled::refunds));
template <>
constexpr auto kFields<LiquidityRaised> =
    std::tuple(Field(1, &LiquidityRaised::liquidity), Field(2, &LiquidityRaised::backing));
template <>
constexpr auto kFields<PayoutsAdvanced> = std::tuple(Field(1, &PayoutsAdvanced::paidThrough));
template <>
constexpr auto kFields<IndicatorProposed> =
    std::tuple(Field(1, &IndicatorProposed::indicator), Field(2, &IndicatorProposed::note));
template <>
constexpr auto kFields<ProposalDecided> =
    std::tuple(Field(1, &ProposalDecided::proposal), Field(2, &ProposalDecided::status));
template <>
constexpr auto kFields<OrderPlaced> = std::tuple(Field(1, &OrderPlaced::terms));
template <>
constexpr auto kFields<OrderEnded> =
    std::tuple(Field(1, &OrderEnded::order), Field(2, &OrderEnded::status));
template <>
constexpr auto kFields<TournamentOpened> = std::tuple(Field(1, &TournamentOpened::tournament));
template <>
constexpr auto kFields<TournamentEdited> =
    std::tuple(Field(1, &TournamentEdited::terms), Field(2, &TournamentEdited::invitationChanged));
template <>
constexpr auto kFields<CommentPosted> =
    std::tuple(Field(1, &CommentPosted::text), Field(2, &CommentPosted::parent),
               Field(3, &CommentPosted::bet));
template <>
constexpr auto kFields<CommentHidden> = std::tuple(Field(1, &CommentHidden::comment));
template <>
constexpr auto kFields<NotificationsRead> = std::tuple(Field(1, &NotificationsRead::through));
template <>
constexpr auto kFields<Event> =
    std::tuple(Field(1, &Event::seq), Field(2, &Event::at), Field(3, &Event::actor),
               Field(4, &Event::account), Field(5, &Event::market), Field(6, &Event::version),
               Field(7, &Event::currency), Field(8, &Event::amount), Field(9, &Event::balance),
               Field(10, &Event::previousEntry), Field(11, &Event::visibility),
               Field(12, &Event::notional), Field(13, &Event::byAdmin), Field(14, &Event::platform),
               Field(15, &Event::textBytes), Field(kFirstAlternative, &Event::fact));

using scoring::Scorecard;
using scoring::ScoredQuestion;
using scoring::ScoreSheet;
template <>
constexpr auto kFields<Scorecard> = std::tuple(
    Field(1, &Scorecard::market), Field(2, &Scorecard::account), Field(3, &Scorecard::through),
    Field(4, &Scorecard::lastTrade), Field(5, &Scorecard::forecasts),
    Field(6, &Scorecard::gainsIfYes), Field(7, &Scorecard::gainsIfNo),
    Field(8, &Scorecard::closedBefore), Field(9, &Scorecard::matched), Field(10, &Scorecard::gain));
template <>
constexpr auto kFields<ScoredQuestion> =
    std::tuple(Field(1, &ScoredQuestion::question), Field(2, &ScoredQuestion::indicator),
               Field(3, &ScoredQuestion::isYesNo), Field(4, &ScoredQuestion::value),
               Field(5, &ScoredQuestion::judges), Field(6, &ScoredQuestion::isResolved),
               Field(7, &ScoredQuestion::closedRank));
template <>
constexpr auto kFields<ScoreSheet> =
    std::tuple(Field(1, &ScoreSheet::market), Field(2, &ScoreSheet::creator),
               Field(3, &ScoreSheet::through), Field(4, &ScoreSheet::settled),
               Field(5, &ScoreSheet::questions), Field(6, &ScoreSheet::funders));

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
