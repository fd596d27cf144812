#pragma once

#include "server/connection.hpp"
#include "server/outbox.hpp"

namespace comsat::detail {

/// One game's talk with the agent. Any method throws once there can be no more advice for this game.
///
/// One message is unanswered at a time, and the next holds what has piled up meanwhile, so no queue grows behind a slow
/// agent. Whatever goes wrong with the connection, the cure is the same: a new socket, and the game told from its
/// start.
class Link final : public Adviser {
public:
    Link(const Setup& setup, const Options& options, Inbox inbox);

    /// Sends and receives what it can without waiting.
    void append(int frame, const Rows& rows) override;
    bool setBuild(const std::string& name) override { return outbox_.setBuild(name); }
    bool wait(std::chrono::milliseconds limit) override;
    void leave() override { outbox_.leave(); }
    void end(std::optional<int> winner, std::chrono::milliseconds limit) override;

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool maySend() const;
    [[nodiscard]] bool isAnswered() const { return !outbox_.hasUnsent() && unanswered_ == 0; }
    void exchange();
    void handle(const std::string& text);
    void startOver(const std::string& problem, Clock::duration pause);
    void sleep(Clock::duration limit);

    Inbox inbox_;
    std::string address_;
    Outbox outbox_;
    Connection connection_;
    int unanswered_ = 0;
    Clock::time_point opened_at_;
    Clock::time_point reopen_at_;
    Clock::duration waited_{};
};

}  // namespace comsat::detail
