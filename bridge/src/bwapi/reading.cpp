#include "bwapi/reading.hpp"

#include <algorithm>
#include <bitset>

#include "rows/packing.hpp"
#include "rows/plain_name.hpp"

namespace comsat::detail {
namespace {

/// BWAPI gives the top left tile of a depot of 4 by 3.
Point depotCentre(BWAPI::TilePosition tile) { return {tile.x * 32 + 64, tile.y * 32 + 48}; }

std::vector<NeutralRow> readNeutrals(BWAPI::Game& game) {
    std::vector<BWAPI::Unit> units(game.getStaticNeutralUnits().begin(), game.getStaticNeutralUnits().end());
    std::sort(units.begin(), units.end(), [](BWAPI::Unit a, BWAPI::Unit b) { return a->getID() < b->getID(); });
    std::vector<NeutralRow> rows;
    for (BWAPI::Unit unit : units) {
        const BWAPI::UnitType type = unit->getInitialType();
        const int id = type.getID();
        // Resources count as buildings. Critters and power-ups block nothing for long.
        if (!type.isBuilding() && !types::isBlockingEgg(id)) continue;
        const BWAPI::Position place = unit->getInitialPosition();
        rows.push_back({id, place.x, place.y, unit->getInitialResources()});
    }
    return rows;
}

bool isFiring(BWAPI::Unit unit, int type) {
    const auto attacks = [&] { return unit->getOrder() == BWAPI::Orders::AttackUnit; };
    if (type == types::kCarrier) return attacks();
    // Mining cools a worker's weapon down too.
    return (unit->getGroundWeaponCooldown() > 0 || unit->getAirWeaponCooldown() > 0) &&
           (!types::isWorker(type) || attacks());
}

bool isBusy(BWAPI::Unit building) {
    const BWAPI::Order order = building->getOrder();
    return building->isTraining() || building->isConstructing() || order == BWAPI::Orders::ResearchTech ||
           order == BWAPI::Orders::Upgrade || (order == BWAPI::Orders::PlaceAddon && !building->isLifted());
}

}  // namespace

GameMap readMap(BWAPI::Game& game) {
    GameMap map;
    map.name = plainName(game.mapName());
    map.width = game.mapWidth();
    map.height = game.mapHeight();
    for (const BWAPI::TilePosition tile : game.getStartLocations()) map.start_locations.push_back(depotCentre(tile));
    map.walkable = packBits(map.width * 4, map.height * 4, [&](int x, int y) { return game.isWalkable(x, y); });
    map.buildable = packBits(map.width, map.height, [&](int x, int y) { return game.isBuildable(x, y); });
    for (int y = 0; y < map.height; ++y) {
        for (int x = 0; x < map.width; ++x)
            map.ground_height.push_back(static_cast<std::uint8_t>(game.getGroundHeight(x, y)));
    }
    map.neutrals = readNeutrals(game);
    return map;
}

Bytes readVision(BWAPI::Game& game) {
    return packVision(game.mapWidth(), game.mapHeight(), [&](int x, int y) { return game.isVisible(x, y); });
}

PlayerInfo readPlayer(BWAPI::Player player) {
    PlayerInfo info{plainName(player->getName()), player->getRace().getName(), {}};
    if (info.race != "Protoss" && info.race != "Terran" && info.race != "Zerg") info.race = "Unknown";
    if (const BWAPI::TilePosition start = player->getStartLocation(); start.isValid()) info.start = depotCentre(start);
    return info;
}

UnitState readUnit(BWAPI::Unit unit, int owner) {
    const int type = unit->getType().getID();
    const BWAPI::Position place = unit->getPosition();
    UnitRow row{0, 0, owner, type, place.x, place.y, unit->getHitPoints(), unit->getShields()};
    const bool completed = unit->isCompleted();
    if (completed) row.flags |= kCompleted;
    if (unit->isDetected()) row.flags |= kDetected;
    if (unit->isHallucination()) row.flags |= kHallucination;
    if (completed && unit->isTraining()) row.queue = static_cast<int>(unit->getTrainingQueue().size());
    if (types::isBuilding(type)) {
        if (completed && isBusy(unit)) row.flags |= kBusy;
        if (unit->isLifted()) row.flags |= kLifted;
    } else if (unit->isLoaded() && type != types::kSpiderMine) {
        // BWAPI treats a mine like an interceptor, and may give a planted one a transport.
        row.flags |= kLoaded;
    }
    return {unit->getID(), row, isFiring(unit, type), false};
}

EconomyRow readEconomy(BWAPI::Player player) {
    EconomyRow row;
    row.minerals = player->minerals();
    row.gas = player->gas();
    row.minerals_gathered = player->gatheredMinerals();
    row.gas_gathered = player->gatheredGas();
    row.supply_used = player->supplyUsed();
    row.supply_total = player->supplyTotal();
    return row;
}

Research readResearch(BWAPI::Player player) {
    Research research;
    int id = 0;
    for (Progress& progress : research.techs) {
        const BWAPI::TechType tech(id++);
        progress = {player->hasResearched(tech) ? 1 : 0, player->isResearching(tech)};
    }
    id = 0;
    for (Progress& progress : research.upgrades) {
        const BWAPI::UpgradeType upgrade(id++);
        progress = {player->getUpgradeLevel(upgrade), player->isUpgrading(upgrade)};
    }
    return research;
}

void hideUnseenUpgrades(UpgradeLevels& levels, const std::vector<UnitState>& units, int owner) {
    std::bitset<types::kUnknown + 1> in_sight;
    for (const UnitState& unit : units) {
        if (unit.row.player == owner && (unit.row.flags & kCompleted) != 0) {
            in_sight.set(static_cast<std::size_t>(unit.row.type));
        }
    }
    const auto is_in_sight = [&](BWAPI::UnitType type) {
        return in_sight.test(static_cast<std::size_t>(type.getID()));
    };
    for (std::size_t id = 0; id < levels.size(); ++id) {
        if (levels[id] == 0) continue;
        const auto& users = BWAPI::UpgradeType(static_cast<int>(id)).whatUses();
        if (std::none_of(users.begin(), users.end(), is_in_sight)) levels[id] = 0;
    }
}

UpgradeLevels readUpgradeLevels(BWAPI::Player player) {
    UpgradeLevels levels{};
    int id = 0;
    for (int& level : levels) level = player->getUpgradeLevel(BWAPI::UpgradeType(id++));
    return levels;
}

}  // namespace comsat::detail
