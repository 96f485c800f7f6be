#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "tools/bench/bench.h"
#include "tools/bench/workload/random_sales.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::bench {
namespace {

using workload::BetKind;
using workload::Holder;

const std::vector kMixedMoves{BetKind::drag, BetKind::price, BetKind::curve};
const std::vector kMixedBets{BetKind::drag, BetKind::news, BetKind::news, BetKind::price,
                             BetKind::curve};

// What share trades have done to the market beforehand.
enum class Past : std::uint8_t { fresh, tilted, drifted };

// The holder makes `bets` of the kinds `own`, each followed by `othersEach` of the kinds `others`.
struct SaleRow {
  std::string_view name;
  std::vector<BetKind> own;
  std::vector<BetKind> others;
  int bets = 1;
  int othersEach = 1;
  Past past = Past::fresh;
  // The goal for the worst case, if there is one.
  std::optional<double> worstAtLeast;
};

const std::vector<SaleRow> kSaleRows{
    {"shift after 3 shifts", {BetKind::shift}, {BetKind::shift}, 1, 3, Past::fresh, 0.95},
    {"shift after 3 drags", {BetKind::shift}, {BetKind::drag}, 1, 3},
    {"drag after 1 drag", {BetKind::drag}, {BetKind::drag}, 1, 1},
    {"drag after 3 drags", {BetKind::drag}, {BetKind::drag}, 1, 3},
    {"drag after 3 drags, tilted", {BetKind::drag}, {BetKind::drag}, 1, 3, Past::tilted},
    {"drag after 3 drags, drifted", {BetKind::drag}, {BetKind::drag}, 1, 3, Past::drifted},
    {"any move after 10 mixed", kMixedMoves, kMixedBets, 1, 10},
    {"5 moves among 15 mixed", kMixedMoves, kMixedBets, 5, 3},
    {"state after 3 mixed", {BetKind::state}, kMixedBets, 1, 3},
};

// Nothing where even the best possible sale would return no cash.
std::optional<double> shareFreed(const SaleRow& row, std::size_t unresolved, int seed) {
  workload::Random random(1000 * unresolved + seed);
  const std::size_t resolved = seed % 2 == 0 ? 0 : unresolved / 4;
  Holder holder{seed % 4 < 2
                    ? workload::randomMarket(random, {unresolved, resolved})
                    : workload::resolveLast(
                          random, openState(workload::evenTerms(unresolved + resolved)), resolved)};
  for (int bet = 0; row.past == Past::tilted && bet < 150; ++bet) {
    holder.now = randomBet(random, holder.now, BetKind::news, holder.liquidity).after;
  }
  if (row.past == Past::drifted) holder.now = drifted(random, holder.now, 8, seed % 3 == 0);
  tradeInTurns(random, holder, row.bets, row.own, row.othersEach, row.others);
  const double staked = holder.position.paidIn.credits();
  const double cash = holder.sell(1).cash.credits();
  const double best = staked -
                      workload::worstLossFound(random, holder.legs(), holder.now->roster()) -
                      holder.charges().credits();
  ensure(cash <= best + 1e-9, "no sale frees cash that could be lost");
  return best > 0.01 ? std::optional(cash / best) : std::nullopt;
}

void measureSharesFreed(Report& report) {
  for (const std::size_t unresolved : {16, 24, 51}) {
    for (const SaleRow& row : kSaleRows) {
      std::vector<double> shares;
      for (int seed = 0; shares.size() < (report.quick() ? 1 : 41); ++seed) {
        if (const auto share = shareFreed(row, unresolved, seed)) shares.push_back(*share);
      }
      std::ranges::sort(shares);
      const std::string name = fmt::format("{} questions, {}", unresolved, row.name);
      report.add({.name = name + ": median",
                  .value = shares[shares.size() / 2],
                  .unit = "×",
                  .atLeast = 0.9});
      report.add(
          {.name = name + ": lower quartile", .value = shares[shares.size() / 4], .unit = "×"});
      if (!row.worstAtLeast) continue;
      report.add(
          {.name = name + ": worst", .value = shares[0], .unit = "×", .atLeast = row.worstAtLeast});
    }
  }
}

void measureSaleTimes(Report& report) {
  const std::vector<std::pair<std::size_t, int>> sizes{
      {51, 1}, {51, 50}, {51, 1000}, {2000, 1}, {2000, 50}};
  for (const auto& [indicators, bets] : std::span(sizes).first(report.quick() ? 2 : sizes.size())) {
    workload::Random random(1);
    const Holder holder = workload::busyHolder(random, indicators, 10, bets);
    const Position& position = holder.position;
    const StatePtr resolved = holder.now->withStatus(20, Status::final, kYes);
    const auto time = [&](std::string_view what, const std::function<void()>& work) {
      report.add({.name = fmt::format("{} questions, {} bets: {}", indicators, bets, what),
                  .value = std::min(secondsOf(work), secondsOf(work))});
    };
    Money cash;
    time("sale", [&] { cash = quoteSale(position, holder.now, holder.liquidity, 1).cash; });
    report.add({.name = fmt::format("{} questions, {} bets: sale, cash ÷ stakes", indicators, bets),
                .value = cash.credits() / position.paidIn.credits(),
                .unit = "×"});
    time("netting after a resolution", [&] { keep(freeCash(position, *resolved)); });
    time("prospects", [&] { keep(prospects(position, *holder.now)); });
  }
}

const Suite kSellingSuite("selling", "A sale's cash ÷ the best possible", measureSharesFreed);
const Suite kSaleTimeSuite("sale-times", "The time to sell, net and value a position",
                           measureSaleTimes);

}  // namespace
}  // namespace lavex::bench
