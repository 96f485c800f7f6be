#include "api/pages/pages.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>

#include "api/http/errors.h"
#include "api/pages/embedded.h"

namespace lavex::api {
namespace {

constexpr std::string_view kContentSecurityPolicy =
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'";

std::string_view contentTypeOf(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kTypes{{
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".json", "application/json"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".woff2", "font/woff2"},
  }};
  for (const auto& [extension, type] : kTypes) {
    if (path.ends_with(extension)) return type;
  }
  return "application/octet-stream";
}

std::optional<std::string> load(const std::string& path, const std::string& folder) {
  if (folder.empty()) {
    for (const EmbeddedFile& file : embeddedFiles()) {
      if (file.path == path) return std::string(file.bytes);
    }
    return std::nullopt;
  }
  std::error_code error;
  if (!path.starts_with('/') || path.find("..") != std::string::npos ||
      !std::filesystem::is_regular_file(folder + path, error)) {
    return std::nullopt;
  }
  std::ifstream file(folder + path, std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {});
}

std::optional<http::Response> fileResponse(const http::Request& request, const std::string& path,
                                           const std::string& folder) {
  std::optional<std::string> bytes;
  if (request.header("Accept-Encoding").find("gzip") != std::string_view::npos) {
    bytes = load(path + ".gz", folder);
  }
  http::Response response{.contentType = contentTypeOf(path)};
  if (bytes) {
    response.headers.emplace_back("Content-Encoding", "gzip");
  } else {
    bytes = load(path, folder);
  }
  if (!bytes) return std::nullopt;
  response.body = std::move(*bytes);
  return response;
}

void addPageHeaders(http::Response& response, bool isAsset, bool isFrameable) {
  response.headers.insert(
      response.headers.end(),
      {{"Cache-Control", isAsset ? "public, max-age=31536000, immutable" : "no-cache"},
       {"Content-Security-Policy",
        std::string(kContentSecurityPolicy) + (isFrameable ? "" : "; frame-ancestors 'none'")},
       {"Referrer-Policy", "same-origin"},
       {"Vary", "Accept-Encoding"}});
}

}  // namespace

http::Response pageResponse(const http::Request& request, std::string_view path,
                            const std::string& folder) {
  // The embed signs nobody in and changes nothing, so it alone may be framed.
  const bool isEmbed = path.starts_with("/embed/markets/");
  // Their names hold a hash of their content.
  const bool isAsset = path.starts_with("/assets/");
  std::optional<http::Response> response =
      fileResponse(request, isEmbed ? "/embed.html" : std::string(path), folder);
  if (!response && !isAsset) response = fileResponse(request, "/index.html", folder);
  if (!response) return refusalResponse({Fault::notFound, "notFound", "no such file"});
  addPageHeaders(*response, isAsset, isEmbed);
  return std::move(*response);
}

http::Response appWithPreview(std::string_view preview, const std::string& folder) {
  http::Response response{.body = load("/index.html", folder).value(),
                          .contentType = contentTypeOf(".html")};
  const std::size_t start = response.body.find("<!-- preview -->");
  response.body.replace(start, response.body.find("<!-- end of preview -->") - start, preview);
  addPageHeaders(response, false, false);
  return response;
}

}  // namespace lavex::api
