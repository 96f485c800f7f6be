#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine/core/money.h"
#include "engine/core/refusal.h"

// Strict decoding. Every refusal names the field, and a field that nobody read is refused too.
namespace lavex::json {

inline constexpr std::size_t kDepthMax = 16;
inline constexpr std::size_t kValuesMax = 300'000;
// Up to here a double holds every whole number.
inline constexpr std::int64_t kIntegerMax = (std::int64_t{1} << 53) - 1;

class Value;

class Document {
 public:
  // Refuses text that is not a JSON object or is past a limit.
  explicit Document(std::string_view text);

  Value root();
  // Refuses the first field that was never asked for, or that repeats an earlier one.
  void requireAllRead() const;

 private:
  friend class Value;
  class Builder;

  enum class Type : std::uint8_t { null, boolean, number, text, array, object };
  // Values in the order of the text, so that a value's contents follow it up to `end`.
  struct Node {
    Type type = Type::null;
    bool read = false;
    std::uint32_t parent = 0;
    std::uint32_t end = 0;
    double number = 0;
    std::string key;
    std::string text;
  };

  std::string pathOf(std::uint32_t index) const;

  std::vector<Node> nodes_;
};

// A place in a Document. Each reading refuses a value of another type.
class Value {
 public:
  // A field that is null counts as absent.
  std::optional<Value> find(std::string_view name) const;
  bool hasNull(std::string_view name) const;
  Value operator[](std::string_view name) const;
  std::vector<Value> elements() const;
  // For an object whose names are data.
  void allowOtherFields() const;

  bool isText() const { return node().type == Document::Type::text; }
  bool isBoolean() const { return node().type == Document::Type::boolean; }
  bool isArray() const { return node().type == Document::Type::array; }
  bool isObject() const { return node().type == Document::Type::object; }
  bool boolean() const;
  double number() const;
  std::int64_t integer(std::int64_t low = -kIntegerMax, std::int64_t high = kIntegerMax) const;
  std::size_t index() const { return integer(0); }
  const std::string& text() const;
  Money credits() const;
  // The place of this text among `names`.
  std::size_t choice(std::span<const std::string_view> names) const;
  template <class Enum, std::size_t Count>
  Enum choice(const std::array<std::string_view, Count>& names) const {
    return static_cast<Enum>(choice(std::span<const std::string_view>(names)));
  }

  // `read`, a function or a member such as &Value::number, applied to a field if it is there.
  template <class Read>
  auto optional(std::string_view name, const Read& read) const {
    using Result = std::decay_t<std::invoke_result_t<Read, const Value&>>;
    const std::optional<Value> field = find(name);
    return field ? std::optional<Result>(std::invoke(read, *field)) : std::nullopt;
  }
  template <class Read>
  auto list(const Read& read) const {
    std::vector<std::decay_t<std::invoke_result_t<Read, const Value&>>> results;
    for (const Value& element : elements()) results.push_back(std::invoke(read, element));
    return results;
  }
  // Empty if the field is absent.
  template <class Read>
  auto list(std::string_view name, const Read& read) const {
    const std::optional<Value> field = find(name);
    return field ? field->list(read) : decltype(list(read))();
  }
  bool flag(std::string_view name) const { return optional(name, &Value::boolean).value_or(false); }

  // Such as "indicators[2].loading". Empty for the root.
  std::string path() const { return document_->pathOf(index_); }
  [[noreturn]] void refuse(std::string_view requirement) const;
  [[noreturn]] void refuse(std::string_view name, std::string_view requirement) const;

  // Runs `check`, and places the field of any refusal inside this value.
  template <class Check>
  auto blame(const Check& check) const {
    try {
      return check();
    } catch (const Refusal& refusal) {
      throw index_ == 0 ? refusal : refusal.within(path());
    }
  }

 private:
  friend class Document;
  Value(Document& document, std::uint32_t index) : document_(&document), index_(index) {}

  const Document::Node& node() const { return document_->nodes_[index_]; }
  const Document::Node& expect(Document::Type type, std::string_view description) const;

  Document* document_;
  std::uint32_t index_;
};

// What `read` makes of `text`, once it is known to have left nothing unread.
template <class Read>
auto decode(std::string_view text, const Read& read) {
  Document document(text);
  auto result = read(document.root());
  document.requireAllRead();
  return result;
}

}  // namespace lavex::json
