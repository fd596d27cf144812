#include "replay_reader.hpp"

#include <algorithm>

#include "bwapi/reading.hpp"

namespace comsat::detail {
namespace {

constexpr int kBuildingDetection = 7 * 32;
constexpr int kUnfinishedBuildingSight = 4 * 32;
constexpr int kBlindSight = 2 * 32;

std::vector<BWAPI::Player> findSeats(BWAPI::Game& game) {
    std::vector<BWAPI::Player> seats;
    for (BWAPI::Player player : game.getPlayers()) {
        if (!player->isNeutral() && !player->isObserver() && readPlayer(player).race != "Unknown")
            seats.push_back(player);
    }
    std::sort(seats.begin(), seats.end(), [](BWAPI::Player a, BWAPI::Player b) { return a->getID() < b->getID(); });
    seats.resize((std::min)(seats.size(), kMaxSeats));
    return seats;
}

std::vector<PlayerInfo> describe(const std::vector<BWAPI::Player>& seats) {
    std::vector<PlayerInfo> players(seats.size());
    std::transform(seats.begin(), seats.end(), players.begin(), readPlayer);
    return players;
}

UpgradesByType readUpgradeUses() {
    UpgradesByType upgrades;
    for (int id = 0; id < kUpgradeIds; ++id) {
        for (const BWAPI::UnitType type : BWAPI::UpgradeType(id).whatUses()) {
            upgrades[type.getID()].push_back(static_cast<std::size_t>(id));
        }
    }
    return upgrades;
}

Watcher readWatcher(BWAPI::Unit unit) {
    const BWAPI::UnitType type = unit->getType();
    const BWAPI::Position place = unit->getPosition();
    const bool scan = type.getID() == types::kScannerSweep;
    Watcher watcher{place.x, place.y, unit->getPlayer()->sightRange(type), 0, scan || unit->isFlying()};
    if (unit->isBlind()) {
        watcher.sight = kBlindSight;
    } else if (type.isBuilding() && !unit->isCompleted()) {
        watcher.sight = kUnfinishedBuildingSight;
    } else if (scan || (type.isDetector() && unit->isCompleted() && unit->isPowered() && !unit->isStasised() &&
                        !unit->isLockedDown() && !unit->isMaelstrommed())) {
        watcher.detection = type.isBuilding() ? kBuildingDetection : watcher.sight;
    }
    return watcher;
}

Exposure readExposure(BWAPI::Unit unit, const std::vector<BWAPI::Player>& seats) {
    Exposure exposure;
    for (std::size_t seat = 0; seat < seats.size(); ++seat) exposure.in_sight_of[seat] = unit->isVisible(seats[seat]);
    const bool marked = unit->isEnsnared() || unit->isPlagued() || unit->getAcidSporeCount() > 0;
    exposure.needs_detection = (unit->isCloaked() || unit->isBurrowed()) && !marked;
    exposure.lies_buried = unit->isBurrowed() && !unit->isMoving() && unit->getGroundWeaponCooldown() == 0;
    return exposure;
}

}  // namespace

ReplayReader::ReplayReader(BWAPI::Game& game)
    : seats_(findSeats(game)), log_(readMap(game), describe(seats_), readUpgradeUses()) {}

void ReplayReader::readUnits(BWAPI::Game& game, ReplayFrame& now) const {
    for (BWAPI::Unit unit : game.getAllUnits()) {
        const int type = unit->getType().getID();
        if (type == types::kGeyser) now.deaths.push_back(unit->getID());
        const auto seat =
            static_cast<std::size_t>(std::find(seats_.begin(), seats_.end(), unit->getPlayer()) - seats_.begin());
        if (seat == seats_.size()) continue;
        if (types::hasRows(type)) {
            now.units.push_back(readUnit(unit, static_cast<int>(seat)));
            now.exposures.push_back(readExposure(unit, seats_));
        }
        if (!unit->isLoaded()) now.watchers[seat].push_back(readWatcher(unit));
    }
}

void ReplayReader::takeFrame(BWAPI::Game& game) {
    ReplayFrame now;
    now.frame = game.getFrameCount();
    if (now.frame <= log_.frame()) return;
    for (const BWAPI::Event& event : game.getEvents()) {
        if (event.getType() == BWAPI::EventType::UnitDestroy) now.deaths.push_back(event.getUnit()->getID());
    }
    for (BWAPI::Player player : seats_) {
        now.seats.push_back({player->leftGame(), player->isDefeated(), readEconomy(player), readResearch(player)});
    }
    now.watchers.resize(seats_.size());
    readUnits(game, now);
    if (reaches(kSampleFrames, log_.frame(), now.frame)) now.seen_by_anyone = readVision(game);
    log_.take(now);
}

}  // namespace comsat::detail
