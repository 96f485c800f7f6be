#include "api/files/package.h"

#include <expat.h>
#include <fmt/core.h>
#include <zip.h>

#include <exception>
#include <filesystem>
#include <new>

#include "api/files/text.h"

namespace lavex::files {
namespace {

constexpr int kXmlChunkBytes = 1 << 20;
constexpr int kXmlDepthMax = 64;

std::string_view localName(std::string_view name) { return name.substr(name.find(':') + 1); }

class XmlParser {
 public:
  explicit XmlParser(const XmlHandlers& handlers) : handlers_(handlers) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), onStart, onEnd);
    XML_SetCharacterDataHandler(parser_.get(), onText);
    XML_SetStartDoctypeDeclHandler(parser_.get(), onDoctype);
  }

  // Room for the next `kXmlChunkBytes`.
  void* buffer() {
    void* room = XML_GetBuffer(parser_.get(), kXmlChunkBytes);
    if (room == nullptr) throw std::bad_alloc();
    return room;
  }

  // A length of 0 ends the document.
  void parseBuffer(int length) {
    const XML_Status status = XML_ParseBuffer(parser_.get(), length, length == 0 ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) {
      refuseDamagedWorkbook(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    }
  }

 private:
  // An exception must not pass through expat, which is C.
  template <class Work>
  static void guarded(void* parser, const Work& work) {
    XmlParser& self = *static_cast<XmlParser*>(parser);
    if (self.failure_) return;
    try {
      work(self);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static void onStart(void* parser, const char* name, const char** attributes) {
    guarded(parser, [&](XmlParser& self) {
      if (++self.depth_ > kXmlDepthMax) refuseDamagedWorkbook("its XML is nested too deeply");
      self.text_.clear();
      self.handlers_.onStart({localName(name), attributes});
    });
  }
  static void onEnd(void* parser, const char* name) {
    guarded(parser, [&](XmlParser& self) {
      --self.depth_;
      if (self.handlers_.onEnd) self.handlers_.onEnd(localName(name), self.text_);
      self.text_.clear();
    });
  }
  static void onText(void* parser, const char* text, int length) {
    guarded(parser, [&](XmlParser& self) { self.text_.append(text, length); });
  }
  // The format forbids them, and their entities could expand past any limit.
  static void onDoctype(void* parser, const char*, const char*, const char*, int) {
    guarded(parser, [](XmlParser&) { refuseDamagedWorkbook("its XML has a DOCTYPE"); });
  }

  const XmlHandlers& handlers_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::string text_;
  int depth_ = 0;
  std::exception_ptr failure_;
};

zip* openArchive(std::string_view bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  if (zip* archive = zip_open_from_source(source, ZIP_RDONLY, nullptr)) return archive;
  zip_source_free(source);
  refuseDamagedWorkbook("it is not a whole zip archive");
}

}  // namespace

void refuseDamagedWorkbook(std::string_view cause) {
  refuseFile(fmt::format("the workbook is damaged ({}); save it again", cause));
}

void refuseLargeWorkbook(std::size_t bytesMax) {
  refuseFile(fmt::format("the workbook unpacks to more than the limit of {} MiB", bytesMax >> 20));
}

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (localName(pair[0]) == attribute) return pair[1];
  }
  return {};
}

bool XmlTag::isSet(std::string_view attribute) const {
  const std::string_view value = (*this)[attribute];
  return value == "1" || value == "true";
}

Package::Package(std::string_view bytes, std::size_t bytesMax)
    : archive_(openArchive(bytes), zip_discard), bytesMax_(bytesMax) {}

void Package::parse(const std::string& part, const XmlHandlers& handlers) {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
  if (!file) refuseDamagedWorkbook(fmt::format("its part {} cannot be opened", inQuotes(part)));
  XmlParser parser(handlers);
  for (zip_int64_t length = 1; length > 0;) {
    length = zip_fread(file.get(), parser.buffer(), kXmlChunkBytes);
    if (length < 0) refuseDamagedWorkbook(zip_file_strerror(file.get()));
    unpacked_ += length;
    if (unpacked_ > bytesMax_) refuseLargeWorkbook(bytesMax_);
    parser.parseBuffer(static_cast<int>(length));
  }
}

std::vector<Package::Relationship> Package::relationshipsOf(const std::string& part) {
  constexpr std::size_t kRelationshipsMax = 2000;
  constexpr std::size_t kPartNameBytesMax = 1000;
  const std::filesystem::path path(part);
  const std::string list = (path.parent_path() / "_rels" / path.filename()).string() + ".rels";
  std::vector<Relationship> found;
  if (zip_name_locate(archive_.get(), list.c_str(), ZIP_FL_NOCASE) < 0) return found;
  parse(list, {[&](const XmlTag& tag) {
          if (tag.name != "Relationship" || tag["Target"].size() > kPartNameBytesMax) return;
          if (found.size() == kRelationshipsMax) refuseDamagedWorkbook("it has too many parts");
          const std::string_view type = tag["Type"];
          found.push_back(
              {std::string(tag["Id"]), std::string(type.substr(type.rfind('/') + 1)),
               (path.parent_path() / tag["Target"]).lexically_normal().relative_path().string()});
        }});
  return found;
}

}  // namespace lavex::files
