#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace lavex {

// What a move does in a market with continuous latents: it changes the frame, then sets some
// curves.
template <class Frame, class Curve>
struct LatentChange {
  struct Override {
    std::size_t indicator = 0;
    Curve curve;
  };
  // The move's kind, which decides what its opposite is. Stored.
  enum class Kind : std::uint8_t { drag, news, curves };

  Kind kind = Kind::curves;
  Frame frame;
  // For news, the first is the indicator that it is about.
  std::vector<Override> overrides;

  // Its opposite, by the rule that `reversal` has for its kind.
  template <class Reversal>
  auto reversedBy(const Reversal& reversal) const {
    if (kind == Kind::drag) return reversal.ofDrag();
    if (kind == Kind::news) return reversal.ofNews(overrides[0].indicator);
    return reversal.ofCurves(*this);
  }
};

}  // namespace lavex
