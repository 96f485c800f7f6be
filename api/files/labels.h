#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "api/files/table.h"

namespace lavex::files {

// The parts of "a, b,c". None for empty text.
std::vector<std::string> listed(std::string_view text, char separator = ',');

// What makes two cells the same label. 12 and 12.0 are.
std::string cellKey(const Cell& cell);

// Works out a value once for each spelling, since long tables repeat few. The cells' table must
// outlive it.
template <class Value>
class Memo {
 public:
  template <class Read>
  Value of(const Cell& cell, const Read& read) {
    // Most cells are settled here, by their last letter, without hashing them.
    Recent& recent =
        recent_[cell.empty() ? 0 : static_cast<unsigned char>(cell.raw.back()) % recent_.size()];
    if (recent && recent->first == cell.raw) return recent->second;
    const auto found = known_.find(cell.raw);
    const Value value = found != known_.end() ? found->second : read(cell);
    if (found == known_.end() && known_.size() < kSpellingsMax) known_.emplace(cell.raw, value);
    return recent.emplace(cell.raw, value).second;
  }

 private:
  using Recent = std::optional<std::pair<std::string_view, Value>>;
  static constexpr std::size_t kSpellingsMax = 100'000;

  std::array<Recent, 32> recent_;
  std::unordered_map<std::string_view, Value> known_;
};

// Numbers the distinct labels from 0, in order of appearance.
class Labels {
 public:
  std::uint32_t idOf(const Cell& cell);
  // A label made of several cells, such as an office and a state.
  std::uint32_t idOf(const Table& table, std::size_t row, const std::vector<std::size_t>& columns);
  // Each as it was first spelled.
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::uint32_t enlist(const std::string& key, std::string name);

  Memo<std::uint32_t> ids_;
  std::unordered_map<std::string, std::uint32_t> byKey_;
  std::vector<std::string> names_;
};

}  // namespace lavex::files
