#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <memory>

#include "api/http/site.h"

namespace lavex::http {

// Answers `handshake` and runs the WebSocket that `response.upgrade` opens.
void serveWebSocket(Socket socket, std::unique_ptr<Permit> permit, const Limits& limits,
                    const boost::beast::http::request<boost::beast::http::string_body>& handshake,
                    Response response);

}  // namespace lavex::http
