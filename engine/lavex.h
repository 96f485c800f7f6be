#pragma once

// The library's public surface, which docs/platforms/library.md describes. Other headers may change
// freely.

#include "engine/analysis/conditional.h"
#include "engine/analysis/futures.h"
#include "engine/analysis/signal.h"
#include "engine/analysis/slip.h"
#include "engine/analysis/total.h"
#include "engine/analysis/watch.h"
#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "engine/position/deposit.h"
#include "engine/position/expected_cost.h"
#include "engine/position/position.h"
#include "engine/position/quote.h"
#include "engine/scoring/comparison.h"
#include "engine/scoring/recalibration.h"
