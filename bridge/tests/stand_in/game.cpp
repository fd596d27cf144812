#include <BWAPI.h>

namespace BWAPI {
namespace {

constexpr int kNeutralPlayer = 11;
constexpr int kCarrier = 72;
constexpr int kResearchIds = 64;

unsigned byteAt(const std::string& grid, int line_bytes, int x, int y) {
    const int offset = y * line_bytes + x;
    return static_cast<unsigned char>(grid.at(static_cast<std::size_t>(offset)));
}

bool bitAt(const std::string& grid, int width, int x, int y) {
    return (byteAt(grid, (width + 7) / 8, x / 8, y) & (0x80U >> (x % 8))) != 0;
}

}  // namespace

Game* BroodwarPtr = nullptr;

std::string Race::getName() const {
    const std::array<const char*, 4> names{"Zerg", "Terran", "Protoss", "Unknown"};
    return names.at(static_cast<std::size_t>(getID()));
}

bool UnitType::isBuilding() const { return getID() >= 106 && getID() <= 201; }

bool UnitType::isDetector() const { return Broodwar->typeData(getID()).detector != 0; }

std::vector<UnitType> UpgradeType::whatUses() const {
    std::vector<UnitType> users;
    for (int type = 0; type < 228; ++type) {
        if (Broodwar->typeData(type).upgrade == getID()) users.emplace_back(type);
    }
    return users;
}

int PlayerInterface::sightRange(UnitType type) const { return Broodwar->typeData(type.getID()).sight; }

int UnitInterface::getGroundWeaponCooldown() const {
    const bool mining = data.type == 7 || data.type == 41 || data.type == 64;
    return mining || (data.firing != 0 && data.type != kCarrier) ? 10 : 0;
}

Order UnitInterface::getOrder() const {
    if (data.firing != 0) return Orders::AttackUnit;
    return data.busy != 0 && data.queue == 0 ? Orders::Upgrade : Orders::Nothing;
}

std::deque<UnitType> UnitInterface::getTrainingQueue() const {
    std::deque<UnitType> queue(static_cast<std::size_t>(data.queue), UnitType(0));
    return queue;
}

bool UnitInterface::isVisible(Player player) const {
    return player == nullptr ? data.in_fog == 0 : (data.seen_by & (1 << player->id)) != 0;
}

bool UnitInterface::isFlying() const { return isLifted() || Broodwar->typeData(data.type).flyer != 0; }

Game::Game(const stand_in::Script& script) : script_(&script) {
    players_[kNeutralPlayer].id = kNeutralPlayer;
    advance();
    events_.insert(events_.begin(), {EventType::MatchStart});
    for (auto& [id, player] : players_) {
        player_set_.insert(&player);
        if (!isReplay() && id != data_.self && id != kNeutralPlayer) enemies_.insert(&player);
    }
}

void Game::apply(const stand_in::Step& step) {
    if (step.subject == "unit") {
        UnitInterface& unit = units_[step.index];
        unit.id = step.index;
        step.assignTo(unit.data);
        changed_.insert(&unit);
    } else if (step.subject == "player") {
        PlayerInterface& player = players_[step.index];
        player.id = step.index;
        if (step.field == "name") {
            player.name = step.bytes;
        } else {
            step.assignTo(player.data);
        }
    } else if (step.subject == "tech" || step.subject == "upgrade") {
        PlayerInterface& player = players_.at(step.index / kResearchIds);
        PlayerInterface::Items& items = step.subject == "tech" ? player.techs : player.upgrades;
        step.assignTo(items.at(static_cast<std::size_t>(step.index % kResearchIds)));
    } else if (step.subject == "type") {
        step.assignTo(types_[step.index]);
    } else if (step.subject == "map") {
        (step.field == "vision" ? vision_ : blobs_[step.field]) = step.bytes;
    } else {
        step.assignTo(data_);
    }
}

// Events come as BWAPI's do: only for what is listed, however long ago it happened in the fog.
void Game::announce(UnitInterface& unit) {
    unit.owner = &players_.at(unit.data.owner);
    if (unit.data.initial != 0) initial_.insert(&unit);
    if (unit.data.access != stand_in::Listed) {
        const bool was_listed = listed_.erase(&unit) != 0;
        if (was_listed && unit.data.access == stand_in::Dead) events_.push_back({EventType::UnitDestroy, &unit});
        return;
    }
    listed_.insert(&unit);
    const stand_in::UnitData& before = unit.last_listed;
    const bool known = before.access == stand_in::Listed;
    if (unit.data.completed > before.completed) events_.push_back({EventType::UnitComplete, &unit});
    if (known && unit.data.type != before.type) events_.push_back({EventType::UnitMorph, &unit});
    if (known && unit.data.owner != before.owner) events_.push_back({EventType::UnitRenegade, &unit});
    unit.last_listed = unit.data;
}

void Game::advance() {
    const bool ended = !events_.empty() && events_.back().type == EventType::MatchEnd;
    events_.clear();
    if (ended || !in_game_) {
        in_game_ = false;
        return;
    }
    if (frame_ >= data_.frames) {
        events_.push_back({EventType::MatchEnd, nullptr, !isReplay() && data_.won != 0});
        return;
    }
    ++frame_;
    for (; next_step_ < script_->size() && (*script_)[next_step_].frame <= frame_; ++next_step_)
        apply((*script_)[next_step_]);
    for (Unit unit : changed_) announce(*unit);
    changed_.clear();
    events_.push_back({EventType::MatchFrame});
}

Player Game::self() const {
    for (Player player : player_set_) {
        if (player->id == data_.self) return player;
    }
    return nullptr;
}

stand_in::TypeData Game::typeData(int type) const {
    const auto found = types_.find(type);
    return found == types_.end() ? stand_in::TypeData{} : found->second;
}

std::deque<TilePosition> Game::getStartLocations() const {
    const std::string& starts = blobs_.at("starts");
    std::deque<TilePosition> tiles;
    for (int at = 0; at < static_cast<int>(starts.size() / 2); ++at) {
        tiles.push_back({static_cast<int>(byteAt(starts, 2, 0, at)), static_cast<int>(byteAt(starts, 2, 1, at))});
    }
    return tiles;
}

bool Game::isWalkable(int x, int y) const { return bitAt(blobs_.at("walkable"), data_.width * 4, x, y); }

bool Game::isBuildable(int x, int y) const { return bitAt(blobs_.at("buildable"), data_.width, x, y); }

int Game::getGroundHeight(int x, int y) const {
    return static_cast<int>(byteAt(blobs_.at("ground_height"), data_.width, x, y));
}

// A script knows only the tiles that a recording samples.
bool Game::isVisible(int x, int y) const {
    return x % 4 == 2 && y % 4 == 2 && bitAt(vision_, (data_.width + 3) / 4, x / 4, y / 4);
}

void Game::drawTextScreen(int /*x*/, int /*y*/, const char* format, const char* text) {
    drawn.emplace_back(std::string(format) == "%s" ? text : format);
}

}  // namespace BWAPI
