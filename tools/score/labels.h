#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tools/files/table.h"

namespace lavex::score {

// The parts of "a, b,c". None for empty text.
std::vector<std::string> listed(std::string_view text, char separator = ',');

// What makes two cells the same label. 12 and 12.0 are.
std::string cellKey(const files::Cell& cell);

// Works out a value once for each spelling, since long tables repeat few. The cells' table must
// outlive it.
template <class Value>
class Memo {
 public:
  template <class Read>
  Value of(const files::Cell& cell, const Read& read) {
    if (!known_.empty() && cell.raw == lastText_) return last_;
    const auto found = known_.find(cell.raw);
    last_ = found != known_.end() ? found->second : read(cell);
    lastText_ = cell.raw;
    if (found == known_.end() && known_.size() < kSpellingsMax) known_.emplace(cell.raw, last_);
    return last_;
  }

 private:
  static constexpr std::size_t kSpellingsMax = 100'000;

  std::unordered_map<std::string_view, Value> known_;
  std::string_view lastText_;
  Value last_{};
};

// Numbers the distinct labels from 0, in order of appearance.
class Labels {
 public:
  std::uint32_t idOf(const files::Cell& cell);
  // A label made of several cells, such as an office and a state.
  std::uint32_t idOf(const files::Table& table, std::size_t row,
                     const std::vector<std::size_t>& columns);
  // Each as it was first spelled.
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::uint32_t enlist(const std::string& key, std::string name);

  Memo<std::uint32_t> ids_;
  std::unordered_map<std::string, std::uint32_t> byKey_;
  std::vector<std::string> names_;
};

}  // namespace lavex::score
