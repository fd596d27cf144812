// Reads BWAPI into plain values, for the bridge and the recorder.
#pragma once

#include <BWAPI.h>

#include "rows/observation.hpp"

namespace comsat::detail {

GameMap readMap(BWAPI::Game& game);
Bytes readVision(BWAPI::Game& game);
PlayerInfo readPlayer(BWAPI::Player player);
/// The unit as far as BWAPI shows it, as one of `owner`.
UnitState readUnit(BWAPI::Unit unit, int owner);
EconomyRow readEconomy(BWAPI::Player player);
Research readResearch(BWAPI::Player player);
UpgradeLevels readUpgradeLevels(BWAPI::Player player);
/// Leaves only the levels that BWAPI shows without complete map information: those of `owner`'s finished `units`.
void hideUnseenUpgrades(UpgradeLevels& levels, const std::vector<UnitState>& units, int owner);

/// Whether the player's units have turned neutral, or are about to.
inline bool isOut(BWAPI::Player player) { return player->leftGame() || player->isDefeated(); }

}  // namespace comsat::detail
