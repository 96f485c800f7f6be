#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/tournaments.h"
#include "engine/exchange/wording.h"

namespace lavex {
namespace {

// A question can be in only so many markets, so no one account may take them all.
void requireFairShare(const CommandContext& context, const Question& question, Id borrower) {
  if (borrower == question.creator || std::ssize(question.markets) < kMarketsPerBorrowerMax) return;
  const auto isBorrowers = [&](Id id) {
    return context.books.markets.at(id).listing->creator == borrower;
  };
  if (std::ranges::count_if(question.markets, isBorrowers) < kMarketsPerBorrowerMax) return;
  throw Refusal(
      Fault::conflict, "limitReached",
      fmt::format(
          "questionId is in {} markets of one creator who did not write it, the most allowed",
          kMarketsPerBorrowerMax),
      "questionId");
}

void checkDraft(const CommandContext& context, const Listing& listing,
                const IndicatorDraft& draft) {
  checkWeight(draft.weight);
  if (draft.question == 0) {
    checkNewQuestion(context, draft.terms);
    return;
  }
  const Question& question = context.question(draft.question);
  if (question.visibility != kEveryone && question.visibility != listing.visibility) {
    refuseField("questionId", "belongs to a private tournament, and cannot be used outside it");
  }
  if (question.status != Status::open ||
      (question.dueAt() != 0 && question.dueAt() <= context.now)) {
    throw Refusal(Fault::conflict, "questionClosed", "questionId names a question that is closed",
                  "questionId");
  }
  if (question.markets.size() >= kMarketsPerQuestionMax) {
    throw Refusal(
        Fault::conflict, "limitReached",
        fmt::format("questionId is in {} markets, the most allowed", kMarketsPerQuestionMax),
        "questionId");
  }
  requireFairShare(context, question, listing.creator);
}

void checkDrafts(const CommandContext& context, const Listing& listing,
                 const std::vector<IndicatorDraft>& drafts) {
  std::set<Id> questions;
  std::set<std::string_view> externalIds;
  for (std::size_t index = 0; index < drafts.size(); ++index) {
    const IndicatorDraft& draft = drafts[index];
    try {
      checkDraft(context, listing, draft);
      if (draft.question != 0 && !questions.insert(draft.question).second) {
        refuseField("questionId", "is listed twice");
      }
      if (!draft.terms.externalId.empty() && !externalIds.insert(draft.terms.externalId).second) {
        refuseField("externalId", "is listed twice");
      }
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("indicators[{}]", index));
    }
  }
}

void checkAddition(const CommandContext& context, const Market& market,
                   const IndicatorDraft& draft) {
  requireUnsettled(market);
  if (market.cancelled) throw Refusal(Fault::conflict, "marketClosed", "the market is cancelled");
  checkDraft(context, *market.listing, draft);
  if (market.listing->indexOf(draft.question))
    refuseField("questionId", "is in the market already");
}

// Creates the draft's question if it is new.
ListedIndicator listIndicator(const CommandContext& context, const Listing& listing,
                              const IndicatorDraft& draft) {
  if (draft.question != 0) return {draft.question, draft.weight};
  return {context.post({.account = context.actor,
                        .currency = listing.currency,
                        .fact = QuestionCreated{draft.terms},
                        .visibility = listing.visibility}),
          draft.weight};
}

// Not even an admin acts for a creator here, as that would spend or risk the creator's deposits.
void requireCreator(const CommandContext& context, const Market& market, std::string_view action) {
  if (market.listing->creator == context.actor) return;
  throw Refusal(Fault::forbidden, "forbidden",
                fmt::format("only the market's creator can {}", action));
}

void requireOutsideTournaments(const Market& market) {
  if (market.listing->currency == kCredits) return;
  throw Refusal(Fault::forbidden, "forbidden",
                "a tournament pays for its own markets' liquidity, which its organiser adds");
}

void requireWithin(std::optional<Money> maxDeposit, Money deposit) {
  if (!maxDeposit || deposit <= *maxDeposit) return;
  throw Refusal(Fault::conflict, "depositTooHigh",
                fmt::format("the deposit is {} credits, above maxDeposit", deposit.text()),
                "maxDeposit");
}

void requireRoomToFund(const Market& market, Id funder) {
  if (std::ranges::count(market.funders, funder) > 0) return;
  if (std::ssize(market.funders) - std::ranges::count(market.funders, kMint) < kFundersMax) return;
  throw Refusal(Fault::conflict, "limitReached",
                fmt::format("{} accounts fund this market besides its creator, the most allowed",
                            kFundersMax));
}

// The account that pays for the liquidity. Refuses if it may not, or cannot.
Id checkedFunder(const CommandContext& context, const Market& market, const AddLiquidity& command,
                 Money deposit) {
  const Listing& listing = *market.listing;
  const bool isOwn = listing.creator == context.actor && !command.fromHouse;
  if (!isOwn) requireOutsideTournaments(market);
  if (command.fromHouse) context.requireAdmin("add liquidity from the house");
  requireWithin(command.maxDeposit, deposit);
  if (command.fromHouse) {
    if ((market.pot + deposit).credits() <= Money::kCreditsMax) return kMint;
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("the house fills no pot past {:.0f} credits", Money::kCreditsMax));
  }
  requireDeposit(context, listing, deposit);
  if (isOwn) return listing.funder();
  requireRoomToFund(market, context.actor);
  return context.actor;
}

void requireRoomToPropose(const Market& market, Id proposer) {
  if (std::ranges::count(market.proposers, proposer) >= kPendingProposalsPerAccountMax) {
    throw Refusal(
        Fault::conflict, "limitReached",
        fmt::format(
            "{} of your proposals await the market's creator, the most allowed: withdraw one first",
            kPendingProposalsPerAccountMax));
  }
  if (market.pendingProposals >= kPendingProposalsMax) {
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("{} proposals await the market's creator, the most allowed",
                              kPendingProposalsMax));
  }
}

const Proposal& pendingProposal(const CommandContext& context, Id id) {
  const Proposal& proposal = context.proposal(id);
  if (proposal.status != ProposalStatus::pending) refuseMissing("pending proposal", id);
  return proposal;
}

void decideProposal(const CommandContext& context, const Proposal& proposal,
                    ProposalStatus status) {
  context.post(context.market(proposal.market),
               {.account = proposal.proposer, .fact = ProposalDecided{proposal.id, status}});
}

}  // namespace

void upgradeMarket(const CommandContext& context, const Market& market, const Price& price) {
  if (!price.upgrade) return;
  const CommandContext house{context.books, context.rules, context.now};
  house.post(market, {.account = kMint,
                      .amount = price.isForPoints ? Money() : -price.upgrade->deposit,
                      .fact = HouseDeposited{price.upgrade->backing}});
}

Id execute(const CommandContext& context, const CreateMarket& command, const Price& price) {
  context.requireAccount();
  checkMarketText(command.text, *price.after);
  checkLine("externalId", command.externalId, kExternalIdLengthMax);
  context.requireUnclaimed(Named::market, context.actor, command.externalId);
  Listing listing = newListing(context, command.currency);
  checkDrafts(context, listing, command.indicators);
  const Money deposit = listing.cap ? Money() : price.cost;
  requireDeposit(context, listing, deposit);

  listing.text = command.text;
  listing.text.topics = topicsNamed(command.text.topics);
  listing.externalId = command.externalId;
  if (const auto* latent = std::get_if<ContinuousTerms>(&command.latent)) {
    listing.link = latent->link;
    listing.openingMean = latent->mean;
    listing.openingSd = latent->sd;
  }
  for (const IndicatorDraft& draft : command.indicators) {
    listing.indicators.push_back(listIndicator(context, listing, draft));
  }
  return context.post(
      {.account = listing.funder(),
       .market = context.books.nextId(),
       .version = 1,
       .currency = command.currency,
       .amount = -deposit,
       .fact = MarketOpened{listing, price.liquidity, price.after->pack(), price.backing},
       .visibility = listing.visibility,
       .after = price.after});
}

Id execute(const CommandContext& context, const EditMarket& command) {
  const Market& market = context.market(command.market);
  context.requireOwner(market.listing->creator, "the market's creator", "edit it");
  MarketText text = market.listing->text;
  text.title = command.title.value_or(text.title);
  text.description = command.description.value_or(text.description);
  text.latents = command.latents.value_or(text.latents);
  text.ranges = command.ranges.value_or(text.ranges);
  text.totalName = command.totalName.value_or(text.totalName);
  if (command.topics) text.topics = topicsNamed(*command.topics);
  // A total that is named anew without a target has none.
  if (command.totalName || command.totalTarget) text.totalTarget = command.totalTarget;
  checkMarketText(text, *market.state);
  for (const ListedIndicator& weighted : command.weights) {
    if (!market.listing->indexOf(weighted.question))
      refuseField("questionId", "is not in the market");
    checkWeight(weighted.weight);
  }
  context.post(market, {.fact = MarketEdited{std::move(text), command.weights}});
  return market.id;
}

Id execute(const CommandContext& context, const AddIndicator& command, const Price& price) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  requireCreator(context, market, "add a question");
  const Proposal* proposal = nullptr;
  if (command.proposal != 0 || !command.indicator) {
    proposal = &pendingProposal(context, command.proposal);
    if (proposal->market != market.id) refuseField("proposalId", "is for another market");
  }
  const IndicatorDraft& draft = command.indicator ? *command.indicator : proposal->indicator;
  checkAddition(context, market, draft);
  requireWithin(command.maxDeposit, price.cost);
  requireDeposit(context, *market.listing, price.cost);
  upgradeMarket(context, market, price);

  context.post(market,
               {.account = market.listing->funder(),
                .version = market.version + 1,
                .amount = -price.cost,
                .fact = IndicatorAdded{listIndicator(context, *market.listing, draft),
                                       price.after->pack(), *price.backing - *market.backing},
                .after = price.after});
  if (proposal != nullptr) decideProposal(context, *proposal, ProposalStatus::accepted);
  return market.id;
}

Id execute(const CommandContext& context, const AddLiquidity& command, const Price& price) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  const Id funder = checkedFunder(context, market, command, price.cost);
  upgradeMarket(context, market, price);
  context.post(market,
               {.account = funder,
                .version = market.version + 1,
                .amount = -price.cost,
                .fact = LiquidityRaised{price.liquidity, *price.backing - *market.backing}});
  return market.id;
}

Id execute(const CommandContext& context, const RequestFunding& command) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  requireCreator(context, market, "ask the house for liquidity");
  requireOutsideTournaments(market);
  requireTrading(market);
  if (!market.fundingRequested) {
    context.post(market, {.account = context.actor, .fact = FundingRequested{}});
  }
  return market.id;
}

Id execute(const CommandContext& context, const UnlistMarket& command) {
  context.requireAdmin("unlist a market, or list it again");
  const Market& market = context.market(command.market);
  if (market.listing->unlisted != command.unlisted) {
    context.post(market, {.fact = MarketUnlisted{command.unlisted}});
  }
  return market.id;
}

void checkProposal(const Market& market, Id proposer, const IndicatorTerms& terms) {
  requireUnsettled(market);
  requireRoomToPropose(market, proposer);
  market.state->withIndicator(terms);
}

Id execute(const CommandContext& context, const ProposeIndicator& command) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  checkAddition(context, market, command.indicator);
  checkProse("note", command.note);
  requireRoomToPropose(market, context.actor);
  return context.post(market, {.account = context.actor,
                               .fact = IndicatorProposed{command.indicator, command.note}});
}

Id execute(const CommandContext& context, const DeclineProposal& command) {
  const Proposal& proposal = pendingProposal(context, command.proposal);
  const Id creator = context.market(proposal.market).listing->creator;
  context.requireOwner(context.actor == proposal.proposer ? proposal.proposer : creator,
                       "the market's creator, the proposer", "decline a proposal");
  decideProposal(context, proposal, ProposalStatus::declined);
  return proposal.id;
}

}  // namespace lavex
