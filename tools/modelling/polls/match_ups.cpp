#include "tools/modelling/polls/match_ups.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <span>
#include <unordered_set>

#include "api/files/labels.h"
#include "api/files/repeats.h"

namespace lavex::polls {
namespace {

using files::inQuotes;

constexpr std::array kAnswerNames{"answer", "candidate name", "candidate", "choice"};
constexpr std::size_t kQuestionRowsMax = 1000;

NamedColumn shareColumn(const PollColumns& names) {
  return {"--share", names.share, {"pct", "percent", "percentage", "share", "support"}};
}

// Each row's candidate, as a number.
struct Candidates {
  std::vector<std::uint32_t> ofRow;
  std::vector<std::string> names;

  Candidates(const files::Table& table, std::size_t column) : ofRow(table.rows()) {
    files::Labels labels;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      // Any other candidate's name may be in another encoding.
      files::Cell cell = table.cell(row, column);
      cell.raw = cell.raw.substr(0, cell.raw.find("\ufffd"));
      ofRow[row] = labels.idOf(cell);
    }
    names = labels.names();
  }

  // By the whole name, or else by some of its words, as "Biden" is in "Joseph R. Biden Jr.".
  std::optional<std::uint32_t> find(const std::string& name, const char* flag) const {
    const auto wordsOf = [](const std::string& text) {
      std::set<std::string> words;
      for (const std::string& word : files::listed(text, ' ')) words.insert(files::nameKey(word));
      return words;
    };
    const std::set<std::string> wanted = wordsOf(name);
    std::vector<std::uint32_t> partial;
    for (std::uint32_t id = 0; id < names.size(); ++id) {
      const std::set<std::string> words = wordsOf(names[id]);
      if (words == wanted) return id;
      if (std::ranges::includes(words, wanted)) partial.push_back(id);
    }
    if (partial.size() > 1) {
      files::Cell{name, 0, flag}.refuse(fmt::format(
          "could be {} or {}", inQuotes(names[partial[0]]), inQuotes(names[partial[1]])));
    }
    return partial.empty() ? std::nullopt : std::optional(partial[0]);
  }
};

// Gathers the rows of a file with a row per candidate into questions.
class Pairing {
 public:
  using Rows = std::span<const std::uint32_t>;

  Pairing(files::Table& table, const PollColumns& names, const std::vector<std::size_t>& answers,
          std::size_t share)
      : table_(table), names_(names), share_(share) {
    std::string problem;
    for (const std::size_t column : answers) {
      Candidates all(table, column);
      const auto own = all.find(names.candidate, "--for");
      const auto other = all.find(names.opponent, "--against");
      if (own && own == other) files::refuseFile("--for and --against name the same candidate");
      if (own && other) {
        answer_ = column;
        own_ = *own;
        other_ = *other;
        candidates_ = std::move(all.ofRow);
        return;
      }
      if (!problem.empty()) continue;
      problem =
          fmt::format("{}: no row has {} in the column {}, which has the likes of {}",
                      own ? "--against" : "--for", inQuotes(own ? names.opponent : names.candidate),
                      inQuotes(table.header()[column]), inQuotes(all.names.at(0)));
    }
    files::refuseFile(problem);
  }

  std::vector<MatchUp> pair(const std::vector<std::size_t>& labels,
                            std::vector<std::size_t> columns) {
    const NamedColumn ids{"--question-id", names_.questionId, {"question id"}};
    const std::optional<std::size_t> id = ids.findIn(table_);
    if (id) {
      columns.push_back(*id);
      if (const auto round = table_.find({"ranked choice round"})) columns.push_back(*round);
    } else {
      for (std::size_t column = 0; column < table_.header().size(); ++column) {
        if (std::ranges::count(labels, column) == 0 && !isAboutCandidate(column))
          columns.push_back(column);
      }
    }
    const std::vector<std::uint32_t> firsts = files::firstRowsAlike(table_, columns, labels);
    std::vector<std::uint32_t> order(firsts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return firsts[row]; });
    for (std::size_t from = 0, to = 0; from < order.size(); from = to) {
      while (to < order.size() && firsts[order[to]] == order[from]) ++to;
      const Rows rows = Rows(order).subspan(from, to - from);
      if (rows.size() > kQuestionRowsMax) {
        cellOf(rows[0]).refuse(
            fmt::format("is in a poll of more than the limit of {} rows", kQuestionRowsMax));
      }
      const bool hasId = id && !table_.raw(rows[0], *id).empty();
      if (hasId || !hasBoth(rows) || isOneQuestion(rows)) {
        addQuestion(rows);
      } else {
        addQuestionsInTurn(rows);
      }
    }
    return std::move(matchUps_);
  }

 private:
  files::Cell cellOf(std::uint32_t row) const { return table_.cell(row, answer_); }

  double shareOf(std::uint32_t row) const {
    const files::Cell cell = table_.cell(row, share_);
    return cell.missing() ? 0 : cell.number();
  }

  // By its name, or because the two candidates' rows never agree on it, as with a row number.
  bool isAboutCandidate(std::size_t column) const {
    const std::string key = files::nameKey(table_.header()[column]);
    for (const char* word : {"candidate", "politician", "party", "pct", "percent", "share"}) {
      if (key.find(word) != std::string::npos) return true;
    }
    if (column == share_ || files::isRowLabel(table_, column)) return true;
    std::array<std::unordered_set<std::string_view>, 2> seen;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const bool isOwn = candidates_[row] == own_;
      if (!isOwn && candidates_[row] != other_) continue;
      if (seen[isOwn ? 1 : 0].contains(table_.raw(row, column))) return false;
      seen[isOwn ? 0 : 1].insert(table_.raw(row, column));
    }
    return true;
  }

  std::optional<std::uint32_t> rowOf(std::uint32_t candidate, Rows rows) const {
    const auto found =
        std::ranges::find(rows, candidate, [this](std::uint32_t row) { return candidates_[row]; });
    return found == rows.end() ? std::nullopt : std::optional(*found);
  }

  bool hasBoth(Rows rows) const { return rowOf(own_, rows) && rowOf(other_, rows); }

  // What one question's shares can add up to, with rounding. 47 and 0.47 mean the same.
  double wholeOf(Rows rows) const {
    const auto isPoints = [this](std::uint32_t row) { return shareOf(row) > 1; };
    return std::ranges::any_of(rows, isPoints) ? 104 : 1.04;
  }

  bool isOneQuestion(Rows rows) const {
    double sum = 0;
    for (const std::uint32_t row : rows) {
      const std::uint32_t first = *rowOf(candidates_[row], rows);
      if (first == row) sum += shareOf(row);
      if (first != row && shareOf(first) != shareOf(row)) return false;
    }
    return sum <= wholeOf(rows);
  }

  // A question ends before a candidate comes again or the shares pass the whole, or before a third
  // strong candidate whom a repeated one follows. That is certain only where the rows stand
  // together, and none is left by itself.
  void addQuestionsInTurn(Rows rows) {
    const double whole = wholeOf(rows);
    while (!rows.empty()) {
      std::size_t count = 1;
      for (double sum = shareOf(rows[0]); count < rows.size(); ++count) {
        sum += shareOf(rows[count]);
        const auto isRepeat = [&](std::size_t at) {
          return at < rows.size() && rowOf(candidates_[rows[at]], rows.first(count)).has_value();
        };
        const bool isStrong = count >= 2 && shareOf(rows[count]) > whole / 6;
        if (sum > whole || isRepeat(count) || (isStrong && isRepeat(count + 1))) break;
      }
      if (count == 1 || rows[count - 1] - rows[0] != count - 1) {
        cellOf(rows[0]).refuse(
            "cannot be paired for certain with the other rows of its poll; check their shares, or "
            "name the column that tells questions apart with --question-id");
      }
      addQuestion(rows.first(count));
      rows = rows.subspan(count);
    }
  }

  void addQuestion(Rows rows) {
    if (!hasBoth(rows)) {
      for (const std::uint32_t row : rows) {
        table_.notes().add(table_.line(row), rows.size() == 1
                                                 ? "left out, since no row pairs with it"
                                                 : "left out as another match-up");
      }
      return;
    }
    MatchUp matchUp{*rowOf(own_, rows), *rowOf(other_, rows), 0};
    for (const std::uint32_t row : rows) {
      const std::uint32_t first = *rowOf(candidates_[row], rows);
      if (first == row) ++matchUp.candidates;
      if (first == row || (first != matchUp.ownRow && first != matchUp.otherRow)) continue;
      if (shareOf(first) != shareOf(row)) {
        cellOf(row).refuse(
            fmt::format("has another share on line {}, in the same question", table_.line(first)));
      }
      for (const std::uint32_t twin : {first, row}) {
        table_.notes().add(table_.line(twin), "a repeated row counts once");
      }
    }
    matchUps_.push_back(matchUp);
  }

  files::Table& table_;
  const PollColumns& names_;
  std::size_t share_;
  std::size_t answer_ = 0;
  std::uint32_t own_ = 0;
  std::uint32_t other_ = 0;
  std::vector<std::uint32_t> candidates_;
  std::vector<MatchUp> matchUps_;
};

}  // namespace

void ShareLayout::announce(const PollColumns& names, files::TableOptions& options) {
  options.columns.insert(options.columns.end(), {names.candidate, names.opponent, names.answer});
  options.columns.insert(options.columns.end(), kAnswerNames.begin(), kAnswerNames.end());
  shareColumn(names).announce(options);
}

ShareLayout::ShareLayout(const files::Table& table, const PollColumns& names) : names_(names) {
  if (!names.answer.empty()) {
    answers_.push_back(NamedColumn{"--candidate", names.answer}.requireIn(table));
  } else if (!table.find({names.candidate})) {
    for (const char* name : kAnswerNames) {
      if (const auto column = table.find({name})) answers_.push_back(*column);
    }
  }
  if (hasRowPerCandidate()) {
    own_ = other_ = shareColumn(names).requireIn(table);
    return;
  }
  own_ = NamedColumn{"--for", names.candidate}.requireIn(table);
  other_ = NamedColumn{"--against", names.opponent}.requireIn(table);
  if (own_ == other_) files::refuseFile("--for and --against name the same column");
}

std::vector<MatchUp> ShareLayout::matchUps(files::Table& table,
                                           const std::vector<std::size_t>& labels,
                                           std::optional<std::size_t> pollId) const {
  std::vector<MatchUp> all;
  if (hasRowPerCandidate() && table.rows() > 0) {
    all = Pairing(table, names_, answers_, own_)
              .pair(labels, pollId ? std::vector{*pollId} : std::vector<std::size_t>());
  } else {
    for (std::uint32_t row = 0; row < table.rows(); ++row) all.push_back({row, row});
  }
  std::erase_if(all, [&](const MatchUp& one) {
    for (const files::Cell& cell :
         {table.cell(one.ownRow, own_), table.cell(one.otherRow, other_)}) {
      if (!cell.missing()) continue;
      table.notes().add(cell.line, "left out, since a candidate's share is missing");
      return true;
    }
    return false;
  });
  return all;
}

}  // namespace lavex::polls
