// One trader's drag and purchase from opening to payout, with no server and no database.
#include <engine/lavex.h>

#include <iostream>

namespace {

void playOneMarket() {
  constexpr double kLiquidity = 100;
  lavex::ModelTerms terms{.latent = lavex::ContinuousTerms{}};
  for (int question = 0; question < 3; ++question) {
    terms.indicators.push_back({.forecast = {.overall = 0.5, .loadings = {0.8}}});
  }
  lavex::StatePtr state = lavex::openState(terms);
  const lavex::Funding funding = lavex::fundingOf(*state, kLiquidity);
  lavex::MarketMaker maker(kLiquidity, funding.backing);
  std::cout << "deposit " << funding.deposit.text() << '\n';

  lavex::Position position;
  const auto place = [&](const lavex::Move& move) {
    lavex::Quote bet = lavex::quoteBet(state, maker, move);
    position.add(state, kLiquidity, bet);
    maker = maker.charged(bet.charge);
    state = bet.after;
    return bet;
  };

  // The trader drags the latent up, and every price follows.
  std::cout << "stake " << place(lavex::LatentMove{.mean = 0.5, .sd = 1}).stake.text() << '\n';
  std::cout << "price " << state->prices(0)[lavex::kYes] << '\n';

  // Then they spend 20 credits on YES for the first question.
  const lavex::Quote purchase =
      place(lavex::BuyMove{0, lavex::kYes, lavex::kYes, lavex::Money::fromCredits(20, "amount")});
  std::cout << "shares " << purchase.shares->most().text() << '\n';

  // A platform stores a state as plain numbers.
  state = lavex::unpackState(state->pack());

  for (std::size_t question = 0; question < state->size(); ++question) {
    state = state->withStatus(question, lavex::Status::final, lavex::kYes);
  }
  const double payoff = lavex::payoff(position.trades, lavex::Settlement(*state));
  std::cout << "payout " << lavex::payout(position.paidIn, payoff).text() << '\n';
  std::cout << "winnings " << lavex::collectShares(position.shares, state->roster()).text() << '\n';
}

}  // namespace

int main() {
  try {
    playOneMarket();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
