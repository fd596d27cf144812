#pragma once

#include "adviser.hpp"
#include "server/messages.hpp"

namespace comsat::detail {

/// One game's messages, and how far they have been sent. It knows nothing of sockets.
class Outbox final : public Adviser {
public:
    Outbox(const Setup& setup, const Options& options);

    void append(int frame, const Rows& rows) override { journal_.append(frame, rows); }
    bool setBuild(const std::string& name) override;
    void leave() override { left_ = true; }
    void end(std::optional<int> winner, std::chrono::milliseconds limit) override;

    /// The last frame that is due to be sent, or -1.
    [[nodiscard]] int dueFrame() const { return journal_.dueFrame(); }
    [[nodiscard]] bool hasBegun() const { return told_.start; }
    [[nodiscard]] bool isOver() const { return !end_.empty(); }
    [[nodiscard]] bool hasUnsent() const {
        return !told_.start || told_.frame < dueFrame() || (isOver() && !told_.end);
    }

    /// The next message, which from now on counts as sent. There must be one.
    Message next();

    /// Makes the game unsent from its start, for a new socket.
    void rewind() { told_ = {}; }

private:
    struct Told {
        bool start = false;
        int frame = -1;
        bool end = false;
    };

    std::string game_;
    std::vector<Build> repertoire_;
    std::string build_;
    bool left_ = false;
    Message start_;
    Message end_;
    Journal journal_;
    Told told_;
};

}  // namespace comsat::detail
