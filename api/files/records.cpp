#include "api/files/records.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>
#include <thread>
#include <utility>

#include "api/files/text.h"

namespace lavex::files {

std::string_view Records::trimmed(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  const auto isBlank = [](char letter) { return (letter & 0xff) <= 0x20; };
  for (std::size_t before = 0; !cell.empty() && cell.size() != before;) {
    before = cell.size();
    if (cell.starts_with(kNoBreakSpace)) cell.remove_prefix(kNoBreakSpace.size());
    if (cell.ends_with(kNoBreakSpace)) cell.remove_suffix(kNoBreakSpace.size());
    if (!cell.empty() && isBlank(cell.front())) cell.remove_prefix(1);
    if (!cell.empty() && isBlank(cell.back())) cell.remove_suffix(1);
  }
  return cell;
}

void Records::add(std::size_t column, std::string_view cell) {
  const auto isPlain = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (!cell.empty() && !(isPlain(cell.front()) && isPlain(cell.back()))) cell = trimmed(cell);
  if (cell.empty()) return;
  // Empty cells are stored only once something follows them.
  while (offsets_.size() <= starts_.back() + column) offsets_.push_back(letters_.size());
  offsets_.push_back(letters_.append(cell).size());
}

bool Records::endRecord(std::size_t line) {
  if (offsets_.size() - 1 == starts_.back()) return false;
  starts_.push_back(offsets_.size() - 1);
  lines_.push_back(line);
  return true;
}

class Records::Parser {
 public:
  Parser(char separator, unsigned char options) {
    csv_init(&parser_, options | CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
    // libcsv grows its buffer by this much at a time.
    csv_set_blk_size(&parser_, kChunkBytes);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  // Growing by doubling would touch twice the memory, and that is much of a large file's time.
  void reserveFor(std::string_view text) {
    constexpr std::size_t kSampleBytes = std::size_t{1} << 16;
    const std::string_view sample = text.substr(text.size() / 2, kSampleBytes);
    const auto estimate = [&](unsigned char mark) {
      const auto count =
          static_cast<std::size_t>(std::ranges::count(sample, static_cast<char>(mark)));
      return count * (text.size() + text.size() / 8) / (sample.size() + 1);
    };
    const std::size_t lines = estimate('\n');
    records.letters_.reserve(text.size());
    records.offsets_.reserve(lines + estimate(csv_get_delim(&parser_)));
    records.starts_.reserve(lines);
    records.lines_.reserve(lines);
  }

  // Whether the text was well formed.
  bool feed(std::string_view text, const std::function<void(double)>& progress) {
    reserveFor(text);
    hasQuotes_ = text.find('"') != std::string_view::npos;
    for (std::size_t at = 0; at < text.size(); at += kChunkBytes) {
      const std::string_view chunk = text.substr(at, kChunkBytes);
      if (csv_parse(&parser_, chunk.data(), chunk.size(), onCell, onEnd, this) != chunk.size()) {
        return false;
      }
      if (progress) progress(static_cast<double>(at) / static_cast<double>(text.size()));
    }
    return csv_fini(&parser_, onCell, onEnd, this) == 0;
  }

  // The lines that it has read to their end.
  std::size_t lines() const { return line_ - 1; }

  Records records;
  // The first line with a cell that runs on to the next, or 0.
  std::size_t runOnLine = 0;

 private:
  static constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

  static void onCell(void* letters, std::size_t length, void* self) {
    static_cast<Parser*>(self)->addCell({static_cast<const char*>(letters), length});
  }
  static void onEnd(int terminator, void* self) { static_cast<Parser*>(self)->end(terminator); }

  void addCell(std::string_view raw) {
    if (hasQuotes_) {
      innerLines_ += std::max(std::ranges::count(raw, '\n'), std::ranges::count(raw, '\r'));
    }
    records.add(cells_++, raw);
  }

  void end(int terminator) {
    const bool secondOfPair = cells_ == 0 && terminator == '\n' && lastTerminator_ == '\r';
    lastTerminator_ = terminator;
    if (secondOfPair) return;
    if (!records.endRecord(line_) && cells_ > 1) records.emptyLines_.push_back(line_);
    if (innerLines_ > 0 && runOnLine == 0) runOnLine = line_;
    line_ += 1 + std::exchange(innerLines_, 0);
    cells_ = 0;
  }

  csv_parser parser_{};
  std::size_t line_ = 1;
  std::size_t innerLines_ = 0;
  std::size_t cells_ = 0;
  int lastTerminator_ = 0;
  bool hasQuotes_ = false;
};

Records Records::parse(std::string_view text, char separator,
                       const std::function<void(double)>& progress) {
  if (text.find('"') == std::string_view::npos) return parseUnquoted(text, separator, progress);
  if (Parser strict(separator, CSV_STRICT | CSV_STRICT_FINI); strict.feed(text, progress)) {
    return std::move(strict.records);
  }
  // People type quotes inside a cell without doubling them. That is harmless within one line.
  Parser lenient(separator, 0);
  if (!lenient.feed(text, progress)) refuseFile("the file has a cell that is too long");
  if (lenient.runOnLine != 0) {
    refuseFile(fmt::format(
        "line {}: a quote runs on past the line's end, in a file with stray quotes; put quotes "
        "around each cell that holds one, and double the quotes inside it",
        lenient.runOnLine));
  }
  return std::move(lenient.records);
}

// Without quotes every line feed ends a record, so each core can take a piece.
Records Records::parseUnquoted(std::string_view text, char separator,
                               const std::function<void(double)>& progress) {
  constexpr std::size_t kPieceBytesMin = std::size_t{1} << 20;
  const std::size_t pieceBytes =
      std::max(kPieceBytesMin, text.size() / std::max(std::thread::hardware_concurrency(), 1U));
  Parser first(separator, 0);
  first.reserveFor(text);
  std::deque<Parser> others;
  std::vector<std::future<bool>> parsed;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n', pieceBytes), text.size() - 1) + 1;
    Parser& parser = parsed.empty() ? first : others.emplace_back(separator, 0);
    parsed.push_back(std::async(parsed.empty() ? std::launch::deferred : std::launch::async,
                                &Parser::feed, &parser, text.substr(0, end),
                                parsed.empty() ? progress : nullptr));
    text.remove_prefix(end);
  }
  for (std::future<bool>& piece : parsed) {
    if (!piece.get()) refuseFile("the file has a cell that is too long");
  }
  for (std::size_t lines = first.lines(); const Parser& other : others) {
    first.records.append(other.records, lines);
    lines += other.lines();
  }
  return std::move(first.records);
}

void Records::append(const Records& more, std::size_t linesBefore) {
  const auto extend = [](auto& own, const auto& theirs, std::size_t skipped, std::size_t shift) {
    own.resize(own.size() + theirs.size() - skipped);
    std::transform(theirs.begin() + skipped, theirs.end(), own.end() - (theirs.size() - skipped),
                   [shift](std::size_t value) { return value + shift; });
  };
  extend(starts_, more.starts_, 1, offsets_.size() - 1);
  extend(offsets_, more.offsets_, 1, letters_.size());
  extend(lines_, more.lines_, 0, linesBefore);
  extend(emptyLines_, more.emptyLines_, 0, linesBefore);
  letters_ += more.letters_;
}

Records Records::glance(std::string_view text, char separator) {
  Parser parser(separator, 0);
  parser.feed(text, {});
  return std::move(parser.records);
}

}  // namespace lavex::files
