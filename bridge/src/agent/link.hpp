#pragma once

#include "agent/connection.hpp"
#include "agent/messages.hpp"

namespace comsat::detail {

/// Where a Link puts what it learns. These outlive it.
struct Inbox {
    std::optional<Advice>* advice;
    std::optional<Response>* response;
    std::string* problem;
};

/// One game's talk with the agent. Any method throws once there can be no more advice for this game.
///
/// One message is unanswered at a time, and the next holds what has piled up meanwhile, so no queue grows behind a slow
/// agent. Whatever goes wrong with the connection, the cure is the same: a new socket, and the game told from its
/// start.
class Link {
public:
    Link(const Setup& setup, const Options& options, Inbox inbox);

    /// Takes a frame's rows, and sends and receives what it can without waiting.
    void append(int frame, const Rows& rows);
    void setBuild(const std::string& name);
    /// See Bridge::wait.
    bool wait(std::chrono::milliseconds limit);
    /// See Bridge::onEnd.
    void end(std::optional<int> winner, std::chrono::milliseconds limit);

private:
    using Clock = std::chrono::steady_clock;

    /// How far the game has been told over the present socket.
    struct Told {
        bool start = false;
        int frame = -1;
        bool end = false;
        int unanswered = 0;
    };

    [[nodiscard]] bool hasUnsent() const;
    [[nodiscard]] bool maySend() const;
    [[nodiscard]] bool isAnswered() const { return !hasUnsent() && told_.unanswered == 0; }
    void exchange();
    bool sendNext();
    void handle(const std::string& text);
    void startOver(const std::string& problem, Clock::duration pause);
    void sleep(Clock::duration limit);

    Inbox inbox_;
    std::string address_;
    std::string game_;
    Message start_;
    std::optional<Message> end_;
    std::string build_;
    Journal journal_;
    Connection connection_;
    Told told_;
    Clock::time_point opened_at_;
    Clock::time_point reopen_at_;
    Clock::duration waited_{};
};

}  // namespace comsat::detail
