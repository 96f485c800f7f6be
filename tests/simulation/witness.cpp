#include "tests/simulation/witness.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "storage/codec.h"

namespace lavex::simulation {
namespace {

bool isFill(const Event& event) {
  if (const auto* trade = event.as<Traded>()) return trade->order != 0;
  return event.is<OrderEnded>() && event.as<OrderEnded>()->status == OrderStatus::spent;
}

const char* tradeName(const Traded& trade) {
  if (!trade.charge) return trade.isSale() ? "old sale" : "old bet";
  if (trade.order != 0) return trade.counterOrder != 0 ? "match" : "fill";
  if (trade.shares.empty()) return trade.isSale() ? "sale of moves" : "move";
  if (trade.isSale()) return trade.isOnlyShares ? "sale of shares" : "sale of shares and moves";
  if (trade.move == Move(NewsMove()).index()) return "news";
  return trade.shares.front().micros.size() > 2 ? "range bought" : "yes or no bought";
}

const char* tallyName(const Event& event) {
  if (const auto* trade = event.as<Traded>()) return tradeName(*trade);
  if (const auto* paid = event.as<PaidOut>()) {
    if (paid->reason == PayoutReason::shares) return "share payout";
    return paid->reason == PayoutReason::settlement ? "final payout" : "early payout";
  }
  if (const auto* change = event.as<IndicatorChanged>()) {
    if (change->status == Status::final && change->isAtPrice) {
      return change->price.empty() ? "N/A" : "percentage";
    }
  }
  if (const auto* change = event.as<QuestionChanged>(); change != nullptr && change->corrects) {
    return "correction";
  }
  if (const auto* cancellation = event.as<MarketCancelled>()) {
    return cancellation->refunds ? "cancellation with refunds" : "cancellation as N/A";
  }
  if (event.is<HouseDeposited>()) return "upgrade";
  if (event.is<ForecastMoved>()) return "large move";
  if (event.is<HouseRepaid>()) return "house repaid";
  if (event.is<TournamentEnded>()) return "end";
  if (event.is<IndicatorAdded>()) return "added indicator";
  if (event.is<LiquidityRaised>()) return event.byAdmin ? "house funding" : "raised liquidity";
  return event.is<MarketSettled>() ? "settlement" : "other event";
}

}  // namespace

void Witness::see(const Event& event) {
  if (event.seq <= lastSeq()) {
    if (log_[event.seq.value() - 1] == encode(event)) return;
    throw std::runtime_error(fmt::format("event {} has changed", event.seq));
  }
  try {
    workload_.notice(event);
    checkMoney(event);
    matches_.notice(workload_.books(), event);
    punctuality_.notice(workload_.books(), event);
    disputes_.notice(workload_.books(), event);
  } catch (const std::exception& error) {
    throw std::runtime_error(
        fmt::format("after event {} ({}): {}", event.seq, tallyName(event), error.what()));
  }
  log_.push_back(encode(event));
  // Of the operator's events only grants are sure to come from a request, and not from a timer.
  isUnclaimed_.push_back(event.actor == kOperator ? event.is<CreditsGranted>() : !isFill(event));
  ++tallies_[tallyName(event)];
  if (event.is<Traded>() && event.as<Traded>()->completeSets > Money()) ++tallies_["complete sets"];
  if (event.is<Traded>() && punctuality_.isBehindAt(event.at)) ++tallies_["trade amid deadlines"];
  if (event.currency == kCredits) return;
  const bool isForPoints = workload_.books().tournaments.at(event.currency).cap.has_value();
  ++tallies_[fmt::format("{} for {}", tallyName(event), isForPoints ? "points" : "stakes")];
}

void Witness::checkMoney(const Event& event) {
  Books& books = workload_.books();
  if (plan_.kind == Kind::wide) {
    if (event.market != 0) exposures_[event.market].notice(books, event);
  } else if (event.is<MarketOpened>() && random_.chance(plan_.enumeratedShare)) {
    solvencies_.try_emplace(event.market, tallies_);
  }
  if (solvencies_.contains(event.market)) {
    solvencies_.at(event.market).notice(books.markets.at(event.market), event);
  }
  if (event.is<MarketSettled>()) solvencies_.erase(event.market);
  edges_.notice(workload_, event);
}

void Witness::hear(const std::string& key, const Result<Receipt>& answer) {
  std::vector<Seq> seqs;
  try {
    for (const Event& event : answer.get().events) {
      see(event);
      isUnclaimed_[event.seq.value() - 1] = false;
      seqs.push_back(event.seq);
    }
  } catch (const Refusal& refusal) {
    ++tallies_["refusal: " + refusal.code()];
    return;
  }
  if (answer.value.repeated) ++tallies_["repeat"];
  if (claims_.try_emplace(key, seqs).first->second != seqs) {
    throw std::runtime_error(fmt::format("request {} happened twice", key));
  }
}

void Witness::checkNothingElseHappened() const {
  const auto found = std::find(isUnclaimed_.begin(), isUnclaimed_.end(), true);
  if (found == isUnclaimed_.end()) return;
  throw std::runtime_error(
      fmt::format("no answer told of event {}", found - isUnclaimed_.begin() + 1));
}

}  // namespace lavex::simulation
