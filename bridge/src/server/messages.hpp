// The messages of docs/protocol.md.
#pragma once

#include "comsat.hpp"
#include "rows/observation.hpp"
#include "server/journal.hpp"

namespace comsat::detail {

using Message = std::vector<Bytes>;

Message startMessage(const std::string& game, const Setup& setup, const Options& options);
Message rowsMessage(const std::string& game, Stretch stretch);
Message endMessage(const std::string& game, std::optional<int> winner);

struct Reply {
    std::string type;
    std::optional<Response> response;  ///< of `started`
    std::optional<Advice> advice;      ///< the last of `reports`
    std::string code;                  ///< of `error`, like `message`
    std::string message;
};

/// Throws if the text is no reply of this protocol.
Reply parseReply(const std::string& text);

}  // namespace comsat::detail
