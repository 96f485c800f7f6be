#pragma once

#include <string>

#include "storage/queries.h"

namespace lavex::api {

// The title and the Open Graph tags of a market's page, which chat apps show beside a link to it.
std::string linkPreview(Queries& queries, const Market& market);

}  // namespace lavex::api
