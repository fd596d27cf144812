// comsat.h, on top of the same row rules and advisers as the C++ Bridge.
#include <algorithm>

#include "bwapi/overlay.hpp"
#include "comsat.h"
#include "json/reports.hpp"
#include "rows/checks.hpp"
#include "rows/fog_view.hpp"
#include "rows/plain_name.hpp"
#include "server/outbox.hpp"

using namespace comsat;
using namespace comsat::detail;

static_assert(COMSAT_TECH_IDS == kTechIds && COMSAT_UPGRADE_IDS == kUpgradeIds);
static_assert(COMSAT_TAKEN == static_cast<int>(Outcome::Taken) &&
              COMSAT_NEW_ADVICE == static_cast<int>(Outcome::NewAdvice) &&
              COMSAT_TELL_AGAIN == static_cast<int>(Outcome::TellAgain) &&
              COMSAT_BUSY == static_cast<int>(Outcome::Busy));

struct comsat_game {
    std::optional<Advice> advice;
    std::optional<Response> response;
    std::string problem;
    std::string model;  ///< if it was given as bytes
    std::unique_ptr<Adviser> adviser;
    Outbox* outbox = nullptr;  ///< the adviser, if there is no model
    FogView view{0};
    int player = 0;
    int frame = -1;
    int vision_bytes = 0;
    bool failed = false;  ///< and so is only to be ended
    bool over = false;
    std::string text;
    Message message;
};

namespace {

constexpr int kMostItems = 1 << 22;  // of one array in one call

template <class Item>
std::vector<Item> copyOf(const Item* items, int count) {
    require(count == 0 || (items != nullptr && within(count, 1, kMostItems)),
            "an array is null, or its count is wrong");
    return {items, items + count};
}

std::string textOf(const char* text) { return text == nullptr ? "" : text; }

/// Runs a step and returns whether it got through. One that fails ends the advice for this game.
template <class Step>
bool guarded(comsat_game* game, Step step) noexcept {
    if (game == nullptr) return false;
    try {
        try {
            step();
            return true;
        } catch (const std::exception& error) {
            game->problem = error.what();
        }
    } catch (...) {
        game->problem = "unknown error";  // short enough to need no memory
    }
    game->failed = true;
    // In process, the game so far can still be remembered and saved with its result.
    if (std::exchange(game->outbox, nullptr) != nullptr) game->adviser.reset();
    return false;
}

bool isRunning(const comsat_game* game) { return game != nullptr && !game->failed && !game->over; }

Inbox inboxOf(comsat_game& game) { return {&game.advice, &game.response, &game.problem}; }

std::string bytesOf(const std::uint8_t* bytes, int size) {
    require(size == 0 || (bytes != nullptr && size > 0), "bytes are null, or their count is wrong");
    return {bytes, bytes + size};
}

Setup setupFrom(const comsat_setup& given) {
    Setup setup{given.player, {}, {}};
    for (std::size_t at = 0; at < 2; ++at) {
        const comsat_player& player = given.players[at];
        setup.players.at(at) = {plainName(textOf(player.name)), textOf(player.race), {}};
        if (player.start_x >= 0) setup.players.at(at).start = Point{player.start_x, player.start_y};
    }
    GameMap& map = setup.map;
    map.name = plainName(textOf(given.map_name));
    map.width = given.width;
    map.height = given.height;
    checkMapSize(map);
    const auto places = copyOf(given.start_locations, 2 * std::clamp(given.start_location_count, -1, 13));
    for (std::size_t at = 0; at < places.size(); at += 2) map.start_locations.push_back({places[at], places[at + 1]});
    for (const comsat_neutral& it : copyOf(given.neutrals, given.neutral_count)) {
        map.neutrals.push_back({it.type, it.x, it.y, it.amount});
    }
    map.walkable = copyOf(given.walkable, walkableBytes(map));
    map.buildable = copyOf(given.buildable, buildableBytes(map));
    map.ground_height = copyOf(given.ground_height, map.width * map.height);
    checkSetup(setup);
    return setup;
}

void setOption(Options& options, const std::string& key, const Json& value) {
    const std::map<std::string, std::string*> texts{{"model", &options.model},
                                                    {"read_dir", &options.read_dir},
                                                    {"write_dir", &options.write_dir},
                                                    {"facts", &options.facts},
                                                    {"address", &options.address}};
    const std::map<std::string, bool*> flags{
        {"remember", &options.remember}, {"features", &options.features}, {"on_sight", &options.on_sight}};
    if (texts.count(key) > 0) {
        *texts.at(key) = value.text();
    } else if (flags.count(key) > 0) {
        *flags.at(key) = value.boolean();
    } else if (key == "samples" || key == "save_games") {
        (key == "samples" ? options.samples : options.save_games) = value.integer();
    } else {
        require(key == "repertoire", "one of the keys is unknown");
        for (const Json& build : value.items()) options.repertoire.push_back(buildFrom(build));
    }
}

Options optionsFrom(const char* text) {
    Options options;
    try {
        Json::parse(text == nullptr ? "{}" : text).forEachMember([&](const std::string& key, const Json& value) {
            if (!value.isNull()) setOption(options, key, value);
        });
    } catch (const std::exception& error) {
        throw std::invalid_argument(std::string("the options are wrong: ") + error.what());
    }
    return options;
}

Snapshot snapshotFrom(const comsat_observation& seen, const comsat_game& game) {
    require(seen.frame <= kMaxFrames && within(seen.command_frames, 0, kMaxFrames), "the game is too long to follow");
    Snapshot snapshot;
    snapshot.frame = seen.frame;
    snapshot.command_frames = seen.command_frames;
    for (const comsat_unit& it : copyOf(seen.units, seen.unit_count)) {
        // Latency compensation may show one of the bot's own units with no type.
        if (!types::hasRows(it.type) && (it.type != types::kNone || it.player != game.player)) continue;
        const unsigned flags = static_cast<unsigned>(it.flags) & ~(kSeen | kFighting | kGone);
        const UnitRow row{0, 0, it.player, it.type, it.x, it.y, it.hp, it.shields, it.queue, flags};
        require(within(it.id, 0, kLifeStep - 1) && within(it.player, 0, 1) && fitsRecord(row),
                "a unit has a value out of range");
        snapshot.units.push_back({it.id, row, it.firing != 0, it.commanded != 0});
    }
    snapshot.deaths = copyOf(seen.deaths, seen.death_count);
    snapshot.economy = {
        0, 0, seen.minerals, seen.gas, seen.minerals_gathered, seen.gas_gathered, seen.supply_used, seen.supply_total};
    for (std::size_t id = 0; id < kTechIds; ++id) {
        snapshot.research.techs.at(id) = {seen.tech_levels[id] != 0 ? 1 : 0, seen.techs_underway[id] != 0};
    }
    for (std::size_t id = 0; id < kUpgradeIds; ++id) {
        require(within(seen.upgrade_levels[id], 0, 254) && within(seen.enemy_upgrade_levels[id], 0, 254),
                "an upgrade's level is out of range");
        snapshot.research.upgrades.at(id) = {seen.upgrade_levels[id], seen.upgrades_underway[id] != 0};
        snapshot.enemy_upgrades.at(id) = seen.enemy_upgrade_levels[id];
    }
    if (comsat_wants_vision(&game, seen.frame) != 0) snapshot.vision = copyOf(seen.vision, game.vision_bytes);
    return snapshot;
}

std::vector<UnitRow> unitRowsFrom(const comsat_unit_row* given, int count) {
    std::vector<UnitRow> rows;
    for (const comsat_unit_row& it : copyOf(given, count)) {
        const auto flags = static_cast<unsigned>(it.flags);
        rows.push_back({it.frame, it.unit, it.player, it.type, it.x, it.y, it.hp, it.shields, it.queue, flags});
    }
    return rows;
}

Rows rowsFrom(const comsat_rows& given, const comsat_game& game) {
    Rows rows{
        unitRowsFrom(given.units, given.unit_count), unitRowsFrom(given.sightings, given.sighting_count), {}, {}, {}};
    for (const comsat_economy_row& it : copyOf(given.economy, given.economy_count)) {
        rows.economy.push_back({it.frame, it.player, it.minerals, it.gas, it.minerals_gathered, it.gas_gathered,
                                it.supply_used, it.supply_total});
    }
    for (const comsat_research_row& it : copyOf(given.research, given.research_count)) {
        require(within(it.kind, 0, 1) && within(it.state, 0, 3), "a row has a value out of range");
        rows.research.push_back({it.frame, it.player, static_cast<ResearchKind>(it.kind), it.id, it.level,
                                 static_cast<ResearchState>(it.state)});
    }
    for (const comsat_vision_row& it : copyOf(given.vision, given.vision_count)) {
        rows.vision.push_back({it.frame, it.player, copyOf(it.cells, game.vision_bytes)});
    }
    require(given.frame <= std::max(game.frame, 0) + kReportFrames, "rows may span 240 frames at most");
    checkRows(rows, game.frame, given.frame, game.vision_bytes);
    return rows;
}

template <class Given, class MakeRows>
std::int32_t take(comsat_game* game, const Given* given, MakeRows make_rows) {
    if (!isRunning(game)) return -1;
    const int before = game->advice ? game->advice->frame : -1;
    const bool done = guarded(game, [&] {
        require(given != nullptr, "a frame was given as null");
        if (const std::optional<Rows> rows = make_rows(*given)) {
            game->adviser->append(given->frame, *rows);
            game->frame = given->frame;
        }
    });
    if (!done) return -1;
    return game->advice && game->advice->frame > before ? 1 : 0;
}

template <class Value>
const char* jsonOf(comsat_game* game, std::optional<Value> comsat_game::*member) {
    bool has = false;
    guarded(game, [&] {
        if (const std::optional<Value>& value = game->*member) {
            game->text = toJson(*value).dump();
            has = true;
        }
    });
    return has ? game->text.c_str() : nullptr;
}

/// `choose_model(game, options)` may change where the model comes from.
template <class ChooseModel>
comsat_game* start(const comsat_setup* setup, const char* options, ChooseModel choose_model) {
    comsat_game* game = nullptr;
    try {
        game = new comsat_game;
    } catch (...) {
        return nullptr;
    }
    guarded(game, [&] {
        require(setup != nullptr, "the setup is null");
        const Setup known = setupFrom(*setup);
        Options wanted = optionsFrom(options);
        choose_model(*game, wanted);
        game->player = known.player;
        game->view = FogView(known.player);
        game->vision_bytes = visionBytes(known.map);
        if (hasModel(wanted)) {
            game->adviser = makeAgent(known, wanted, inboxOf(*game));
        } else {
            auto outbox = std::make_unique<Outbox>(known, wanted);
            game->outbox = outbox.get();
            game->adviser = std::move(outbox);
        }
    });
    return game;
}

}  // namespace

int32_t comsat_interface_version() { return COMSAT_INTERFACE_VERSION; }

comsat_game* comsat_start(const comsat_setup* setup, const char* options) {
    return start(setup, options, [](comsat_game& /*game*/, Options& /*wanted*/) {});
}

comsat_game* comsat_start_with_model(const comsat_setup* setup, const char* options, const uint8_t* model,
                                     int32_t size) {
    return start(setup, options, [&](comsat_game& game, Options& wanted) {
        game.model = bytesOf(model, size);
        require(!game.model.empty(), "the model is empty");
        wanted.model.clear();
        wanted.model_bytes = game.model;
    });
}

int32_t comsat_wants_vision(const comsat_game* game, int32_t frame) {
    return isRunning(game) && frame >= 0 && reaches(kSampleFrames, game->view.frame(), frame) ? 1 : 0;
}

int32_t comsat_observe(comsat_game* game, const comsat_observation* observation) {
    return take(game, observation, [&](const comsat_observation& seen) -> std::optional<Rows> {
        require(game->view.frame() == game->frame, "a game takes observations or rows, but not both");
        if (seen.frame <= game->frame) return std::nullopt;
        Snapshot snapshot = snapshotFrom(seen, *game);
        return game->view.take(snapshot);
    });
}

int32_t comsat_take_rows(comsat_game* game, const comsat_rows* rows) {
    return take(game, rows, [&](const comsat_rows& given) -> std::optional<Rows> {
        if (given.frame <= game->frame) return std::nullopt;
        return rowsFrom(given, *game);
    });
}

int32_t comsat_set_build(comsat_game* game, const char* name) {
    bool known = false;
    return isRunning(game) && guarded(game, [&] { known = game->adviser->setBuild(textOf(name)); }) && known ? 1 : 0;
}

void comsat_end(comsat_game* game, int32_t winner) {
    if (game == nullptr || !game->adviser || std::exchange(game->over, true)) return;
    if (winner == COMSAT_LEFT) game->adviser->leave();
    guarded(game, [&] { game->adviser->end(within(winner, 0, 1) ? std::optional<int>(winner) : std::nullopt, {}); });
}

void comsat_free(comsat_game* game) { delete game; }

const char* comsat_problem(const comsat_game* game) {
    return game == nullptr ? "there is no game" : game->problem.c_str();
}

const char* comsat_report(comsat_game* game) { return jsonOf(game, &comsat_game::advice); }

const char* comsat_response(comsat_game* game) { return jsonOf(game, &comsat_game::response); }

const char* comsat_overlay(comsat_game* game) {
    const bool done = guarded(game, [&] {
        game->text.clear();
        for (const std::string& line : overlayLines(game->advice, "")) game->text += line + '\n';
    });
    return done ? game->text.c_str() : "";
}

int32_t comsat_next_message(comsat_game* game) {
    const bool done = guarded(game, [&] {
        game->message.clear();
        if (game->outbox != nullptr && game->outbox->hasUnsent()) game->message = game->outbox->next();
    });
    return done ? static_cast<int32_t>(game->message.size()) : 0;
}

const uint8_t* comsat_message_part(const comsat_game* game, int32_t index, int32_t* size) {
    const bool exists = game != nullptr && within(index, 0, static_cast<int>(game->message.size()) - 1);
    const Bytes* part = exists ? &game->message[static_cast<std::size_t>(index)] : nullptr;
    if (size != nullptr) *size = exists ? static_cast<int32_t>(part->size()) : 0;
    return exists && !part->empty() ? part->data() : nullptr;
}

int32_t comsat_take_reply(comsat_game* game, const uint8_t* reply, int32_t size) {
    Outcome outcome{};
    const bool done = game != nullptr && game->outbox != nullptr &&
                      guarded(game, [&] { outcome = takeReply(bytesOf(reply, size), "the agent", inboxOf(*game)); });
    return done ? static_cast<int32_t>(outcome) : COMSAT_HOPELESS;
}

void comsat_rewind(comsat_game* game) {
    if (game != nullptr && game->outbox != nullptr) game->outbox->rewind();
}
