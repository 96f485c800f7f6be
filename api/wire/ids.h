#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "api/json/reader.h"
#include "engine/exchange/records.h"

// Ids travel as strings, so that no client depends on their being numbers.
namespace lavex::api {

inline std::string idText(Id id) { return std::to_string(id.value()); }
// A notification or a version of a question has its event's number as its id.
inline std::string idText(Seq seq) { return idText(idCreatedBy(seq)); }
// Empty unless `text` is a whole number and nothing else.
std::optional<std::int64_t> parseInteger(std::string_view text);
// Text that is no id names nothing, so it is refused as "notFound".
Id parseId(std::string_view text, std::string_view field = {});
Id readId(const json::Value& value);
// Epoch milliseconds, from `earliest` to the end of the year 9999.
Time readTime(const json::Value& value, Time earliest = 1);

}  // namespace lavex::api
