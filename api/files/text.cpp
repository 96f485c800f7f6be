#include "api/files/text.h"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "engine/core/refusal.h"

namespace lavex::files {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void refuseAccess(std::string_view verb, const std::string& path) {
  refuseFile(fmt::format("cannot {} {}: {}", verb, path, std::strerror(errno)));
}

}  // namespace

void refuseFile(const std::string& message) {
  throw Refusal(Fault::invalid, "invalidFile", message);
}

void readNamed(const std::string& name, const std::function<void()>& read) {
  try {
    read();
  } catch (const Refusal& refusal) {
    if (name.empty()) throw;
    refuseFile(fmt::format("{}: {}", name, refusal.what()));
  }
}

std::string readBytes(const std::string& path) {
  const File opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) refuseAccess("read", path);

  constexpr std::size_t kChunkBytes = std::size_t{1} << 16;
  std::error_code unsized;
  const std::size_t size = std::filesystem::file_size(path, unsized);
  std::size_t wanted = unsized ? kChunkBytes : size + 1;
  std::string bytes;
  for (; std::feof(file) == 0; wanted = kChunkBytes) {
    const std::size_t had = bytes.size();
    if (had + wanted > kFileBytesMax) {
      refuseFile(fmt::format("{} is past the limit of {} MiB", path, kFileBytesMax >> 20));
    }
    bytes.resize(had + wanted);
    bytes.resize(had + std::fread(&bytes[had], 1, wanted, file));
    if (std::ferror(file) != 0) refuseAccess("read", path);
  }
  return bytes;
}

void writeBytes(const std::string& path, std::string_view bytes) {
  const File file(std::fopen(path.c_str(), "wb"), std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0) {
    refuseAccess("write", path);
  }
}

bool isAscii(std::string_view bytes) {
  // Eight bytes at a time, since whole files pass through here.
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    seen |= word;
  }
  for (const char byte : bytes) seen |= static_cast<unsigned char>(byte);
  return (seen & 0x8080808080808080) == 0;
}

std::string decode(std::string_view bytes, const std::string& encoding) {
  if (bytes.empty()) return {};
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t markLength = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), bytes.size(), &markLength, &status);
  bytes.remove_prefix(markLength);

  std::string text(bytes.size(), '\0');
  do {
    status = U_ZERO_ERROR;
    text.resize(ucnv_convert("UTF-8", marked != nullptr ? marked : encoding.c_str(), text.data(),
                             text.size(), bytes.data(), bytes.size(), &status));
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  if (U_FAILURE(status)) refuseFile(fmt::format("cannot read the text as {}", inQuotes(encoding)));
  return composed(text);
}

std::string labelKey(std::string_view text) {
  std::string key = folded(text);
  if (key.size() > 1 && key.back() == '.') key.pop_back();
  return key;
}

std::string nameKey(std::string_view text) { return lettersAndDigits(folded(text)); }

std::string inQuotes(std::string_view text) {
  constexpr std::int32_t kLettersMax = 60;
  const icu::UnicodeString line = icu::UnicodeString::fromUTF8(oneLine(text.substr(0, 1000)));
  const std::int32_t end = line.moveIndex32(0, kLettersMax);
  std::string start;
  return fmt::format("\"{}{}\"", line.tempSubString(0, end).toUTF8String(start),
                     end < line.length() ? "…" : "");
}

}  // namespace lavex::files
