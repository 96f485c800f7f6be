#pragma once

#include <string>
#include <string_view>

#include "api/http/message.h"

namespace lavex::api {

// The file at `path` or, since the web app routes by URL, its page. Files come from the binary
// unless a `folder` is given.
http::Response pageResponse(const http::Request& request, std::string_view path,
                            const std::string& folder = {});

// The app's page with `preview` in place of its own title and description.
http::Response appWithPreview(std::string_view preview, const std::string& folder);

}  // namespace lavex::api
