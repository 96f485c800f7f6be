#include "api/wire/records.h"

#include <algorithm>
#include <cmath>

#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/price_impact.h"
#include "api/wire/terms.h"
#include "api/wire/views.h"
#include "engine/exchange/highlights.h"

namespace lavex::api {
namespace {

void writeMarketText(json::Writer& out, const MarketText& text) {
  out.field("title", text.title);
  out.field("description", text.description);
  out.key("topics").array(text.topics);
  writeRegions(out, text.ranges);
  writeTotal(out, text);
}

void writeLatentTerms(json::Writer& out, const Market& market) {
  const Listing& listing = *market.listing;
  out.field("kind", nameOf(kFamilies, market.state->family()));
  if (market.state->family() == Family::continuous) {
    out.field("link", nameOf(kLinks, listing.link));
    out.field("openingMean", listing.openingMean);
    out.field("openingSd", listing.openingSd);
  }
}

// A cancelled market counts a question as N/A, whatever becomes of it elsewhere.
Question asHeld(Question question, const Indicator& held) {
  question.status = held.status;
  const bool isAtOwnPrice = question.resolution && held.price == question.resolution->price;
  if (held.isFinal() && held.value == kLeftOut && !isAtOwnPrice) question.resolution = Resolution();
  return question;
}

// Whether a trade changed some loading, and the latent as it is displayed, by enough to be seen.
bool movedByLoadings(const TradeFacts& facts, const Moment& moment) {
  constexpr double kVisible = 1e-3;
  if (facts.kind != "curve" && facts.kind != "conditional" && facts.kind != "state") return false;
  const View before = moment.before->view(Detail::prices);
  const View after = moment.after->view(Detail::prices);
  const auto isNear = [](double one, double other) { return std::abs(one - other) < kVisible; };
  const auto isSameLatent = [&](const LatentView& one, const LatentView& other) {
    return isNear((other.mean - one.mean) / one.sd, 0) && isNear(other.sd / one.sd, 1);
  };
  const auto loadsAlike = [&](const IndicatorView& one, const IndicatorView& other) {
    return std::ranges::equal(one.loadings, other.loadings, isNear);
  };
  return !std::ranges::equal(before.latents, after.latents, isSameLatent) &&
         !std::ranges::equal(before.indicators, after.indicators, loadsAlike);
}

}  // namespace

std::string_view ledgerReason(const Event& event) {
  if (const auto* trade = event.as<Traded>()) return trade->isSale() ? "sale" : "stake";
  if (event.is<PaidOut>()) return "payout";
  if (event.is<MarketSettled, FunderRepaid>()) return "refund";
  if (event.is<OrderPlaced, OrderEnded>()) return "order";
  if (event.is<CreditsTransferred>()) return "transfer";
  return event.market == 0 ? "grant" : "deposit";
}

void RecordWriter::account(const Account& account) {
  out_.field("id", idText(account.id));
  out_.field("name", account.name);
  out_.field("balance", queries_.balance(account.id));
  out_.field("admin", account.admin);
  out_.field("guest", account.guest);
  out_.field("suspended", account.suspended);
  out_.field("deleted", account.deleted);
  out_.field("hasPassword", !account.passwordHash.empty());
  out_.field("hasOidc", !account.identity.empty());
  out_.field("createdAt", account.createdAt);
  out_.field("textBytes", account.textBytes);
  out_.fieldIfAny("externalId", account.externalId);
  if (account.platform != 0) out_.field("platform", personOf(account.platform).name);
}

void RecordWriter::key(const Credential& credential) {
  out_.field("id", idText(credential.id));
  out_.field("label", credential.terms.label);
  out_.field("scope", nameOf(kScopes, credential.terms.scope));
  out_.field("hint", credential.terms.hint);
  out_.field("createdAt", credential.createdAt);
}

const Account& RecordWriter::personOf(Id account) {
  const auto [known, isNew] = people_.try_emplace(account, Account{.name = "Lavex"});
  if (isNew && account != kOperator) known->second = queries_.account(account);
  return known->second;
}

void RecordWriter::person(std::string_view name, Id account) {
  const Account& named = personOf(account);
  out_.key(name).object([&] {
    out_.field("id", idText(account));
    out_.field("name", named.name);
    if (named.platform != 0) out_.field("platform", personOf(named.platform).name);
  });
}

const Market& RecordWriter::marketOf(Id id) {
  MarketPtr& market = markets_[id];
  if (!market) market = queries_.market(id);
  return *market;
}

void RecordWriter::marketName(Id market) {
  out_.field("marketId", idText(market));
  out_.field("marketTitle", marketOf(market).listing->text.title);
}

void RecordWriter::questionName(Id question) {
  out_.field("questionId", idText(question));
  out_.field("questionTitle", questionOf(question).terms.title);
}

void RecordWriter::questionAnswers(Id question) { writeAnswers(out_, questionOf(question).terms); }

void RecordWriter::questionFacts(const Question& question) {
  writeQuestionTerms(out_, question.terms);
  out_.field("creatorId", idText(question.creator));
  out_.field("status", nameOf(kStatuses, question.status));
  if (question.resolution) writeResolution(out_.key("outcome"), *question.resolution);
  if (question.resolvedAt != 0) out_.field("resolvedAt", question.resolvedAt);
  if (question.resolver > 0) out_.field("resolverId", idText(question.resolver));
  if (question.isDisputed()) {
    out_.key("dispute").object([&] {
      out_.field("count", question.disputers.size());
      out_.field("organiserMayRule", question.organiserMayRule);
    });
  }
  if (question.finalAt != 0) {
    out_.field("finalAt", question.isDisputed() ? question.heldUntil : question.finalAt);
  }
  if (question.resolvedByAdmin) out_.field("resolvedByAdmin", true);
  if (question.wasCorrected) out_.field("corrected", true);
  if (question.rewordedAt != 0) out_.field("rewordedAt", question.rewordedAt);
}

void RecordWriter::questionVersion(const QuestionVersion& version) {
  out_.field("id", idText(version.seq));
  out_.field("at", version.at);
  person("author", version.author);
  out_.field("title", version.terms.title);
  out_.field("criteria", version.terms.criteria);
  if (version.terms.closesAt != 0) out_.field("closesAt", version.terms.closesAt);
}

void RecordWriter::question(const Question& question) {
  out_.field("id", idText(question.id));
  person("creator", question.creator);
  questionFacts(question);
}

void RecordWriter::marketFacts(const Market& market, const View& view, Detail detail) {
  const Listing& listing = *market.listing;
  out_.field("id", idText(market.id));
  writeMarketText(out_, listing.text);
  out_.fieldIfAny("externalId", listing.externalId);
  person("creator", listing.creator);
  tournamentOf(listing.currency);
  if (market.cancelled) out_.field("cancelled", true);
  if (listing.unlisted) out_.field("unlisted", true);
  out_.field("commentCount", market.comments);
  out_.field("createdAt", listing.createdAt);
  out_.field("status",
             nameOf(kPhases, market.phase == Phase::settling ? Phase::closed : market.phase));
  out_.field("version", market.version);
  out_.field("edition", idText(market.edition));
  out_.field("liquidity", market.liquidity);
  out_.field("deposit", market.deposited);
  out_.key("priceImpact").object([&] { writePriceImpact(out_, market.liquidity); });
  out_.field("funderCount", 1 + market.funders.size());
  if (std::ranges::count(market.funders, kMint) > 0) out_.field("houseFunded", true);
  if (market.fundingRequested && market.phase == Phase::open) out_.field("fundingRequested", true);
  out_.field("pot", market.pot);
  out_.field("volume", market.volume);
  out_.field("betCount", market.trades);
  out_.field("traderCount", market.traders);
  out_.field("questionCount", listing.indicators.size());
  out_.key("latent").object([&] {
    writeLatentTerms(out_, market);
    const View opening =
        view.latents.size() > 1 ? queries_.stateAt(market.id, 1)->view(Detail::latent) : View();
    writeLatentView(out_, view, detail, [&](std::size_t i) {
      if (i < opening.latents.size()) {
        out_.field("openingMean", opening.latents[i].mean);
        out_.field("openingSd", opening.latents[i].sd);
      }
      if (i < listing.text.latents.size()) writeLabels(out_, listing.text.latents[i]);
    });
  });
}

void RecordWriter::marketSummary(const Market& market) {
  marketFacts(market, market.state->view(Detail::latent), Detail::latent);
}

void RecordWriter::highlights(const Market& market, Time now) {
  const Version since = queries_.dayOldVersion(market, now);
  const StatePtr before = since == market.version ? nullptr : queries_.stateAt(market.id, since);
  if (before) {
    out_.key("latentBefore").object([&] {
      writeLatentView(out_, before->view(Detail::latent), Detail::latent);
    });
  }
  out_.key("mainQuestions").objects(mainIndicators(market), [&](std::size_t i) {
    const Question question =
        asHeld(questionOf(market.listing->indicators[i].question), market.state->roster()[i]);
    out_.field("questionId", idText(question.id));
    out_.field("title", question.terms.title);
    writeAnswers(out_, question.terms);
    if (question.resolution) return writeResolution(out_.key("outcome"), *question.resolution);
    if (const auto estimate = forecastOf(*market.state, i)) writeEstimate(out_, *estimate);
    if (const auto earlier = before ? forecastOf(*before, i) : std::nullopt) {
      out_.key("before").object([&] { writeEstimate(out_, *earlier); });
    }
  });
}

void RecordWriter::market(const Market& market) {
  const View view = market.state->view(Detail::full);
  const std::vector<Question> questions = queries_.questionsOf(market);
  marketFacts(market, view, Detail::full);
  out_.key("indicators").objects(json::indices(questions.size()), [&](std::size_t i) {
    out_.field("questionId", idText(questions[i].id));
    questionFacts(asHeld(questions[i], market.state->roster()[i]));
    out_.field("weight", market.listing->indicators[i].weight);
    writeIndicatorView(out_, view, market.state->roster(), i);
  });
}

void RecordWriter::proposal(const Proposal& proposal) {
  const IndicatorDraft& draft = proposal.indicator;
  out_.field("id", idText(proposal.id));
  person("proposer", proposal.proposer);
  out_.field("createdAt", proposal.createdAt);
  out_.field("title", draft.question == 0 ? draft.terms.title
                                          : queries_.question(draft.question).terms.title);
  out_.field("note", proposal.note);
  out_.key("indicator").object([&] { writeIndicatorDraft(out_, draft); });
}

const Question& RecordWriter::questionOf(Id id) {
  const auto [known, isNew] = questions_.try_emplace(id);
  if (isNew) known->second = queries_.question(id);
  return known->second;
}

void RecordWriter::questionTitleAt(Id id, const Event& trade) {
  const Question& now = questionOf(id);
  const QuestionTerms then = now.rewordedAt == 0 ? now.terms : queries_.termsAt(id, trade.seq);
  out_.field("questionTitle", then.title);
  if (!then.isWordedAs(now.terms)) out_.field("reworded", true);
}

TradeFacts RecordWriter::factsOf(const Event& trade) {
  const Market& market = marketOf(trade.market);
  return {*trade.as<Traded>(), *market.listing, market.state->roster()};
}

void RecordWriter::tradeFacts(const TradeFacts& facts, const Event& trade) {
  facts.write(out_);
  if (facts.question != 0) questionTitleAt(facts.question, trade);
}

void RecordWriter::tradeSummary(const TradeFacts& facts, const Event& trade) {
  person("account", trade.account);
  out_.field("amount", tradeAmount(trade));
  tradeFacts(facts, trade);
}

void RecordWriter::moveName(const Event& bet) {
  out_.field("version", bet.version);
  out_.field("at", bet.at);
  tradeFacts(factsOf(bet), bet);
}

void RecordWriter::trade(const Moment& moment) {
  const Event& event = moment.event;
  const TradeFacts facts = factsOf(event);
  marketName(event.market);
  out_.field("version", event.version);
  out_.field("at", event.at);
  tradeSummary(facts, event);
  if (movedByLoadings(facts, moment)) out_.field("byLoadings", true);
  const auto writeSide = [&](std::string_view name, const StatePtr& state) {
    const View view = state->view(facts.indicator ? Detail::prices : Detail::latent);
    out_.key(name).object([&] {
      writeLatentView(out_, view, Detail::latent);
      if (!facts.indicator) return;
      writeEstimate(out_, view.indicators[*facts.indicator].estimate);
      writeLoadings(out_, view.indicators[*facts.indicator].loadings);
    });
  };
  writeSide("before", moment.before);
  writeSide("after", moment.after);
}

void RecordWriter::historyPoint(const Moment& moment, Detail detail) {
  const Event& event = moment.event;
  out_.field("version", event.version);
  out_.field("at", event.at);
  if (event.is<Traded>()) out_.key("trade").object([&] { tradeSummary(factsOf(event), event); });
  writeState(out_, *moment.after, detail);
}

void RecordWriter::paidQuestions(const PaidOut& payout) {
  if (payout.questions.empty()) return;
  out_.key("questions").objects(payout.questions, [&](Id id) {
    out_.field("id", idText(id));
    out_.field("title", questionOf(id).terms.title);
  });
}

void RecordWriter::order(const Order& order) {
  out_.field("id", idText(order.id));
  marketName(order.market);
  person("account", order.account);
  if (order.terms.question != 0) questionName(order.terms.question);
  out_.field("when", nameOf(kSides, order.terms.whenAbove));
  out_.field("threshold", order.terms.threshold);
  out_.field("budget", order.terms.budget);
  out_.field("spent", order.spent);
  out_.field("status",
             nameOf(names("open", "spent", "cancelled", "expired", "closed"), order.status));
  out_.field("createdAt", order.createdAt);
  if (order.terms.expiresAt != 0) out_.field("expiresAt", order.terms.expiresAt);
}

void RecordWriter::ledgerEntry(const Event& event) {
  out_.field("at", event.at);
  out_.field("reason", ledgerReason(event));
  out_.field("amount", event.amount);
  out_.field("balance", event.balance);
  if (event.market != 0) marketName(event.market);
  if (const auto* trade = event.as<Traded>()) {
    const TradeFacts facts = factsOf(event);
    tradeFacts(facts, event);
    if (facts.shares.size() == 1) questionAnswers(facts.shares[0].first);
    if (trade->order != 0) out_.field("cost", tradeAmount(event));
  }
  if (const auto* payout = event.as<PaidOut>()) paidQuestions(*payout);
  if (const auto* transfer = event.as<CreditsTransferred>()) {
    person("counterparty", transfer->counterparty);
  }
  if (event.is<OrderPlaced>()) out_.field("orderId", idText(event.createdId()));
  if (const auto* ended = event.as<OrderEnded>()) out_.field("orderId", idText(ended->order));
}

}  // namespace lavex::api
