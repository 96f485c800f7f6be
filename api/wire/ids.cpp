#include "api/wire/ids.h"

#include <fmt/core.h>

#include <charconv>

#include "engine/exchange/limits.h"

namespace lavex::api {

std::optional<std::int64_t> parseInteger(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

Id parseId(std::string_view text, std::string_view field) {
  const Id id(parseInteger(text).value_or(0));
  if (id > 0) return id;
  throw Refusal(Fault::notFound, "notFound",
                fmt::format("nothing has the id '{}'", text.substr(0, 40)), std::string(field));
}

Id readId(const json::Value& value) { return parseId(value.text(), value.path()); }

Time readTime(const json::Value& value, Time earliest) {
  return Time(value.integer(earliest.value(), kTimeMax.value()));
}

}  // namespace lavex::api
