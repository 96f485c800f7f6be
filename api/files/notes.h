#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lavex::files {

// What a reader left out, assumed or doubts in one file. Lines with the same remark share a note.
class Notes {
 public:
  static constexpr std::size_t kLinesListedMax = 10;

  struct Note {
    std::string remark;
    // How often it was added with a line, and the lowest of those lines.
    std::size_t count = 0;
    std::vector<std::size_t> lines;
  };

  // About the file as a whole.
  void add(std::string_view remark) { noteFor(remark); }
  void add(std::size_t line, std::string_view remark);

  const std::vector<Note>& all() const { return notes_; }
  // Like "lines 5 and 6: <remark>". Give `file` where a command reads several.
  std::vector<std::string> sentences(std::string_view file = {}) const;

 private:
  Note& noteFor(std::string_view remark);

  std::vector<Note> notes_;
  std::map<std::string, std::size_t, std::less<>> places_;
};

}  // namespace lavex::files
