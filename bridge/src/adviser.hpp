#pragma once

#include "comsat.hpp"
#include "rows/observation.hpp"

namespace comsat::detail {

/// Where an Adviser puts what it learns. These outlive it.
struct Inbox {
    std::optional<Advice>* advice;
    std::optional<Response>* response;
    std::string* problem;
};

/// What one game's rows are given to. Any method throws once there can be no more advice for this game.
class Adviser {
public:
    Adviser() = default;
    Adviser(const Adviser&) = delete;
    Adviser& operator=(const Adviser&) = delete;
    virtual ~Adviser() = default;

    /// Takes the rows since the last call, up to a later frame.
    virtual void append(int frame, const Rows& rows) = 0;
    /// See Bridge for these.
    virtual bool setBuild(const std::string& name) = 0;
    virtual bool wait(std::chrono::milliseconds /*limit*/) { return true; }
    /// Says, before an `end` with no winner, that the bot left. That is a loss if it is clearly behind.
    virtual void leave() {}
    virtual void end(std::optional<int> winner, std::chrono::milliseconds limit) = 0;
};

/// 32 hexadecimal digits.
std::string newGameId();

inline bool hasModel(const Options& options) { return !options.model.empty() || !options.model_bytes.empty(); }

/// The agent that runs in this process, on the model of `options`.
std::unique_ptr<Adviser> makeAgent(const Setup& setup, const Options& options, Inbox inbox);
/// Its core, which advises and remembers the game under `id`, but neither saves it nor judges a leaver.
std::unique_ptr<Adviser> makeBareAgent(const Setup& setup, const Options& options, Inbox inbox, const std::string& id);

}  // namespace comsat::detail
