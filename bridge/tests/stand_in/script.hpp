// A game for the stand-in to play. tests/bots/script.py writes these files, and says what they hold.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace stand_in {

enum Access : int { Hidden, Listed, Dead };

struct UnitData {
    int access = Hidden, owner = 0, type = 0, x = 0, y = 0, hp = 0, shields = 0, queue = 0, resources = 0;
    int completed = 0, detected = 1, firing = 0, busy = 0, lifted = 0, loaded = 0, hallucination = 0;
    int commanded = -1000, seen_by = 0, cloaked = 0, burrowed = 0, moving = 0, initial = 0, in_fog = 0;
};

struct PlayerData {
    int race = 0, start_x = -1, start_y = -1, left = 0, defeated = 0, victorious = 0;
    int minerals = 0, gas = 0, minerals_gathered = 0, gas_gathered = 0, supply_used = 0, supply_total = 0;
};

struct ResearchData {
    int level = 0, underway = 0;
};

struct TypeData {
    int sight = 0, detector = 0, flyer = 0, upgrade = -1;
};

struct GameData {
    int width = 0, height = 0, self = -1, latency = 0, frames = 0, won = 0, crashed = 0, sees_all = 0;
};

struct Step {
    int frame = 0;
    std::string subject;
    int index = 0;
    std::string field;
    int number = 0;
    std::string bytes;

    void assignTo(UnitData& unit) const;
    void assignTo(PlayerData& player) const;
    void assignTo(ResearchData& research) const;
    void assignTo(TypeData& type) const;
    void assignTo(GameData& game) const;
};

using Script = std::vector<Step>;

Script readScript(const std::string& path);

}  // namespace stand_in
