#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lavex::files {

// The records of delimited text or a sheet, without those that hold nothing. Cells are trimmed, and
// a record ends at its last cell that is not empty.
class Records {
 public:
  Records() = default;
  // Refuses a quote that swallows the lines after it. `progress` gets the part done.
  static Records parse(std::string_view text, char separator,
                       const std::function<void(double)>& progress = {});
  // As much as can be made of text that may be cut short, or have another separator.
  static Records glance(std::string_view text, char separator);

  // Without the spaces and control characters at its ends.
  static std::string_view trimmed(std::string_view cell);

  // Adds a cell to the record that is being built, to the right of those that it has.
  void add(std::size_t column, std::string_view cell);
  // False if the record holds nothing, and is dropped.
  bool endRecord(std::size_t line);

  // About what they would take as CSV.
  std::size_t bytes() const { return letters_.size() + offsets_.size() - 1; }
  std::size_t size() const { return lines_.size(); }
  std::size_t width(std::size_t record) const { return starts_[record + 1] - starts_[record]; }
  std::size_t line(std::size_t record) const { return lines_[record]; }
  // Empty past the record's end.
  std::string_view cell(std::size_t record, std::size_t column) const {
    if (column >= width(record)) return {};
    const std::size_t index = starts_[record] + column;
    return {letters_.data() + offsets_[index], offsets_[index + 1] - offsets_[index]};
  }
  // The lines of records that had separators and nothing else.
  const std::vector<std::size_t>& emptyLines() const { return emptyLines_; }

 private:
  class Parser;

  static Records parseUnquoted(std::string_view text, char separator,
                               const std::function<void(double)>& progress);
  void append(const Records& more, std::size_t linesBefore);

  std::string letters_;
  // Where each cell starts in `letters_`, and each record in `offsets_`, and where the last ends.
  std::vector<std::uint32_t> offsets_{0};
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint32_t> lines_;
  std::vector<std::size_t> emptyLines_;
};

}  // namespace lavex::files
