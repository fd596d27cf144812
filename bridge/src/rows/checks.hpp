// The limits of docs/formats.md, for what comes from a caller or a file and not from the row rules.
#pragma once

#include <stdexcept>

#include "rows/observation.hpp"
#include "rows/packing.hpp"

namespace comsat::detail {

inline void require(bool holds, const char* otherwise) {
    if (!holds) throw std::invalid_argument(otherwise);
}

constexpr bool within(int value, int least, int most) { return value >= least && value <= most; }

inline void checkMapSize(const GameMap& map) {
    require(within(map.width, 4, 256) && within(map.height, 4, 256), "a map has 4 to 256 tiles a side");
}

inline int walkableBytes(const GameMap& map) { return map.height * 4 * packedWidth(map.width * 4); }
inline int buildableBytes(const GameMap& map) { return map.height * packedWidth(map.width); }
inline int visionLineBytes(const GameMap& map) { return packedWidth((map.width + kCellTiles - 1) / kCellTiles); }
inline int visionBytes(const GameMap& map) { return map.height / kCellTiles * visionLineBytes(map); }

inline void checkSetup(const Setup& setup) {
    const GameMap& map = setup.map;
    const auto has = [](const Bytes& grid, int bytes) { return static_cast<int>(grid.size()) == bytes; };
    const auto is_place = [](const Point& at) { return within(at[0], 0, 8192) && within(at[1], 0, 8192); };
    checkMapSize(map);
    require(within(setup.player, 0, 1), "the player must be 0 or 1");
    require(has(map.walkable, walkableBytes(map)) && has(map.buildable, buildableBytes(map)) &&
                has(map.ground_height, map.width * map.height),
            "a grid of the terrain does not fit the map");
    require(map.start_locations.size() <= 12 && map.neutrals.size() <= 4096, "a map has too many starts or neutrals");
    for (const Point& start : map.start_locations) require(is_place(start), "a start location is off the map");
    for (const PlayerInfo& player : setup.players)
        require(is_place(player.start.value_or(Point{})), "a start is off the map");
    for (const NeutralRow& row : map.neutrals) require(fitsRecord(row), "a neutral has a value out of range");
}

/// Each table must be in order of time, of players 0 and 1, and within the frames (`after`, `until`].
inline void checkRows(const Rows& rows, int after, int until, int vision_bytes) {
    require(after < until && until <= kMaxFrames, "a frame must come after the last, and not after 1,000,000");
    const auto check = [&](const auto& table, auto fits) {
        int earliest = after + 1;
        for (const auto& row : table) {
            require(within(row.frame, earliest, until), "rows are out of order, or outside their frames");
            require(within(row.player, 0, 1) && fits(row), "a row has a value out of range");
            earliest = row.frame;
        }
    };
    check(rows.units, fitsRecord<UnitRow>);
    check(rows.sightings, fitsRecord<UnitRow>);
    check(rows.economy, fitsRecord<EconomyRow>);
    check(rows.research, fitsRecord<ResearchRow>);
    check(rows.vision, [&](const VisionRow& row) { return static_cast<int>(row.cells.size()) == vision_bytes; });
}

}  // namespace comsat::detail
