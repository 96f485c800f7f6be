// One bet from opening to payout, with no server and no database.
#include <engine/lavex.h>

#include <iostream>

namespace {

void playOneBet() {
  constexpr double kLiquidity = 100;
  lavex::ModelTerms terms{.latent = lavex::ContinuousTerms{}};
  for (int question = 0; question < 3; ++question) {
    terms.indicators.push_back({.forecast = {.overall = 0.5, .loadings = {0.8}}});
  }
  const lavex::StatePtr opening = lavex::openState(terms);
  std::cout << "deposit " << lavex::liquidityDeposit(*opening, kLiquidity).text() << '\n';

  // Someone drags the latent up, and every price follows.
  const lavex::Quote bet =
      lavex::quoteBet(opening, kLiquidity, lavex::LatentMove{.mean = 0.5, .sd = 1});
  const lavex::View view = bet.after->view(lavex::Detail::prices);
  std::cout << "stake " << bet.stake.text() << '\n';
  std::cout << "price " << std::get<double>(view.indicators[0].estimate) << '\n';

  // A platform stores the states before and after the bet as plain numbers.
  const lavex::Packed before = opening->pack();
  const lavex::Packed after = bet.after->pack();

  const lavex::Outcome outcome{lavex::kYes, lavex::kLeftOut, lavex::kLeftOut};
  const double payoff = lavex::legPayoff(kLiquidity, lavex::unpackState(before)->logScore(outcome),
                                         lavex::unpackState(after)->logScore(outcome));
  std::cout << "payout " << lavex::payout(bet.stake, payoff).text() << '\n';
}

}  // namespace

int main() {
  try {
    playOneBet();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
