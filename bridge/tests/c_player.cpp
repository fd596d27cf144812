// Plays a recording through comsat.h and the shared library: c_player RECORDING OPTIONS [FAULT]
// It prints each report, and last the problem.
#include <comsat.h>

#include <iostream>

#include "playback.hpp"

namespace {

using namespace comsat::detail;

template <class Items>
std::int32_t countOf(const Items& items) {
    return static_cast<std::int32_t>(items.size());
}

comsat_game* start(const Setup& known, const char* options, const std::string& fault) {
    const GameMap& map = known.map;
    std::vector<std::int32_t> starts;
    std::vector<comsat_neutral> neutrals;
    for (const Point& it : map.start_locations) starts.insert(starts.end(), it.begin(), it.end());
    for (const NeutralRow& it : map.neutrals) neutrals.push_back({it.type, it.x, it.y, it.amount});
    const auto player = [](const PlayerInfo& it) {
        const Point place = it.start.value_or(Point{-1, -1});
        return comsat_player{it.name.c_str(), it.race.c_str(), place[0], place[1]};
    };
    comsat_setup setup{{player(known.players[0]), player(known.players[1])},
                       map.name.c_str(),
                       starts.data(),
                       neutrals.data(),
                       map.walkable.data(),
                       map.buildable.data(),
                       map.ground_height.data(),
                       known.player,
                       map.width,
                       map.height,
                       countOf(map.start_locations),
                       countOf(neutrals)};
    if (fault == "width") setup.width = INT32_MAX;
    if (fault == "grid") setup.walkable = nullptr;
    if (fault == "race") setup.players[0].race = nullptr;
    return comsat_start(fault == "setup" ? nullptr : &setup, options);
}

std::vector<comsat_unit_row> unitRows(const std::vector<UnitRow>& rows) {
    std::vector<comsat_unit_row> plain;
    for (const UnitRow& it : rows)
        plain.push_back({it.frame, it.unit, it.player, it.type, it.x, it.y, it.hp, it.shields, it.queue,
                         static_cast<int>(it.flags)});
    return plain;
}

int give(comsat_game* game, int frame, const Rows& rows, const std::string& fault) {
    auto units = unitRows(rows.units);
    const auto sightings = unitRows(rows.sightings);
    std::vector<comsat_economy_row> economy;
    std::vector<comsat_research_row> research;
    std::vector<comsat_vision_row> vision;
    for (const EconomyRow& it : rows.economy)
        economy.push_back({it.frame, it.player, it.minerals, it.gas, it.minerals_gathered, it.gas_gathered,
                           it.supply_used, it.supply_total});
    for (const ResearchRow& it : rows.research)
        research.push_back(
            {it.frame, it.player, static_cast<int>(it.kind), it.id, it.level, static_cast<int>(it.state)});
    for (const VisionRow& it : rows.vision) vision.push_back({it.cells.data(), it.frame, it.player});
    comsat_rows all{units.data(),   sightings.data(),   economy.data(),   research.data(),   vision.data(),
                    countOf(units), countOf(sightings), countOf(economy), countOf(research), countOf(vision),
                    frame};
    if (fault == "type") units.at(0).type = 256;
    if (fault == "late") units.at(0).frame = frame + 1;
    if (fault == "count" || (fault == "count later" && frame > 480)) all.unit_count = -1;
    return comsat_take_rows(game, &all);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string fault = argc > 3 ? argv[3] : "";
    const Playback playback = readPlayback(argv[1], 0, false);
    comsat_game* game = start(playback.setup, argv[2], fault);
    for (const auto& [frame, rows] : playback.stretches) {
        const int status = give(game, frame, rows, fault);
        if (status < 0) break;
        if (fault == "repeat" && give(game, frame, rows, fault) != 0) break;
        if (status == 1) std::cout << comsat_report(game) << '\n';
    }
    comsat_end(game, 0);
    std::cout << comsat_problem(game) << '\n';
    comsat_free(game);
}
