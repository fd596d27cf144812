// The rows that a game is told in. docs/formats.md defines them.
#pragma once

#include <cstdint>
#include <vector>

#include "rows/constants.hpp"

namespace comsat::detail {

/// Whether a multiple of `period` lies in (`after`, `frame`]. `after` is -1 before the first frame.
constexpr bool reaches(int period, int after, int frame) { return frame - frame % period > after; }

// Each columns() names a row's fields and their stored types, in order, for both the wire and the file.

struct UnitRow {
    int frame = 0;
    int unit = 0;
    int player = 0;
    int type = 0;
    int x = 0;
    int y = 0;
    int hp = 0;
    int shields = 0;
    int queue = 0;
    unsigned flags = 0;

    template <class Visit>
    static void columns(Visit visit) {
        visit("frame", &UnitRow::frame, std::int32_t{});
        visit("unit", &UnitRow::unit, std::int32_t{});
        visit("player", &UnitRow::player, std::uint8_t{});
        visit("type", &UnitRow::type, std::uint8_t{});
        visit("x", &UnitRow::x, std::int16_t{});
        visit("y", &UnitRow::y, std::int16_t{});
        visit("hp", &UnitRow::hp, std::int16_t{});
        visit("shields", &UnitRow::shields, std::int16_t{});
        visit("queue", &UnitRow::queue, std::uint8_t{});
        visit("flags", &UnitRow::flags, std::uint16_t{});
    }
};

struct EconomyRow {
    int frame = 0;
    int player = 0;
    int minerals = 0;
    int gas = 0;
    int minerals_gathered = 0;
    int gas_gathered = 0;
    int supply_used = 0;
    int supply_total = 0;

    template <class Visit>
    static void columns(Visit visit) {
        visit("frame", &EconomyRow::frame, std::int32_t{});
        visit("player", &EconomyRow::player, std::uint8_t{});
        visit("minerals", &EconomyRow::minerals, std::int32_t{});
        visit("gas", &EconomyRow::gas, std::int32_t{});
        visit("minerals_gathered", &EconomyRow::minerals_gathered, std::int32_t{});
        visit("gas_gathered", &EconomyRow::gas_gathered, std::int32_t{});
        visit("supply_used", &EconomyRow::supply_used, std::int16_t{});
        visit("supply_total", &EconomyRow::supply_total, std::int16_t{});
    }
};

enum class ResearchKind : std::uint8_t { Tech, Upgrade };

struct ResearchRow {
    int frame = 0;
    int player = 0;
    ResearchKind kind = ResearchKind::Tech;
    int id = 0;
    int level = 0;
    ResearchState state = ResearchState::Started;

    template <class Visit>
    static void columns(Visit visit) {
        visit("frame", &ResearchRow::frame, std::int32_t{});
        visit("player", &ResearchRow::player, std::uint8_t{});
        visit("kind", &ResearchRow::kind, std::uint8_t{});
        visit("id", &ResearchRow::id, std::uint8_t{});
        visit("level", &ResearchRow::level, std::uint8_t{});
        visit("state", &ResearchRow::state, std::uint8_t{});
    }
};

struct NeutralRow {
    int type = 0;
    int x = 0;
    int y = 0;
    int amount = 0;

    template <class Visit>
    static void columns(Visit visit) {
        visit("type", &NeutralRow::type, std::uint8_t{});
        visit("x", &NeutralRow::x, std::int16_t{});
        visit("y", &NeutralRow::y, std::int16_t{});
        visit("amount", &NeutralRow::amount, std::int32_t{});
    }
};

using Bytes = std::vector<std::uint8_t>;

struct VisionRow {
    int frame = 0;
    int player = 0;
    Bytes cells;
};

struct Rows {
    std::vector<UnitRow> units;
    std::vector<UnitRow> sightings;
    std::vector<EconomyRow> economy;
    std::vector<ResearchRow> research;
    std::vector<VisionRow> vision;
};

}  // namespace comsat::detail
