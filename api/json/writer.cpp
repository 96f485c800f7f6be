#include "api/json/writer.h"

#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace lavex::json {
namespace {

template <class Number>
void appendNumber(std::string& text, Number number) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

}  // namespace

void Writer::value(double number) {
  if (!std::isfinite(number)) return raw("null");
  appendNumber(separated(), number);
}

void Writer::integer(std::int64_t number) { appendNumber(separated(), number); }

void Writer::value(Money amount) { raw(amount.text()); }

void Writer::value(std::string_view text) {
  raw(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace lavex::json
