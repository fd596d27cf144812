#pragma once

#include <algorithm>

#include "rows/rows.hpp"

namespace comsat::detail {

/// Those that are in the fog view of `player`.
inline Rows knownTo(int player, Rows rows) {
    const auto drop = [](auto& table, auto is_unknown) {
        table.erase(std::remove_if(table.begin(), table.end(), is_unknown), table.end());
    };
    const auto is_theirs = [&](const auto& row) { return row.player != player; };
    drop(rows.units, is_theirs);
    drop(rows.sightings, [&](const UnitRow& row) { return !is_theirs(row); });
    drop(rows.economy, is_theirs);
    drop(rows.research,
         [&](const ResearchRow& row) { return is_theirs(row) != (row.state == ResearchState::Revealed); });
    drop(rows.vision, is_theirs);
    return rows;
}

}  // namespace comsat::detail
