// Table::derive(), which gives a file's columns the names that a reader expects.
#include <fmt/core.h>

#include <set>

#include "api/files/table.h"

namespace lavex::files {
namespace {

// A column made of pieces of text and of other columns' cells.
class DerivedColumn {
 public:
  DerivedColumn(const std::string& definition, const std::string& flag, const Table& table) {
    const Cell given{definition, 0, flag};
    const std::size_t sign = definition.find('=');
    name = oneLine(definition.substr(0, sign));
    if (sign == std::string::npos || name.empty()) given.refuse("is not like title=state");
    std::string source = oneLine(definition.substr(sign + 1));
    const bool isConstant = source.empty() || (parseNumber(source).value && !table.find({source}));
    if (!isConstant && source.find('{') == std::string::npos) {
      sources.push_back(table.column(source));
      texts_ = {"", ""};
      // The sign in the source's name must go on applying to its cells.
      isInPercent_ = nameKey(name).starts_with("prob") &&
                     table.header()[sources[0]].find('%') != std::string::npos;
      return;
    }
    for (std::size_t open = source.find('{'); open != std::string::npos; open = source.find('{')) {
      const std::size_t close = source.find('}', open);
      if (close == std::string::npos) given.refuse("has a { without its }");
      texts_.push_back(source.substr(0, open));
      sources.push_back(table.column(source.substr(open + 1, close - open - 1)));
      source.erase(0, close + 1);
    }
    texts_.push_back(source);
  }

  std::string cellIn(const Table& table, std::size_t row) const {
    std::string text = texts_[0];
    for (std::size_t at = 0; at < sources.size(); ++at) {
      const Cell cell = table.cell(row, sources[at]);
      // Half a title is worse than none.
      if (cell.empty()) return "";
      text.append(cell.raw).append(texts_[at + 1]);
    }
    return isInPercent_ && !text.ends_with('%') ? text + "%" : text;
  }

  std::string name;
  std::vector<std::size_t> sources;

 private:
  // Before, between and after the sources.
  std::vector<std::string> texts_;
  bool isInPercent_ = false;
};

}  // namespace

void Table::derive(const TableOptions& options) {
  const std::string flag = options.flagPrefix + "column";
  std::vector<DerivedColumn> added;
  added.reserve(options.derived.size());
  for (const std::string& definition : options.derived) added.emplace_back(definition, flag, *this);

  const std::size_t width = header_.size();
  Records records;
  const auto copy = [&](std::size_t record, std::size_t columns) {
    for (std::size_t column = 0; column < columns; ++column) {
      records.add(column, records_.cell(record, column));
    }
  };
  for (std::size_t record = 0; record < firstRow_; ++record) {
    copy(record, records_.width(record));
    records.endRecord(records_.line(record));
  }
  for (std::size_t row = 0; row < rows(); ++row) {
    copy(recordOf(row), width);
    for (std::size_t at = 0; at < added.size(); ++at) {
      records.add(width + at, added[at].cellIn(*this, row));
    }
    records.endRecord(line(row));
    if (records.bytes() > records_.bytes() + options.bytesMax) {
      refuseFile(
          fmt::format("{} adds more than the limit of {} MiB", flag, options.bytesMax >> 20));
    }
  }
  records_ = std::move(records);
  kept_.reset();

  // A column that was used, or has been replaced, loses its name so that nothing reads it.
  std::set<std::string> names;
  for (const DerivedColumn& column : added) {
    names.insert(nameKey(column.name));
    for (const std::size_t source : column.sources) header_[source].clear();
  }
  for (std::size_t column = 0; column < width; ++column) {
    if (names.contains(keys_[column])) header_[column].clear();
  }
  for (const DerivedColumn& column : added)
    keys_.push_back(nameKey(header_.emplace_back(column.name)));
}

}  // namespace lavex::files
