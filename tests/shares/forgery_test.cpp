#include <cmath>

#include "engine/model/tilt_codec.h"
#include "tests/engine/near.h"
#include "tests/shares/markets.h"

// Clients hold packed states and steps between stateless calls, and may change them.
namespace lavex::testing {
namespace {

using workload::Random;

// Half of the changes are to the last values, which are the tilts and the axis.
Packed forged(Random& random, Packed packed) {
  const auto place = [&](std::size_t size, std::size_t last) {
    return size - 1 - random.below(random.chance(0.5) ? std::min(size, last) : size);
  };
  if (packed.reals.empty() || random.chance(0.3)) {
    packed.integers[place(packed.integers.size(), 10)] = static_cast<int>(random.below(14)) - 4;
    return packed;
  }
  double& real = packed.reals[place(packed.reals.size(), 30)];
  const double size = std::exp(random.chance(0.5) ? random.uniform(0, 7) : random.uniform(-70, 70));
  real = random.chance(0.05) ? std::nan("") : random.sign() * size;
  return packed;
}

// Anything but a refusal that is thrown here fails the test.
void checkUsable(const StatePtr& state) {
  CHECK(std::isfinite(state->logZ()));
  const View view = state->view(Detail::full);
  for (const LatentView& latent : view.latents) CHECK(std::isfinite(latent.mean + latent.sd));
  const std::vector<double> prices = state->prices(0);
  CHECK_NEAR(prices[kNo] + prices[kYes], 1, 1e-6);
  refusalOf([&] { CHECK(quoteBet(state, 1, NewsMove{1, 0.4}).stake >= Money()); });
  refusalOf([&] { CHECK(quoteBet(state, 1, PriceMove{1, 0.4}).stake >= Money()); });
  if (view.latents.empty()) return;
  const LatentMove drag{view.latents[0].mean + view.latents[0].sd / 4, view.latents[0].sd};
  CHECK(std::isfinite(state->plan(drag, 1).after->logZ()));
}

TEST_CASE("a forged tilted state or step is refused, or gives a state that still prices") {
  for (const Model model : kModels) {
    Random random(5);
    const StatePtr state = withHistory(tiltedAtRandom(random, openMixed(random, model), 2), 3);
    const Step step =
        TiltingStep{{{0, {0, 1}}, {kLevels, {1, 0, 0, 2}}}, state->plan(PriceMove{1, 0.6}, 1).step}
            .pack();
    const int rounds = casesOr(model == Model::factors ? 30 : 300);
    int taken = 0;
    // Forgeries pile up for a while.
    Packed packed;
    for (int round = 0; round < rounds; ++round) {
      INFO("model ", static_cast<int>(model), ", round ", round);
      if (round % 30 == 0) packed = state->pack();
      refusalOf([&] {
        const StatePtr other = round % 3 == 0 ? unpackState(packed)->apply(forged(random, step))
                                              : unpackState(forged(random, packed));
        ++taken;
        checkUsable(other);
        packed = other->pack();
      });
    }
    CHECK(taken > rounds / 10);
    CHECK(taken < rounds);
  }
}

TEST_CASE("the greatest tilts that can be stored still price") {
  for (const Model model : kModels) {
    CAPTURE(static_cast<int>(model));
    Random random(6);
    checkUsable(tiltedAtRandom(random, openMixed(random, model), 1e16));
  }
}

TEST_CASE("a step cannot trade a closed question's shares") {
  Random random(7);
  const StatePtr state = withHistory(openMixed(random, Model::probit), 1);
  CHECK(refusalOf([&] { tilted(state, kAlwaysOpen, {0, 1}); }) == "damagedRecord");
  CHECK(refusalOf([&] { tilted(state, 0, {0, 1, 2}); }) == "damagedRecord");
  CHECK(refusalOf([&] { tilted(state, state->size(), {0, 1}); }) == "damagedRecord");
}

}  // namespace
}  // namespace lavex::testing
