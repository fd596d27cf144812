// The messages of docs/formats.md.
#pragma once

#include "adviser.hpp"
#include "rows/observation.hpp"
#include "server/journal.hpp"

namespace comsat::detail {

using Message = std::vector<Bytes>;

Message startMessage(const std::string& game, const Setup& setup, const Options& options);
Message rowsMessage(const std::string& game, Stretch stretch);
Message endMessage(const std::string& game, std::optional<int> winner, bool left);

/// After the last two, the game must be told from its start on a new socket.
enum class Outcome : std::uint8_t { Taken, NewAdvice, TellAgain, Busy };

/// Puts what a reply from `sender` says into the inbox. Throws if there can be no more advice for this game.
Outcome takeReply(const std::string& text, const std::string& sender, Inbox inbox);

}  // namespace comsat::detail
