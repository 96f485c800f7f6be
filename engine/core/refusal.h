#pragma once

#include <cstdint>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lavex {

// What kind of thing went wrong. The API maps each to one HTTP status.
enum class Fault : std::uint8_t {
  invalid,
  unauthenticated,
  forbidden,
  notFound,
  conflict,
  tooLarge,
  rateLimited,
  unavailable,
};

// A request that was turned down and changed nothing.
class Refusal : public std::runtime_error {
 public:
  Refusal(Fault fault, std::string code, const std::string& message, std::string field = {});

  Fault fault() const { return fault_; }
  // A stable name for programs, such as "insufficientFunds".
  const std::string& code() const { return code_; }
  // The path of the input at fault, such as "indicators[2].loading", or empty.
  const std::string& field() const { return field_; }

  // The same refusal, with its field placed inside `parent`.
  Refusal within(std::string_view parent) const;

 private:
  Fault fault_;
  std::string code_;
  std::string field_;
};

// Refuses with the code "invalidField" and the message "<field> <requirement>".
[[noreturn]] void refuseField(std::string_view field, std::string_view requirement);

// Refuses a value outside [low, high], NaN included.
void requireBetween(std::string_view field, double value, double low, double high);

// Catches our own bugs, in release builds too: throws std::logic_error.
void ensure(bool holds, const char* invariant,
            std::source_location where = std::source_location::current());

}  // namespace lavex
