#pragma once

#include <cstddef>
#include <span>

#include "engine/collateral/bounds/bracket.h"
#include "engine/numeric/rows.h"

namespace lavex {

// The outcomes of some yes/no questions, over a stretch of nodes.
struct Flips {
  // The steps of log f where every answer is the high one.
  std::span<const double> highSteps;
  // log f - log g, which no answer changes.
  std::span<const double> logRatio;
  // For each question, the log odds of its high answer.
  Rows logOdds;
};

// A proven bound on log(sum f / sum g) that allows for how little a real likelihood can bend. It is
// close where the log ratio has one hump, at about `peak`. Needs three nodes and a question.
// Every outcome's f is a reference f* times a convex function, which is a sum of hinges h, so
//
//   sum f / sum g <= max_h (sum f* h) / (sum g* h)
//
// docs/contributors/bounds.md has the proof.
Bracket boundByHinges(const Flips& flips, std::size_t peak);

}  // namespace lavex
