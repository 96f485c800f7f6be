#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/notes.h"
#include "api/files/records.h"
#include "api/files/spelling.h"

namespace lavex::files {

struct Sheet {
  std::string name;
  bool isHidden = false;
  // A record's line is its row's number.
  Records records;
  // That of the cells which hold text. Stored numbers and dates say nothing of it.
  Spelling spelling;
  Notes notes;
  // Why it cannot be read for certain. That matters only for the sheet that is used.
  std::string problem;
};

bool isZipArchive(std::string_view bytes);

// The worksheets of an .xlsx file. `bytesMax` limits both what is unpacked and what the cells
// would take as CSV.
std::vector<Sheet> readWorkbook(std::string_view bytes, std::size_t bytesMax);

}  // namespace lavex::files
