#include "api/app/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>

#include "api/wire/ids.h"
#include "api/wire/names.h"

namespace lavex::api {

Query::Query(std::string_view encoded, std::span<const std::string_view> known) {
  // Boost 1.81's parse_query() gets the last value's length wrong.
  const std::string target = "/?" + std::string(encoded);
  const auto parsed = boost::urls::parse_origin_form(target);
  if (!parsed) throw Refusal(Fault::invalid, "badHttp", "the query is not properly URL-encoded");
  const boost::urls::encoding_opts form(/*space_as_plus_=*/true, false, false);
  for (const auto& parameter : parsed->encoded_params()) {
    std::string name = parameter.key.decode(form);
    std::string value = parameter.value.decode(form);
    if (name.empty()) continue;
    if (std::ranges::find(known, name) == known.end()) {
      throw Refusal(Fault::invalid, "unknownField", name + " is not a parameter of this request",
                    name);
    }
    if (!text(name).empty()) refuseField(name, "is given twice");
    if (value.find('\0') != std::string::npos) refuseField(name, "must not hold %00");
    if (!value.empty()) parameters_.emplace_back(std::move(name), std::move(value));
  }
}

std::string Query::text(std::string_view name) const {
  for (const auto& [key, value] : parameters_) {
    if (key == name) return value;
  }
  return {};
}

std::optional<std::int64_t> Query::integer(std::string_view name, std::int64_t low,
                                           std::int64_t high) const {
  const std::string given = text(name);
  if (given.empty()) return std::nullopt;
  const std::optional<std::int64_t> number = parseInteger(given);
  if (number && *number >= low && *number <= high) return number;
  refuseField(name, fmt::format("must be a whole number between {} and {}", low, high));
}

Id Query::id(std::string_view name) const {
  const std::string given = text(name);
  return given.empty() ? 0 : parseId(given, name);
}

bool Query::flag(std::string_view name) const {
  return choice<bool>(name, names("false", "true")).value_or(false);
}

std::optional<std::size_t> Query::placeOf(std::string_view name,
                                          std::span<const std::string_view> names) const {
  const std::string given = text(name);
  if (given.empty()) return std::nullopt;
  const auto found = std::ranges::find(names, given);
  if (found != names.end()) return found - names.begin();
  refuseField(name, fmt::format("must be one of {}", fmt::join(names, ", ")));
}

}  // namespace lavex::api
