// The JSON that a `start` message and a recording's header share.
#pragma once

#include "json/json.hpp"
#include "rows/observation.hpp"

namespace comsat::detail {

inline Json toJson(const Point& point) { return Json::list({point[0], point[1]}); }

inline Json toJson(const GameMap& map) {
    Json starts = Json::list();
    for (const Point& start : map.start_locations) starts.add(toJson(start));
    return Json::object(
        {{"name", map.name}, {"width", map.width}, {"height", map.height}, {"start_locations", starts}});
}

inline Json toJson(const PlayerInfo& player) {
    return Json::object({{"name", player.name},
                         {"race", player.race},
                         {"random", player.race == "Unknown"},
                         {"start", player.start ? toJson(*player.start) : Json()}});
}

inline Bytes toUtf8(const Json& json) {
    const std::string text = json.dump();
    return {text.begin(), text.end()};
}

}  // namespace comsat::detail
