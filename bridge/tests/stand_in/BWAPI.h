// A stand-in for as much of BWAPI as the bridge, the recorder and the examples use. It plays a script, not StarCraft.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <unordered_set>

#include "script.hpp"

namespace BWAPI {

struct Position {
    int x = 0;
    int y = 0;
};

struct TilePosition {
    int x = 0;
    int y = 0;
    [[nodiscard]] bool isValid() const { return x >= 0; }
};

class Type {
public:
    constexpr explicit Type(int id) : id_(id) {}
    [[nodiscard]] constexpr int getID() const { return id_; }
    constexpr bool operator==(const Type& other) const { return id_ == other.id_; }

private:
    int id_;
};

struct Order : Type {
    using Type::Type;
};

namespace Orders {
constexpr Order Nothing(23);
constexpr Order AttackUnit(10);
constexpr Order PlaceAddon(36);
constexpr Order ResearchTech(75);
constexpr Order Upgrade(76);
}  // namespace Orders

struct Race : Type {
    using Type::Type;
    [[nodiscard]] std::string getName() const;
};

struct UnitType : Type {
    using Type::Type;
    [[nodiscard]] bool isBuilding() const;
    [[nodiscard]] bool isDetector() const;
};

struct TechType : Type {
    using Type::Type;
};

struct UpgradeType : Type {
    using Type::Type;
    [[nodiscard]] std::vector<UnitType> whatUses() const;
};

// The getters are virtual, as BWAPI's are, so that a benchmark pays for the calls.

class PlayerInterface {
public:
    virtual ~PlayerInterface() = default;
    virtual int getID() const { return id; }
    virtual std::string getName() const { return name; }
    virtual Race getRace() const { return Race(data.race); }
    virtual TilePosition getStartLocation() const { return {data.start_x, data.start_y}; }
    virtual bool isNeutral() const { return id == 11; }
    virtual bool isObserver() const { return false; }  // not even of one who only watches a melee game
    virtual bool leftGame() const { return data.left != 0; }
    virtual bool isDefeated() const { return data.defeated != 0; }
    virtual bool isVictorious() const { return data.victorious != 0; }
    virtual int minerals() const { return data.minerals; }
    virtual int gas() const { return data.gas; }
    virtual int gatheredMinerals() const { return data.minerals_gathered; }
    virtual int gatheredGas() const { return data.gas_gathered; }
    virtual int supplyUsed() const { return data.supply_used; }
    virtual int supplyTotal() const { return data.supply_total; }
    virtual bool hasResearched(TechType tech) const { return item(techs, tech).level != 0; }
    virtual bool isResearching(TechType tech) const { return item(techs, tech).underway != 0; }
    virtual int getUpgradeLevel(UpgradeType upgrade) const { return item(upgrades, upgrade).level; }
    virtual bool isUpgrading(UpgradeType upgrade) const { return item(upgrades, upgrade).underway != 0; }
    virtual int sightRange(UnitType type) const;

    using Items = std::array<stand_in::ResearchData, 64>;
    int id = 0;
    std::string name;
    stand_in::PlayerData data;
    Items techs;
    Items upgrades;

private:
    static stand_in::ResearchData item(const Items& items, Type type) {
        return items.at(static_cast<std::size_t>(type.getID()));
    }
};
using Player = PlayerInterface*;
using Playerset = std::unordered_set<Player>;

class UnitInterface {
public:
    virtual ~UnitInterface() = default;
    virtual int getID() const { return id; }
    virtual Player getPlayer() const { return owner; }
    virtual UnitType getType() const { return UnitType(data.type); }
    virtual Position getPosition() const { return {data.x, data.y}; }
    virtual UnitType getInitialType() const { return getType(); }
    virtual Position getInitialPosition() const { return getPosition(); }
    virtual int getInitialResources() const { return data.resources; }
    virtual int getHitPoints() const { return isDetected() ? data.hp : 0; }
    virtual int getShields() const { return isDetected() ? data.shields : 0; }
    virtual int getGroundWeaponCooldown() const;
    virtual int getAirWeaponCooldown() const { return 0; }
    virtual Order getOrder() const;
    virtual std::deque<UnitType> getTrainingQueue() const;
    virtual int getLastCommandFrame() const { return data.commanded; }
    virtual bool isVisible(Player player = nullptr) const;
    virtual bool isDetected() const { return data.detected != 0; }
    virtual bool isCompleted() const { return data.completed != 0; }
    virtual bool isTraining() const { return data.queue != 0; }
    virtual bool isConstructing() const { return !isCompleted(); }
    virtual bool isLifted() const { return data.lifted != 0; }
    virtual bool isLoaded() const { return data.loaded != 0; }
    virtual bool isHallucination() const { return data.hallucination != 0; }
    virtual bool isCloaked() const { return data.cloaked != 0; }
    virtual bool isBurrowed() const { return data.burrowed != 0; }
    virtual bool isMoving() const { return data.moving != 0; }
    virtual bool isFlying() const;
    // Scripts have no spells, and no pylon is ever missed.
    virtual bool isPowered() const { return true; }
    virtual bool isBlind() const { return false; }
    virtual bool isStasised() const { return false; }
    virtual bool isLockedDown() const { return false; }
    virtual bool isMaelstrommed() const { return false; }
    virtual bool isEnsnared() const { return false; }
    virtual bool isPlagued() const { return false; }
    virtual int getAcidSporeCount() const { return 0; }

    int id = 0;
    Player owner = nullptr;
    stand_in::UnitData data;
    stand_in::UnitData last_listed;
};
using Unit = UnitInterface*;
using Unitset = std::unordered_set<Unit>;

namespace EventType {
enum Enum : int { MatchStart, MatchEnd, MatchFrame, UnitComplete, UnitDestroy, UnitMorph, UnitRenegade };
}

namespace Flag {
enum Enum : int { CompleteMapInformation };
}

struct Event {
    [[nodiscard]] EventType::Enum getType() const { return type; }
    [[nodiscard]] Unit getUnit() const { return unit; }
    [[nodiscard]] bool isWinner() const { return won; }

    EventType::Enum type = EventType::MatchFrame;
    Unit unit = nullptr;
    bool won = false;
};

class Game {
public:
    /// Stands at frame 0 of the script, which must outlive it.
    explicit Game(const stand_in::Script& script);
    virtual ~Game() = default;

    virtual int getFrameCount() const { return frame_; }
    virtual int getReplayFrameCount() const { return data_.frames; }
    virtual bool isInGame() const { return in_game_; }
    virtual bool isReplay() const { return data_.self < 0; }
    virtual bool isFlagEnabled(int flag) const { return flag == Flag::CompleteMapInformation && data_.sees_all != 0; }
    virtual bool isLatComEnabled() const { return data_.latency > 0; }
    virtual int getLatency() const { return data_.latency; }
    virtual int getLatencyFrames() const { return data_.latency - 2; }
    virtual const std::vector<Event>& getEvents() const { return events_; }
    virtual const Unitset& getAllUnits() const { return listed_; }
    virtual const Unitset& getStaticNeutralUnits() const { return initial_; }
    virtual const Playerset& getPlayers() const { return player_set_; }
    virtual Player self() const;
    virtual Player enemy() const { return enemies_.empty() ? nullptr : *enemies_.begin(); }
    virtual const Playerset& enemies() const { return enemies_; }
    virtual const Playerset& allies() const { return allies_; }
    virtual std::string mapName() const { return blobs_.at("name"); }
    virtual std::string mapFileName() const { return blobs_.at("file"); }
    virtual int mapWidth() const { return data_.width; }
    virtual int mapHeight() const { return data_.height; }
    virtual std::deque<TilePosition> getStartLocations() const;
    virtual bool isWalkable(int x, int y) const;
    virtual bool isBuildable(int x, int y) const;
    virtual int getGroundHeight(int x, int y) const;
    virtual bool isVisible(int x, int y) const;
    virtual void drawTextScreen(int x, int y, const char* format, const char* text = "");
    virtual void setLocalSpeed(int /*speed*/) {}
    virtual void setGUI(bool /*enabled*/) {}
    virtual void leaveGame() { data_.frames = frame_; }

    // Not BWAPI's:
    void advance();
    [[nodiscard]] bool crashed() const { return data_.crashed != 0; }
    [[nodiscard]] stand_in::TypeData typeData(int type) const;
    std::vector<std::string> drawn;

private:
    void apply(const stand_in::Step& step);
    void announce(UnitInterface& unit);

    const stand_in::Script* script_;
    std::size_t next_step_ = 0;
    int frame_ = -1;
    bool in_game_ = true;
    stand_in::GameData data_;
    std::map<std::string, std::string> blobs_;
    std::string vision_;
    std::map<int, stand_in::TypeData> types_;
    std::map<int, PlayerInterface> players_;
    std::map<int, UnitInterface> units_;
    Playerset player_set_, enemies_, allies_;
    Unitset listed_, initial_, changed_;
    std::vector<Event> events_;
};

extern Game* BroodwarPtr;
struct GameWrapper {
    Game* operator->() const { return BroodwarPtr; }
};
inline const GameWrapper Broodwar;

class AIModule {
public:
    virtual ~AIModule() = default;
    virtual void onStart() {}
    virtual void onFrame() {}
    virtual void onUnitDestroy(Unit /*unit*/) {}
    virtual void onEnd(bool /*is_winner*/) {}
};

}  // namespace BWAPI
