#pragma once

#include <span>

#include "api/json/writer.h"
#include "engine/exchange/commands.h"

// The JSON of requests, for Lavex's own clients. Each function writes fields into an open object.
namespace lavex::api {

// What readNewMarket() reads. Fields of the market that have their default are left out.
void writeNewMarket(json::Writer& out, const CreateMarket& market);

// What readMove() reads, for a market with these questions. It writes the moves that the command
// line and the bot make, so neither a conditional nor a cloud move.
void writeMove(json::Writer& out, const Move& move, std::span<const Question> questions);

}  // namespace lavex::api
