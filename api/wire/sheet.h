#pragma once

#include <string>
#include <string_view>

#include "engine/exchange/records.h"

namespace lavex::api {

// Appends CSV that is safe to open in a spreadsheet.
class SheetWriter {
 public:
  explicit SheetWriter(std::string& text) : text_(text) {}

  // Text that a spreadsheet would run as a formula gets an apostrophe in front.
  void text(std::string_view cell);
  void number(double cell);
  void amount(Money cell) { plain(cell.text()); }
  // In ISO 8601.
  void time(Time cell);
  void blank() { plain({}); }
  void endRow();

 private:
  void plain(std::string_view cell);

  std::string& text_;
  bool inRow_ = false;
};

}  // namespace lavex::api
