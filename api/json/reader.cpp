#include "api/json/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace lavex::json {
namespace {

// Of the client's own text in a message.
constexpr std::size_t kQuotedBytesMax = 160;

[[noreturn]] void refuseJson(std::string_view problem) {
  throw Refusal(Fault::invalid, "badJson", fmt::format("the body {}", problem));
}

}  // namespace

// Takes nlohmann's parsing events.
class Document::Builder {
 public:
  explicit Builder(std::vector<Node>& nodes) : nodes_(nodes) {}

  bool null() { return add(Type::null); }
  bool boolean(bool value) { return add(Type::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Type::number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) {
    return add(Type::number, static_cast<double>(value));
  }
  bool number_float(double value, const std::string&) { return add(Type::number, value); }
  bool string(const std::string& text) {
    add(Type::text);
    nodes_.back().text = text;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t) { return open(Type::object); }
  bool start_array(std::size_t) { return open(Type::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) {
    // What follows the semicolon quotes the input, which may be a password.
    const std::string_view what = error.what();
    const std::string_view reason = what.substr(what.find("] ") + 2);
    refuseJson(fmt::format("is not valid JSON: {}",
                           reason.substr(0, std::min(reason.find(';'), kQuotedBytesMax))));
  }

 private:
  bool add(Type type, double number = 0) {
    if (nodes_.size() == kValuesMax) {
      refuseJson(fmt::format("must hold at most {} values", kValuesMax));
    }
    const auto end = static_cast<std::uint32_t>(nodes_.size() + 1);
    nodes_.push_back({type, false, parent_, end, number, std::exchange(key_, {}), {}});
    return true;
  }

  bool open(Type type) {
    if (++depth_ > kDepthMax) refuseJson(fmt::format("must nest at most {} deep", kDepthMax));
    add(type);
    parent_ = nodes_.size() - 1;
    return true;
  }

  bool close() {
    --depth_;
    nodes_[parent_].end = nodes_.size();
    parent_ = nodes_[parent_].parent;
    return true;
  }

  std::vector<Node>& nodes_;
  std::string key_;
  std::uint32_t parent_ = 0;
  std::size_t depth_ = 0;
};

Document::Document(std::string_view text) {
  nodes_.reserve(std::min<std::size_t>(text.size() / 8 + 1, 1024));
  Builder builder(nodes_);
  nlohmann::json::sax_parse(text, &builder);
  root().expect(Type::object, "a JSON object");
}

Value Document::root() { return {*this, 0}; }

void Document::requireAllRead() const {
  for (std::uint32_t index = 1; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    if (node.read || nodes_[node.parent].type != Type::object) continue;
    const bool repeats = std::any_of(&nodes_[node.parent + 1], &node, [&](const Node& earlier) {
      return earlier.parent == node.parent && earlier.key == node.key;
    });
    const std::string path = pathOf(index);
    if (repeats) refuseField(path, "is given twice");
    throw Refusal(Fault::invalid, "unknownField", path + " is not a field of this request", path);
  }
}

std::string Document::pathOf(std::uint32_t index) const {
  if (index == 0) return {};
  const std::uint32_t parent = nodes_[index].parent;
  if (nodes_[parent].type == Type::object) {
    return fmt::format("{}{}{}", pathOf(parent), parent == 0 ? "" : ".",
                       nodes_[index].key.substr(0, kQuotedBytesMax));
  }
  std::size_t place = 0;
  for (std::uint32_t at = parent + 1; at != index; at = nodes_[at].end) ++place;
  return fmt::format("{}[{}]", pathOf(parent), place);
}

std::optional<Value> Value::find(std::string_view name) const {
  const std::uint32_t end = expect(Document::Type::object, "an object").end;
  for (std::uint32_t at = index_ + 1; at < end; at = document_->nodes_[at].end) {
    Document::Node& field = document_->nodes_[at];
    if (field.key != name) continue;
    field.read = true;
    if (field.type == Document::Type::null) break;
    return Value(*document_, at);
  }
  return std::nullopt;
}

bool Value::hasNull(std::string_view name) const {
  const std::uint32_t end = expect(Document::Type::object, "an object").end;
  for (std::uint32_t at = index_ + 1; at < end; at = document_->nodes_[at].end) {
    const Document::Node& field = document_->nodes_[at];
    if (field.key == name) return field.type == Document::Type::null;
  }
  return false;
}

Value Value::operator[](std::string_view name) const {
  const std::optional<Value> field = find(name);
  if (!field) refuse(name, "is required");
  return *field;
}

std::vector<Value> Value::elements() const {
  const std::uint32_t end = expect(Document::Type::array, "an array").end;
  std::vector<Value> values;
  for (std::uint32_t at = index_ + 1; at < end; at = document_->nodes_[at].end) {
    values.push_back({*document_, at});
  }
  return values;
}

void Value::allowOtherFields() const {
  for (std::uint32_t at = index_ + 1; at < node().end; at = document_->nodes_[at].end) {
    document_->nodes_[at].read = true;
  }
}

bool Value::boolean() const { return expect(Document::Type::boolean, "true or false").number != 0; }

double Value::number() const { return expect(Document::Type::number, "a number").number; }

std::int64_t Value::integer(std::int64_t low, std::int64_t high) const {
  const double value = expect(Document::Type::number, "a whole number").number;
  if (value != std::floor(value)) refuse(fmt::format("must be a whole number, not {}", value));
  if (value < static_cast<double>(low) || value > static_cast<double>(high)) {
    refuse(fmt::format("must be between {} and {}, not {}", low, high, value));
  }
  return static_cast<std::int64_t>(value);
}

const std::string& Value::text() const {
  const std::string& value = expect(Document::Type::text, "a string").text;
  if (value.find('\0') != std::string::npos) refuse("must not hold the character U+0000");
  return value;
}

Money Value::credits() const { return Money::fromCredits(number(), path()); }

std::size_t Value::choice(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, text());
  if (found != names.end()) return found - names.begin();
  refuse(fmt::format("must be one of {}, not '{}'", fmt::join(names, ", "),
                     text().substr(0, kQuotedBytesMax)));
}

void Value::refuse(std::string_view requirement) const {
  if (index_ == 0) refuseJson(requirement);
  refuseField(path(), requirement);
}

void Value::refuse(std::string_view name, std::string_view requirement) const {
  refuseField(index_ == 0 ? std::string(name) : fmt::format("{}.{}", path(), name), requirement);
}

const Document::Node& Value::expect(Document::Type type, std::string_view description) const {
  if (node().type != type) refuse(fmt::format("must be {}", description));
  return node();
}

}  // namespace lavex::json
