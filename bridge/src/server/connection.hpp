#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "rows/rows.hpp"

namespace comsat::detail {

/// A DEALER socket that never waits unasked, and that knows when its peer has gone.
class Connection {
public:
    explicit Connection(std::string address);

    /// Begins to connect, in the background. Throws if the address is not one.
    void open();
    /// Forgets all that is unsent or unread, but for what can be sent within `linger`.
    void close(std::chrono::milliseconds linger = {});
    [[nodiscard]] bool isOpen() const { return dealer_ != nullptr; }

    /// Whether a peer is there. Nothing is queued for one that is not.
    [[nodiscard]] bool canSend() const;
    /// Whether a peer has gone since open(), perhaps with messages unanswered.
    [[nodiscard]] bool wasDropped() const;
    bool send(const std::vector<Bytes>& parts);
    /// The first part of the next message, if one has come.
    std::optional<std::string> receive();
    /// Sleeps until there is something to receive, the peer goes, or (if asked) sending becomes possible.
    void await(bool to_send, std::chrono::milliseconds limit);

private:
    struct EndContext {
        void operator()(void* context) const;
    };
    struct CloseSocket {
        void operator()(void* socket) const;
    };
    using Socket = std::unique_ptr<void, CloseSocket>;

    Socket makeSocket(int type);

    std::string address_;
    int opened_ = 0;
    // In this order, so that the dealer is closed before the socket that it reports to, and the context last.
    std::unique_ptr<void, EndContext> context_;
    Socket monitor_;
    Socket dealer_;
};

}  // namespace comsat::detail
