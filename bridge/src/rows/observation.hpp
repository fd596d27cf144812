// What is read from the game, as plain values. Nothing past this point knows BWAPI.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "rows/rows.hpp"

namespace comsat::detail {

using Point = std::array<int, 2>;

struct GameMap {
    std::string name;
    int width = 0;
    int height = 0;
    std::vector<Point> start_locations;
    Bytes walkable;
    Bytes buildable;
    Bytes ground_height;
    std::vector<NeutralRow> neutrals;
};

struct PlayerInfo {
    std::string name;
    std::string race;
    std::optional<Point> start;
};

struct Setup {
    int player = 0;
    std::array<PlayerInfo, 2> players;
    GameMap map;
};

struct UnitState {
    int id = 0;              ///< BWAPI's
    UnitRow row;             ///< exact, with no `frame`, `unit`, SEEN or FIGHTING as yet
    bool firing = false;     ///< whether this frame counts towards FIGHTING
    bool commanded = false;  ///< whether latency compensation may still be showing a command's effect
};

struct Progress {
    int level = 0;
    bool underway = false;
};

struct Research {
    std::array<Progress, kTechIds> techs;
    std::array<Progress, kUpgradeIds> upgrades;
};

using UpgradeLevels = std::array<int, kUpgradeIds>;

/// All that a bot sees on one frame.
struct Snapshot {
    int frame = 0;
    int command_frames = 0;  ///< how long a unit stays `commanded`
    std::vector<UnitState> units;
    std::vector<int> deaths;  ///< ids destroyed since the last snapshot
    EconomyRow economy;
    Research research;
    UpgradeLevels enemy_upgrades{};
    Bytes vision;  ///< needed only on frames that reach a multiple of kSampleFrames
};

}  // namespace comsat::detail
