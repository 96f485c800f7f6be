#pragma once

#include <cstddef>

#include "tools/modelling/fit/cases.h"

namespace lavex::fit {

// Lists each choice's answers from one end of the latent to the other, as a market with
// continuous latents needs them. It uses optimal scaling, as in nonlinear principal components: an
// answer's score is the mean component score of the cases that gave it.
void orderChoices(Cases& cases, std::size_t factors);

}  // namespace lavex::fit
