#include "api/http/fetcher.h"

#include <curl/curl.h>

namespace lavex::http {
namespace {

struct Download {
  std::string body;
  std::size_t bytesMax = 0;
};

std::size_t appendToDownload(char* bytes, std::size_t /*one*/, std::size_t count, void* target) {
  Download& download = *static_cast<Download*>(target);
  return download.body.append(bytes, count).size() <= download.bytesMax ? count : 0;
}

int isFetchStopped(void* stopped, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return *static_cast<const std::atomic<bool>*>(stopped) ? 1 : 0;
}

Fetched::Failure failureOf(CURLcode result) {
  using enum Fetched::Failure;
  if (result == CURLE_OK) return none;
  if (result == CURLE_WRITE_ERROR) return tooLarge;
  const bool isLost = result == CURLE_GOT_NOTHING || result == CURLE_RECV_ERROR ||
                      result == CURLE_SEND_ERROR || result == CURLE_PARTIAL_FILE;
  return isLost ? connectionLost : other;
}

}  // namespace

Fetcher::Fetcher(const FetchOptions& options) : bodyBytesMax_(options.bodyBytesMax) {
  [[maybe_unused]] static const CURLcode initialized = curl_global_init(CURL_GLOBAL_DEFAULT);
  CURL* curl = curl_easy_init();
  curl_.reset(curl, curl_easy_cleanup);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "Lavex/" LAVEX_VERSION);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, static_cast<long>(options.timeout.count()));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, appendToDownload);
  if (!options.usesProxy) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  if (options.keepsCookies) curl_easy_setopt(curl, CURLOPT_COOKIEFILE, "");
  if (options.stopped == nullptr) return;
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, isFetchStopped);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, options.stopped);
}

Fetched Fetcher::send(const char* method, const std::string& url,
                      const std::vector<std::string>& headers, const std::string& body) {
  curl_slist* list = nullptr;
  for (const std::string& header : headers) list = curl_slist_append(list, header.c_str());
  const std::shared_ptr<curl_slist> owner(list, curl_slist_free_all);

  CURL* curl = curl_.get();
  Download download{.bytesMax = bodyBytesMax_};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
  if (!body.empty()) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &download);
  const CURLcode result = curl_easy_perform(curl);

  long status = 0;
  curl_off_t retryAfter = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retryAfter);
  return {failureOf(result), curl_easy_strerror(result), status, std::chrono::seconds(retryAfter),
          std::move(download.body)};
}

bool isFetchable(const std::string& url) {
  const std::shared_ptr<CURLU> parsed(curl_url(), curl_url_cleanup);
  return (url.starts_with("http://") || url.starts_with("https://")) &&
         curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
}

std::string urlEscaped(std::string_view text) {
  if (text.empty()) return {};
  const std::shared_ptr<char> result(curl_easy_escape(nullptr, text.data(), text.size()),
                                     curl_free);
  return result.get();
}

}  // namespace lavex::http
