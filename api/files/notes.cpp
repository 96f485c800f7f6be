#include "api/files/notes.h"

#include <fmt/core.h>

#include <algorithm>

namespace lavex::files {
namespace {

std::string linesText(const Notes::Note& note) {
  if (note.lines.empty()) return "";
  const std::size_t unlisted = note.count - note.lines.size();
  std::string text = fmt::format("line{} {}", note.count > 1 ? "s" : "", note.lines[0]);
  for (std::size_t at = 1; at < note.lines.size(); ++at) {
    const bool isLast = unlisted == 0 && at + 1 == note.lines.size();
    text += fmt::format("{}{}", isLast ? " and " : ", ", note.lines[at]);
  }
  return unlisted == 0 ? text : fmt::format("{} and {} more", text, unlisted);
}

}  // namespace

Notes::Note& Notes::noteFor(std::string_view remark) {
  if (const auto known = places_.find(remark); known != places_.end()) return notes_[known->second];
  places_.emplace(remark, notes_.size());
  return notes_.emplace_back(Note{std::string(remark)});
}

void Notes::add(std::size_t line, std::string_view remark) {
  Note& note = noteFor(remark);
  const auto place = std::ranges::lower_bound(note.lines, line);
  if (place != note.lines.end() && *place == line) return;
  ++note.count;
  note.lines.insert(place, line);
  if (note.lines.size() > kLinesListedMax) note.lines.pop_back();
}

std::vector<std::string> Notes::sentences(std::string_view file) const {
  std::vector<std::string> sentences;
  for (const Note& note : notes_) {
    const std::string lines = linesText(note);
    const std::string place =
        fmt::format("{}{}{}", file, file.empty() || lines.empty() ? "" : ", ", lines);
    sentences.push_back(place.empty() ? note.remark : fmt::format("{}: {}", place, note.remark));
  }
  return sentences;
}

}  // namespace lavex::files
