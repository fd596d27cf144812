#pragma once

#include <deque>
#include <optional>
#include <string>

#include "rows/packing.hpp"

namespace comsat::detail {

/// The packed rows of the frames (`after`, `frame`]: the content of one `rows` message.
struct Stretch {
    int after = -1;
    int frame = -1;
    std::optional<std::string> build;
    PackedRows tables;

    [[nodiscard]] std::size_t bytes() const;
};

/// All the rows of a game, kept so that a late or restarted agent can be told them again.
class Journal {
public:
    /// A stretch is due at each multiple of `step_frames`.
    explicit Journal(int step_frames) : step_frames_(step_frames) {}

    /// Takes the rows of the next frame. Throws if the game outgrows the protocol's limit.
    void append(int frame, const Rows& rows);
    /// Dates the build at the next frame, which therefore ends a message however often the game is told.
    void setBuild(const std::string& name) { open_.build = name; }
    /// Makes the frames since the last report due too.
    void close();

    /// The last frame that is due to be sent, or -1.
    [[nodiscard]] int dueFrame() const { return open_.after; }
    /// As much as one message should hold, from the end of an earlier one. `after` must be under dueFrame().
    [[nodiscard]] Stretch stretchAfter(int after) const;

private:
    void seal(int frame);

    int step_frames_;
    std::deque<Stretch> sealed_;
    Stretch open_;
    std::size_t sealed_bytes_ = 0;
};

}  // namespace comsat::detail
