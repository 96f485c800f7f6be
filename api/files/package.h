#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace lavex::files {

// An XML element's start. Names come without their namespace prefixes.
struct XmlTag {
  std::string_view name;
  // Names and values in turn, and then null.
  const char** attributes = nullptr;

  // Empty if it is absent.
  std::string_view operator[](std::string_view attribute) const;
  bool isSet(std::string_view attribute) const;
};

struct XmlHandlers {
  std::function<void(const XmlTag&)> onStart;
  // Gets the element's name, and the text since the last tag.
  std::function<void(std::string_view, std::string_view)> onEnd;
};

// A zip archive of XML parts, as Office Open XML packs a workbook.
class Package {
 public:
  struct Relationship {
    std::string id;
    // The end of its type, such as "worksheet".
    std::string kind;
    std::string part;
  };

  // `bytes` must outlive it. All that is unpacked counts towards `bytesMax`.
  Package(std::string_view bytes, std::size_t bytesMax);

  // Unpacks and parses a piece at a time, so no part is ever held whole.
  void parse(const std::string& part, const XmlHandlers& handlers);
  // Those of a part, or of the package for "".
  std::vector<Relationship> relationshipsOf(const std::string& part);

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::size_t bytesMax_;
  std::size_t unpacked_ = 0;
};

[[noreturn]] void refuseDamagedWorkbook(std::string_view cause);
[[noreturn]] void refuseLargeWorkbook(std::size_t bytesMax);

}  // namespace lavex::files
