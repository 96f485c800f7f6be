// Any bytes are either read as a market file, or refused.
#include <cstdint>
#include <string_view>

#include "api/files/market_file.h"
#include "api/files/outcome_file.h"
#include "engine/core/refusal.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lavex;
  static const std::vector<Question> kQuestions{
      {.id = Id{1}, .terms = {.title = "a"}},
      {.id = Id{2},
       .terms = {.title = "b", .answers = {AnswerKind::numeric, 1, 9, 4, true}},
       .status = Status::final,
       .resolution = Resolution{Resolution::Kind::value, 3}},
      {.id = Id{3},
       .terms = {.title = "c", .answers = {AnswerKind::date, 0, 2e12, 4}},
       .status = Status::closed},
      {.id = Id{4},
       .terms = {.title = "d",
                 .answers = {AnswerKind::ordered, 0, 0, 3},
                 .levels = {"low", "middle", "high"}}}};
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const auto isRead = [](const auto& read) {
    try {
      read();
      return true;
    } catch (const Refusal&) {
      return false;
    }
  };
  isRead([&] { files::parseUpload(bytes); });
  isRead([&] { files::OutcomeFile(bytes, {}).planFor(kQuestions); });
  return 0;
}
