#include "api/files/table.h"

#include <doctest/doctest.h>

#include <map>
#include <random>

#include "api/files/repeats.h"
#include "tests/files/complaint.h"

namespace lavex::files {
namespace {

const TableOptions kNameAndShare{.columns = {"name", "share"}};

std::string namesAndShares(std::string_view bytes, const TableOptions& options = kNameAndShare) {
  const Table table(bytes, options);
  const std::size_t name = table.column("name");
  const std::size_t share = table.column("share");
  std::string result;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    result += table.cell(row, name).text();
    result += "=" + std::to_string(table.cell(row, share).probability()) + ";";
  }
  return result;
}

TEST_CASE("each row is traced to the first that is like it") {
  for (const unsigned rows : {0, 1, 2, 50, 5000}) {
    std::mt19937 random(rows);
    std::string text = "name,share\n";
    std::map<std::string, std::uint32_t> firsts;
    std::vector<std::uint32_t> expected;
    for (std::uint32_t row = 0; row < rows; ++row) {
      const std::string line = std::to_string(random() % rows) + (random() % 2 ? ",0\n" : ",1\n");
      expected.push_back(firsts.try_emplace(line, row).first->second);
      text += line;
    }
    CHECK(firstRowsAlike(Table(text, kNameAndShare), {0, 1}) == expected);
  }
}

TEST_CASE("a table reads the same however it was saved") {
  using namespace std::string_view_literals;
  for (
      const std::string_view bytes : {
          "name,share\nZoë,0.625\nB,0.5\n"sv,
          "name,share\r\nZoë,0.625\r\nB,0.5"sv,
          "name,share\rZoë,0.625\rB,.5\r"sv,
          "\ufeffNAME , Share \n Zoe\u0308\u00a0, 62.5 %\n\n \nB,5e-1,\n,\n"sv,
          "share;name\n0,625;Zoë\n0,5;B\n"sv,
          "sep=;\nname;share (%)\nZoë;62,5\nB;50\n"sv,
          "name\tnote\tshare\nZoë\t\t0.625\nB\ta, b; c\t0.5\n"sv,
          "Report, with a name\n\nExported,today\n\"name\",\"share\"\n\"Zoë\",\"0,625\"\nB,０.５\n"sv,
          "```csv\nname|share\nZoë|0.625\nB|0.5\n```\n"sv,
          "name,note,share\nZoë,the \"best\" one,0.625\nB,,0.5\n"sv,
          "\xff\xfen\0a\0m\0e\0,\0s\0h\0a\0r\0e\0\n\0Z\0o\0\xeb\0,\0.\0\x36\0\x32\0\x35\0\n\0B\0,\0.\0\x35\0"sv,
      }) {
    CAPTURE(bytes);
    CHECK(namesAndShares(bytes) == "Zoë=0.625000;B=0.500000;");
  }
  CHECK(namesAndShares("name,share\nZo\xeb,0.5", {.encoding = "windows-1252"}) == "Zoë=0.500000;");
}

TEST_CASE("what cannot be read for certain is refused with its line") {
  const auto complaint = [](std::string_view bytes) {
    return complaintOf([&] { namesAndShares(bytes); });
  };
  CHECK(complaint(" \n") == "the file is empty");
  CHECK(complaint("name,share\r\n\"two\r\nlines\",0.5\r\n\r\nB,x") ==
        "line 5: share \"x\" is not a number");
  CHECK(complaint("name,share\nA") == "line 2: share is missing");
  CHECK(complaint("name,part\nA,1") ==
        "there is no column \"share\"; line 1 has \"name\", \"part\"");
  CHECK(complaint("name,share,Share \nA,1,1") == "2 columns are named \"share\"");
  CHECK(complaint("name,share\nA,0,5").starts_with("line 2 has 3 cells, but the header names 2"));
  CHECK(complaint("name,share\nZo\xeb,0.5").starts_with("line 2: name \"Zo\ufffd\" is not UTF-8"));
  CHECK(
      complaint("name,share\n\"A\" b,0.1\n\"C, d\",0.2\n").starts_with("line 2: a quote runs on"));
  CHECK(complaint("PK\3\4...").starts_with("the workbook is damaged"));
  CHECK(complaint("name,share" + std::string(kColumnsMax, ',') + "x").ends_with("limit is 20000"));
}

TEST_CASE("a file's clear cells decide its unclear ones") {
  const auto first = [](std::string_view bytes, auto read) {
    return read(Table(bytes, {}).cell(0, 0));
  };
  const auto number = [](const Cell& cell) { return cell.number(); };
  const auto date = [](const Cell& cell) { return cell.date(); };
  CHECK(first("a;b\n1.234;0,5", number) == 1234);
  CHECK(first("a;b\n1,234;0,5", number) == 1.234);
  CHECK(first("a;b\n1,234;0.5", number) == 1234);
  CHECK(first("a;b\n1.234;5", number) == 1.234);
  CHECK_THROWS_AS(first("a;b\n1,234;5", number), Refusal);
  const auto count = [](const Cell& cell) { return cell.count(); };
  CHECK(first("a;b\n1.234;5", count) == 1234);
  CHECK(first("a;b\n1,000;5", count) == 1000);
  CHECK(first("a;b\n1.234;0.5", count) == 1.234);
  CHECK_THROWS_AS(first("a;b\n30.000;5", count), Refusal);
  CHECK(first("a\n01/02/1970\n13/02/1970", date) == 31 * 86'400'000LL);
  CHECK(first("a\n01/02/1970\n02/13/1970", date) == 86'400'000);
  CHECK_THROWS_AS(first("a\n01/02/1970\n13/02/1970\n02/13/1970", date), Refusal);
  CHECK(Table("a\n01/02/1970", {.dates = "mdy"}).cell(0, 0).date() == 86'400'000);
}

TEST_CASE("names that differ only in punctuation are told apart") {
  const Table table("Max>2.5,Max<2.5\n1,2", {});
  CHECK(table.column("Max<2.5") == 1);
  CHECK_THROWS_AS(table.column("max 2.5"), Refusal);
}

TEST_CASE("rows that are filtered out leave the others their lines") {
  const Table table("name,share\nA,0.1\nB,0.5\nC,0.7\nD,\n", {.where = {"share>=0.5", "name!=c"}});
  REQUIRE(table.rows() == 1);
  CHECK(table.line(0) == 3);
  CHECK(table.raw(0, 0) == "B");
  CHECK(complaintOf([] { Table("year\n2O20\n", {.where = {"year>2000"}}); }) ==
        "line 2: year \"2O20\" is not a number");
}

TEST_CASE("lines with the same remark share a note") {
  Notes notes;
  for (std::size_t line = 30; line > 0; --line) notes.add(line, "many");
  for (const std::size_t line : {6, 5, 6}) notes.add(line, "two");
  notes.add("all");
  CHECK(notes.sentences("f") ==
        std::vector<std::string>{"f, lines 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 20 more: many",
                                 "f, lines 5 and 6: two", "f: all"});
}

TEST_CASE("a table long enough to be read in pieces keeps its cells and lines") {
  constexpr std::size_t kRows = 200'000;
  std::string bytes = "name,share\r\n";
  for (std::size_t row = 0; row < kRows; ++row) bytes += std::to_string(row) + ",1\r\n,\r\n\r\n";
  const Table table(bytes, kNameAndShare);
  REQUIRE(table.rows() == kRows);
  std::size_t wrong = 0;
  for (std::size_t row = 0; row < kRows; ++row) {
    wrong += table.raw(row, 0) != std::to_string(row) || table.line(row) != 2 + 3 * row ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(table.emptyLines().back() == 3 * kRows);
}

TEST_CASE("any cells come back as they were quoted") {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const char separator = ",;\t"[round % 3];
    std::string bytes = std::string("name") + separator + "share\n";
    std::vector<std::string> cells;
    for (int at = 0; at < 20; ++at) {
      std::string& cell = cells.emplace_back("<");
      while (random() % 6 != 0) cell += "a,;\t|\"\n "[random() % 8];
      cell += '>';
      bytes += '"';
      for (const char letter : cell) bytes.append(letter == '"' ? 2 : 1, letter);
      bytes.append("\"").push_back(at % 2 == 0 ? separator : '\n');
    }
    const Table table(bytes, kNameAndShare);
    REQUIRE(table.rows() == 10);
    for (std::size_t at = 0; at < cells.size(); ++at) CHECK(table.raw(at / 2, at % 2) == cells[at]);
  }
}

}  // namespace
}  // namespace lavex::files
