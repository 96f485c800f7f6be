#include "tests/simulation/funders.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "tests/simulation/claims.h"

namespace lavex::simulation {

void Funders::deposit(const Event& event, double addedLiquidity, std::size_t outcomes) {
  Funder& funder = funders_[event.account];
  funder.liquidity += addedLiquidity;
  funder.deposited -= event.amount;
  funder.gain.resize(outcomes);
  funder.cover.resize(outcomes);
}

void Funders::trade(const ByOutcome& before, const ByOutcome& after, double unitCharge) {
  trades_ += funders_.empty() ? 0 : 1;
  for (auto& [account, funder] : funders_) {
    for (std::size_t x = 0; x < after.size(); ++x) {
      funder.gain[x] += funder.liquidity * (unitCharge - (after[x] - before[x]));
    }
  }
}

// Only a new question changes Q(x).
void Funders::restate(const std::vector<std::size_t>& places, const ByOutcome& before,
                      const ByOutcome& after) {
  for (auto& [account, funder] : funders_) {
    const ByOutcome gain = std::exchange(funder.gain, {});
    const ByOutcome cover = std::exchange(funder.cover, {});
    for (std::size_t x = 0; x < places.size(); ++x) {
      funder.gain.push_back(gain[places[x]]);
      funder.cover.push_back(cover[places[x]] + funder.liquidity * (before[places[x]] - after[x]));
    }
  }
}

double Funders::dueTo(const Funder& funder, const Market& market,
                      const std::vector<Outcome>& outcomes) {
  if (market.refunds) return funder.deposited.credits();
  const Settlement settlement(*market.state);
  double gain = 0;
  double cover = 0;
  for (std::size_t at = 0; at < settlement.outcomes().size(); ++at) {
    const auto x = std::ranges::find(outcomes, settlement.outcomes()[at]) - outcomes.begin();
    gain += settlement.weights()[at] * funder.gain.at(x);
    cover += settlement.weights()[at] * funder.cover.at(x);
  }
  const double covered = std::clamp(-gain, 0.0, std::max(cover, 0.0));
  if (covered > 1e-3) ++tallies_["funder covered for a new question"];
  return std::max(funder.deposited.credits() + gain + covered, 0.0);
}

void Funders::checkRepayment(const Market& market, const Event& event,
                             const std::vector<Outcome>& outcomes) {
  if (!partPaid_) {
    double total = 0;
    for (const auto& [account, funder] : funders_) total += dueTo(funder, market, outcomes);
    const double pot = (market.pot + event.amount).credits();
    partPaid_ = total > pot ? pot / total : 1;
    if (funders_.size() > 1) ++tallies_["several funders repaid"];
    if (total > pot + 1e-3) ++tallies_["funders share a short pot"];
  }
  const Funder& funder = funders_.at(event.account);
  const double due = *partPaid_ * dueTo(funder, market, outcomes);
  if (!(std::abs(event.amount.credits() - due) <= kRoundingMax + 1e-6 * trades_)) {
    throw std::runtime_error(
        fmt::format("funder {} got {}, and not {}", event.account, event.amount.text(), due));
  }
  if (event.amount < funder.deposited) ++tallies_["funder lost"];
  if (event.amount > funder.deposited) ++tallies_["funder won"];
  if (event.amount == Money()) ++tallies_["funder lost all"];
  funders_.erase(event.account);
}

}  // namespace lavex::simulation
