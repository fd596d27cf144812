#pragma once

#include <filesystem>

#include "rows/observation.hpp"

namespace comsat::detail {

struct RecordedPlayer {
    PlayerInfo info;
    std::optional<int> left;
    std::optional<int> defeated;
};

/// A whole game in the full view. Each player's rows are in order of time.
struct Recording {
    GameMap map;
    std::array<RecordedPlayer, 2> players;
    int frames = 0;
    Rows rows;
};

/// Writes the .npz of docs/formats.md, whole or not at all. Throws if it cannot.
void writeRecording(Recording recording, const std::filesystem::path& path);

}  // namespace comsat::detail
