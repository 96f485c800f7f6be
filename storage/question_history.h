#pragma once

#include <cstdint>

#include "engine/exchange/events.h"
#include "storage/sql/connection.h"

// The index of each question's own events. Queries reads a question's past through it.
namespace lavex::rows {

// The order of these is stored data.
enum class QuestionAspect : std::uint8_t { terms, status, disputes };

// Does nothing for an event that is not a question's own.
void indexByQuestion(sql::Connection& connection, const Event& event);

}  // namespace lavex::rows
