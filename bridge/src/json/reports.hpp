// Advice as the JSON of docs/reports.md and a repertoire's builds as that of docs/formats.md, and back.
#pragma once

#include "comsat.hpp"
#include "json/json.hpp"

namespace comsat::detail {

Json toJson(const Advice& advice);
Json toJson(const Response& response);
Json toJson(const Build& build);

/// A key that is absent or null leaves its field as it is by default. Throws if a value is of the wrong kind.
Advice adviceFrom(const Json& json);
Response responseFrom(const Json& json);
Build buildFrom(const Json& json);

}  // namespace comsat::detail
