#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "engine/core/money.h"
#include "engine/core/tagged_integer.h"

namespace lavex::json {

// Text of our own that needs no escaping, such as base64.
struct Token {
  std::string_view text;
};

// Writes JSON straight into a string, several times faster than building a tree and dumping it.
class Writer {
 public:
  void value(double number);
  void value(Money amount);
  void value(std::string_view text);
  void value(Token token) { separated().append(1, '"').append(token.text) += '"'; }
  template <std::integral Integer>
  void value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      raw(number ? "true" : "false");
    } else {
      integer(static_cast<std::int64_t>(number));
    }
  }
  template <class Tag>
  void value(TaggedInteger<Tag> number) {
    integer(number.value());
  }
  // Text that is JSON already.
  void raw(std::string_view json) { separated() += json; }

  // Names are our own, so they need no escaping.
  Writer& key(std::string_view name) {
    separated().append(1, '"').append(name).append("\":");
    return *this;
  }
  template <class Value>
  void field(std::string_view name, const Value& content) {
    key(name).value(content);
  }
  // Left out when empty.
  template <class Value>
  void field(std::string_view name, const std::optional<Value>& content) {
    if (content) field(name, *content);
  }
  void fieldIfAny(std::string_view name, std::string_view text) {
    if (!text.empty()) field(name, text);
  }

  // `members()` writes the fields.
  template <class Members>
  void object(const Members& members) {
    separated() += '{';
    members();
    text_ += '}';
  }
  // `element(item)` writes one value.
  template <class Items, class Element>
  void array(Items&& items, const Element& element) {
    separated() += '[';
    for (const auto& item : items) element(item);
    text_ += ']';
  }
  template <class Items>
  void array(Items&& items) {
    array(items, [this](const auto& item) { value(item); });
  }
  // `members(item)` writes one object's fields.
  template <class Items, class Members>
  void objects(Items&& items, const Members& members) {
    array(items, [&](const auto& item) { object([&] { members(item); }); });
  }

  std::string take() { return std::move(text_); }

 private:
  void integer(std::int64_t number);

  std::string& separated() {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':') {
      text_ += ',';
    }
    return text_;
  }

  std::string text_;
};

// The object whose fields `members(writer)` writes.
template <class Members>
std::string objectOf(const Members& members) {
  Writer out;
  out.object([&] { members(out); });
  return out.take();
}

// For writing lists that run side by side.
inline auto indices(std::size_t count) { return std::views::iota(std::size_t{0}, count); }

}  // namespace lavex::json
