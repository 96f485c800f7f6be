#pragma once

#include <span>

#include "api/wire/records.h"
#include "engine/scoring/market_score.h"
#include "engine/scoring/standing.h"

namespace lavex::api {

// Each writes fields of an open object.
void writeSkill(json::Writer& out, const scoring::Skill& skill);
void writeReliability(json::Writer& out, const scoring::Summary& summary);
void writeStateScore(json::Writer& out, const Event& event, const scoring::StateScore& score);
// The field `counted`, for each of these rankings.
void writeCounted(json::Writer& out, std::span<const scoring::Ranking> rankings);
void writePlacing(RecordWriter& records, json::Writer& out, const scoring::Placing& placing);
void writeUncountedWin(RecordWriter& records, json::Writer& out, const scoring::UncountedWin& win);

}  // namespace lavex::api
