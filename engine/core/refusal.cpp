#include "engine/core/refusal.h"

#include <fmt/core.h>

#include <utility>

namespace lavex {

Refusal::Refusal(Fault fault, std::string code, const std::string& message, std::string field)
    : std::runtime_error(message),
      fault_(fault),
      code_(std::move(code)),
      field_(std::move(field)) {}

Refusal Refusal::within(std::string_view parent) const {
  const std::string_view message = what();
  const bool leadsWithField = !field_.empty() && message.starts_with(field_);
  return {fault_, code_, fmt::format("{}{}{}", parent, leadsWithField ? "." : ": ", message),
          field_.empty() ? std::string(parent) : fmt::format("{}.{}", parent, field_)};
}

void refuseField(std::string_view field, std::string_view requirement) {
  throw Refusal(Fault::invalid, "invalidField", fmt::format("{} {}", field, requirement),
                std::string(field));
}

void requireBetween(std::string_view field, double value, double low, double high) {
  if (value >= low && value <= high) return;
  refuseField(field, fmt::format("must be between {:.12g} and {:.12g}, not {}", low, high, value));
}

void ensure(bool holds, const char* invariant, std::source_location where) {
  if (holds) return;
  throw std::logic_error(
      fmt::format("broken invariant in {}: {}", where.function_name(), invariant));
}

}  // namespace lavex
