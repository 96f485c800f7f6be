#pragma once

#include "api/json/writer.h"
#include "engine/exchange/pricing.h"
#include "engine/scoring/worth.h"

// The JSON of what a position is worth. Each function writes fields into an open object.
namespace lavex::api {

// `due` is cash that is owed beside the position, and `paidIn` is all that it has cost so far.
void writeProspects(json::Writer& out, const Position& position, const Market& market, Money paidIn,
                    Money due = {});
void writeShareHolding(json::Writer& out, const ShareHolding& holding, const State& now,
                       Money value);
// The same fields as writeProspects().
void writeAppraisal(json::Writer& out, const scoring::Appraisal& appraisal, Money paidIn);
void writeUnsoldMove(json::Writer& out, const UnsoldMove& move);

}  // namespace lavex::api
