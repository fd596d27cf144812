// A recording as one of its players would have got it. docs/formats.md defines the file.
#pragma once

#include "rows/observation.hpp"

namespace comsat::detail {

struct Playback {
    Setup setup;
    std::vector<std::pair<int, Rows>>
        stretches;                ///< each step's frame and the last, with the rows since the one before
    std::optional<int> winner{};  ///< if the header says who won, left or was defeated
    bool ended = true;            ///< or else the bot that saved it crashed
};

/// With no `player`, it is the one whose view the file holds, or 0. With `hide_race`, the enemy is taken to have chosen
/// Random. Throws if the file is no recording, or does not hold that view.
Playback readPlayback(const std::string& utf8_path, std::optional<int> player, bool hide_race,
                      int step_frames = kReportFrames);

}  // namespace comsat::detail
