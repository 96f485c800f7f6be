#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/exchange/records/ids.h"

namespace lavex::api {

// A URL's query. Each reading refuses a bad value, naming the parameter.
class Query {
 public:
  Query() = default;
  // Refuses a parameter that is not among `known`, or is given twice.
  Query(std::string_view encoded, std::span<const std::string_view> known);

  // Empty if absent.
  std::string text(std::string_view name) const;
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t low,
                                      std::int64_t high) const;
  // 0 if absent.
  Id id(std::string_view name) const;
  bool flag(std::string_view name) const;
  // Its place among `names`.
  template <class Enum>
  std::optional<Enum> choice(std::string_view name, std::span<const std::string_view> names) const {
    const std::optional<std::size_t> place = placeOf(name, names);
    return place ? std::optional(static_cast<Enum>(*place)) : std::nullopt;
  }

 private:
  std::optional<std::size_t> placeOf(std::string_view name,
                                     std::span<const std::string_view> names) const;

  std::vector<std::pair<std::string, std::string>> parameters_;
};

}  // namespace lavex::api
