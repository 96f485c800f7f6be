#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "engine/core/money.h"
#include "engine/core/tagged_integer.h"
#include "engine/model/packed.h"

// Protocol Buffers for plain structs, from one list of fields for both directions. Signed and
// tagged integers and Money are sint64, other integers and enums plain varints, and a variant is a
// oneof.
namespace lavex::wire {

// A member and its field number. A variant's alternatives are numbered from it.
template <typename Member>
struct Field {
  constexpr Field(std::uint32_t number, Member member) : number(number), member(member) {}

  std::uint32_t number;
  Member member;
};

// A message's Fields.
template <typename Message>
constexpr auto kFields = std::tuple();

template <typename Type, template <typename...> class Template>
constexpr bool kIsA = false;
template <template <typename...> class Template, typename... Arguments>
constexpr bool kIsA<Template<Arguments...>, Template> = true;

template <typename Type>
constexpr bool kIsNumber =
    std::is_arithmetic_v<Type> || std::is_enum_v<Type> || kIsA<Type, TaggedInteger>;

// Where a message's oneof starts, which leaves room for more fields before it.
inline constexpr std::uint32_t kFirstAlternative = 16;

template <typename Message>
void writeMessage(protozero::pbf_writer& writer, const Message& message);
template <typename Message>
void readMessage(protozero::pbf_reader reader, Message& message);

template <typename Type>
void write(protozero::pbf_writer& writer, std::uint32_t number, const Type& value) {
  if constexpr (std::is_same_v<Type, Money>) {
    writer.add_sint64(number, value.micros());
  } else if constexpr (kIsA<Type, TaggedInteger>) {
    writer.add_sint64(number, value.value());
  } else if constexpr (std::is_same_v<Type, double>) {
    writer.add_double(number, value);
  } else if constexpr (std::is_signed_v<Type>) {
    writer.add_sint64(number, value);
  } else if constexpr (kIsNumber<Type>) {
    writer.add_uint64(number, static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_same_v<Type, std::string>) {
    writer.add_string(number, value);
  } else if constexpr (std::is_same_v<Type, std::vector<double>>) {
    writer.add_packed_double(number, value.begin(), value.end());
  } else if constexpr (kIsA<Type, std::vector>) {
    if constexpr (std::is_signed_v<typename Type::value_type>) {
      writer.add_packed_sint64(number, value.begin(), value.end());
    } else if constexpr (kIsA<typename Type::value_type, TaggedInteger>) {
      std::vector<std::int64_t> plain;
      plain.reserve(value.size());
      for (const auto item : value) plain.push_back(item.value());
      write(writer, number, plain);
    } else {
      for (const auto& item : value) write(writer, number, item);
    }
  } else if constexpr (kIsA<Type, std::optional>) {
    if (value) write(writer, number, *value);
  } else {
    // A nested writer would drop an empty message, and with it which alternative a oneof holds.
    std::string bytes;
    protozero::pbf_writer nested(bytes);
    writeMessage(nested, value);
    writer.add_message(number, bytes);
  }
}

template <typename Type>
bool isZero(const Type& value) {
  if constexpr (std::is_same_v<Type, double>) {
    return std::bit_cast<std::uint64_t>(value) == 0;
  } else if constexpr (kIsNumber<Type> || std::is_same_v<Type, Money> ||
                       std::is_same_v<Type, std::string>) {
    return value == Type();
  } else {
    return false;
  }
}

template <typename Type>
void writeField(protozero::pbf_writer& writer, std::uint32_t number, const Type& value) {
  if constexpr (kIsA<Type, std::variant>) {
    std::visit([&](const auto& held) { write(writer, number + value.index(), held); }, value);
  } else if (!isZero(value)) {
    write(writer, number, value);
  }
}

// Calls `visit` with each member of `message` and its field number. A variant that is not a member
// of one is a message of its own.
template <typename Message, typename Visit>
void eachField(Message& message, const Visit& visit) {
  using Plain = std::remove_const_t<Message>;
  if constexpr (kIsA<Plain, std::variant>) {
    visit(kFirstAlternative, message);
  } else {
    static_assert(std::is_empty_v<Plain> || std::tuple_size_v<decltype(kFields<Plain>)> > 0,
                  "list the message's fields in codec.cpp");
    std::apply([&](auto... fields) { (visit(fields.number, message.*fields.member), ...); },
               kFields<Plain>);
  }
}

template <typename Message>
void writeMessage(protozero::pbf_writer& writer, const Message& message) {
  eachField(message,
            [&](std::uint32_t number, const auto& value) { writeField(writer, number, value); });
}

inline protozero::pbf_reader& expecting(protozero::pbf_reader& reader,
                                        protozero::pbf_wire_type type) {
  if (reader.wire_type() != type) PackedReader::refuse();
  return reader;
}

template <typename Type>
void read(protozero::pbf_reader& reader, Type& value) {
  using enum protozero::pbf_wire_type;
  if constexpr (std::is_same_v<Type, Money>) {
    value = Money::fromMicros(expecting(reader, varint).get_sint64());
  } else if constexpr (std::is_same_v<Type, double>) {
    value = expecting(reader, fixed64).get_double();
  } else if constexpr (std::is_signed_v<Type> || kIsA<Type, TaggedInteger>) {
    value = static_cast<Type>(expecting(reader, varint).get_sint64());
  } else if constexpr (kIsNumber<Type>) {
    value = static_cast<Type>(expecting(reader, varint).get_uint64());
  } else if constexpr (std::is_same_v<Type, std::string>) {
    value = expecting(reader, length_delimited).get_string();
  } else if constexpr (std::is_same_v<Type, std::vector<double>>) {
    const auto reals = expecting(reader, length_delimited).get_packed_double();
    value.insert(value.end(), reals.begin(), reals.end());
  } else if constexpr (kIsA<Type, std::vector>) {
    if constexpr (std::is_signed_v<typename Type::value_type> ||
                  kIsA<typename Type::value_type, TaggedInteger>) {
      for (const std::int64_t item : expecting(reader, length_delimited).get_packed_sint64()) {
        value.push_back(static_cast<Type::value_type>(item));
      }
    } else {
      read(reader, value.emplace_back());
    }
  } else if constexpr (kIsA<Type, std::optional>) {
    read(reader, value.emplace());
  } else {
    readMessage(expecting(reader, length_delimited).get_message(), value);
  }
}

// Whether the reader's field was this one.
template <typename Type>
bool readField(protozero::pbf_reader& reader, std::uint32_t number, Type& value) {
  if (reader.tag() != number) return false;
  read(reader, value);
  return true;
}

template <typename... Alternatives>
bool readField(protozero::pbf_reader& reader, std::uint32_t number,
               std::variant<Alternatives...>& value) {
  return (
      (reader.tag() == number++ && (read(reader, value.template emplace<Alternatives>()), true)) ||
      ...);
}

template <typename Message>
void readMessage(protozero::pbf_reader reader, Message& message) {
  // An absent field is zero, whatever the struct's own default.
  eachField(message, []<typename Type>(std::uint32_t /*number*/, Type& value) {
    if constexpr (kIsNumber<Type>) value = Type();
  });
  while (reader.next()) {
    bool isKnown = false;
    eachField(message, [&](std::uint32_t number, auto& value) {
      isKnown = isKnown || readField(reader, number, value);
    });
    // A newer release's data comes with a newer schema version, so this is damage.
    if (!isKnown) PackedReader::refuse();
  }
}

}  // namespace lavex::wire
