#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace lavex {

// A state or a step as plain numbers, which only its model reads. Its layout is stored data.
struct Packed {
  std::vector<std::int32_t> integers;
  std::vector<double> reals;
  std::vector<std::string> names;

  bool operator==(const Packed&) const = default;
};

// What one bet or sale did to a state. Applying it repeats that bit for bit, on any CPU.
using Step = Packed;

// Reads a Packed front to back. Clients hold these between stateless calls, so every value is
// checked: a missing or out-of-range one is refused with the code "damagedRecord".
class PackedReader {
 public:
  explicit PackedReader(const Packed& packed) : packed_(&packed) {}

  std::int32_t integer(std::int64_t low, std::int64_t high);
  double real(double low, double high);
  const std::string& name();
  // What is left unread.
  Packed rest() const;
  // Refuses if anything is left unread.
  void finish() const;

  [[noreturn]] static void refuse();

 private:
  const Packed* packed_;
  std::size_t integersRead_ = 0;
  std::size_t realsRead_ = 0;
  std::size_t namesRead_ = 0;
};

}  // namespace lavex
