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
  // The move's kind, which decides what its opposite is. Stored. Only release 0.1 made `news`: a
  // drag, and then the curve of the first override.
  enum class Kind : std::uint8_t { drag, news, curves };

  Kind kind = Kind::curves;
  Frame frame;
  std::vector<Override> overrides;

  // The drag within `news`.
  LatentChange withoutNews() const {
    return {Kind::drag, frame, {overrides.begin() + 1, overrides.end()}};
  }
};

}  // namespace lavex
