#include "engine/exchange/tournaments.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/exchange/limits.h"
#include "engine/exchange/orders.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {
namespace {

void postFor(const CommandContext& context, const Tournament& tournament, Event event) {
  event.currency = tournament.id;
  event.visibility = tournament.visibility();
  context.post(std::move(event));
}

void requireUnended(const Tournament& tournament) {
  if (!tournament.ended) return;
  throw Refusal(Fault::conflict, "tournamentNotRunning", "the tournament has ended");
}

const Tournament& organised(const CommandContext& context, Id id, std::string_view action) {
  const Tournament& tournament = context.tournament(id);
  context.requireOwner(tournament.organiser, "the organiser", action);
  return tournament;
}

void checkTournamentText(const TournamentTerms& terms) {
  checkTitle("title", terms.title, kLabelLengthMax);
  checkProse("description", terms.description);
}

void checkDates(const CommandContext& context, const TournamentTerms& terms) {
  checkDeadline("endsAt", terms.endsAt, context.now);
  if (terms.endsAt <= terms.startsAt) refuseField("endsAt", "must be after startsAt");
}

void requireRoomToJoin(const CommandContext& context) {
  if (context.account(context.actor).tournaments.size() < kTournamentsPerAccountMax) return;
  throw Refusal(Fault::conflict, "limitReached",
                fmt::format("an account can be in {} tournaments", kTournamentsPerAccountMax));
}

void enrol(const CommandContext& context, const Tournament& tournament) {
  postFor(context, tournament,
          {.account = context.actor,
           .amount = tournament.bankroll.value_or(Money()),
           .fact = MemberJoined{}});
}

// The proven bound on a holding's loss in a market for points, if all its owner's orders fill.
Money pointsAtRisk(const Market& market, const Holding& holding) {
  Money risk = holding.paidIn();
  for (const Order& order : market.orders) {
    if (order.account == holding.account) risk += order.unspent();
  }
  return risk;
}

}  // namespace

Listing newListing(const CommandContext& context, Id currency) {
  Listing listing{context.actor, currency, context.now};
  if (currency == kCredits) return listing;
  const Tournament& tournament = context.tournament(currency);
  // Whoever adds and resolves questions could pay themselves out of the tournament's deposits.
  if (tournament.organiser != context.actor) {
    throw Refusal(Fault::forbidden, "forbidden", "only the organiser can open its markets");
  }
  if (tournament.markets.size() >= kMarketsPerTournamentMax) {
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("a tournament can have {} markets", kMarketsPerTournamentMax));
  }
  listing.visibility = tournament.visibility();
  listing.cap = tournament.cap;
  return listing;
}

void requireDeposit(const CommandContext& context, const Listing& listing, Money deposit) {
  if (listing.currency == kCredits) return context.requireFunds(deposit, kCredits, "the deposit");
  requireUnended(context.tournament(listing.currency));
  if ((deposit - context.balance(kMint, listing.currency)).credits() > Money::kCreditsMax) {
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("a tournament can put out {:.0f} credits", Money::kCreditsMax));
  }
}

void requireCover(const CommandContext& context, const Market& market, Money cost,
                  std::string_view purpose) {
  const Listing& listing = *market.listing;
  if (listing.currency != kCredits) {
    if (std::ranges::count(context.account(context.actor).tournaments, listing.currency) == 0) {
      throw Refusal(Fault::forbidden, "notMember", "only the tournament's members can trade here");
    }
    if (context.now < context.tournament(listing.currency).terms.startsAt) {
      throw Refusal(Fault::conflict, "tournamentNotRunning", "the tournament has not started");
    }
  }
  if (!listing.cap) return context.requireFunds(cost, listing.currency, purpose);
  const Holding* held = context.books.holdings.find({market.id, context.actor});
  const Money risk =
      pointsAtRisk(market, held != nullptr ? *held : Holding{market.id, context.actor}) + cost;
  if (risk <= *listing.cap) return;
  throw Refusal(Fault::conflict, "capExceeded",
                fmt::format("you could then lose {:.2f} points in this market, and the cap is {}",
                            risk.credits(), listing.cap->text()));
}

bool netsBet(const Market& market, const Holding& holding, Money worstLoss) {
  constexpr std::int64_t kTradesKeptTightMax = 32;
  if (holding.lastLeg() == 0) return false;
  return holding.trades < kTradesKeptTightMax ||
         pointsAtRisk(market, holding) + worstLoss > market.listing->cap.value();
}

void endTournament(const CommandContext& context, const Tournament& tournament) {
  closeMarketsOf(context, tournament, [] { return true; });
  postFor(context, tournament, {.fact = TournamentEnded{}});
}

Id execute(const CommandContext& context, const OpenTournament& command) {
  context.requireAccount();
  Tournament tournament{.id = context.books.nextId(),
                        .organiser = context.actor,
                        .terms = command.terms,
                        .isPrivate = command.isPrivate,
                        .createdAt = context.now,
                        .invitation = command.invitation};
  (command.forPoints ? tournament.cap : tournament.bankroll) = command.allowance;
  tournament.terms.startsAt = std::max(tournament.terms.startsAt, context.now);
  checkTournamentText(tournament.terms);
  checkDates(context, tournament.terms);
  requireBetween(command.forPoints ? "cap" : "bankroll", command.allowance.credits(), 1,
                 kAllowanceCreditsMax);
  requireRoomToJoin(context);

  postFor(context, tournament, {.fact = TournamentOpened{tournament}});
  enrol(context, tournament);
  return tournament.id;
}

Id execute(const CommandContext& context, const EditTournament& command) {
  const Tournament& tournament = organised(context, command.tournament, "change it");
  const TournamentTerms& old = tournament.terms;
  TournamentTerms terms{
      command.title.value_or(old.title), command.description.value_or(old.description),
      command.startsAt.value_or(old.startsAt), command.endsAt.value_or(old.endsAt)};
  checkTournamentText(terms);
  if (terms.startsAt != old.startsAt) {
    if (old.startsAt <= context.now) refuseField("startsAt", "cannot change after the start");
    terms.startsAt = std::max(terms.startsAt, context.now);
  }
  if (terms.startsAt != old.startsAt || terms.endsAt != old.endsAt) {
    requireUnended(tournament);
    checkDates(context, terms);
  }
  postFor(context, tournament,
          {.fact = TournamentEdited{std::move(terms), command.invitation.has_value(),
                                    command.invitation.value_or("")}});
  return tournament.id;
}

Id execute(const CommandContext& context, const EndTournament& command) {
  const Tournament& tournament = organised(context, command.tournament, "end it");
  requireUnended(tournament);
  endTournament(context, tournament);
  return tournament.id;
}

Id execute(const CommandContext& context, const JoinTournament& command) {
  context.requireAccount();
  // The invitation is what lets an outsider learn of the tournament.
  const Tournament* tournament = context.books.tournaments.find(command.tournament);
  if (tournament == nullptr || tournament->invitation != command.invitation) refuseInvitation();
  if (const Member* member = context.books.members.find({tournament->id, context.actor})) {
    if (!member->removed) return tournament->id;
    throw Refusal(Fault::forbidden, "notMember", "you were removed from this tournament");
  }
  requireUnended(*tournament);
  requireRoomToJoin(context);
  if (tournament->members >= kMembersMax) {
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("a tournament can have {} members", kMembersMax));
  }
  enrol(context, *tournament);
  return tournament->id;
}

Id execute(const CommandContext& context, const RemoveMember& command) {
  const Tournament& tournament = organised(context, command.tournament, "remove a member");
  // A removed member leaves the standings, which nobody may change once play is over.
  requireUnended(tournament);
  const Member* member = context.books.members.find({tournament.id, command.account});
  if (member == nullptr || member->removed) refuseMissing("member", command.account);
  if (member->account == tournament.organiser) {
    throw Refusal(Fault::forbidden, "forbidden", "the organiser cannot be removed");
  }
  postFor(context, tournament, {.account = member->account, .fact = MemberRemoved{}});
  for (const Id market : tournament.markets)
    endOrdersOf(context, context.market(market), command.account);
  return tournament.id;
}

}  // namespace lavex
