#include "server/connection.hpp"

#include <zmq.h>

#include <array>
#include <cerrno>
#include <stdexcept>

#ifdef _WIN32
#include <windows.h>
#endif

namespace comsat::detail {
namespace {

constexpr std::int64_t kMaxReplyBytes = std::int64_t{32} << 20;

void check(bool succeeded, const std::string& task) {
    if (!succeeded) throw std::runtime_error("cannot " + task + ": " + zmq_strerror(zmq_errno()));
}

template <class Value>
void setOption(void* socket, int option, Value value) {
    check(zmq_setsockopt(socket, option, &value, sizeof value) == 0, "set up a socket");
}

bool hasEvent(void* socket, int event) {
    int events = 0;
    std::size_t size = sizeof events;
    return zmq_getsockopt(socket, ZMQ_EVENTS, &events, &size) == 0 && (events & event) != 0;
}

/// Windows kills ZeroMQ's threads before it runs a DLL's static destructors, so closing anything then would hang. That
/// happens to a global Bridge if StarCraft quits in mid-game.
bool threadsAreDead() {
#ifdef _WIN32
    using Query = BOOLEAN(NTAPI*)();
    const FARPROC found = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
    return found != nullptr && reinterpret_cast<Query>(reinterpret_cast<void*>(found))() != 0;
#else
    return false;
#endif
}

}  // namespace

void Connection::EndContext::operator()(void* context) const {
    if (threadsAreDead()) return;
    while (zmq_ctx_term(context) != 0 && zmq_errno() == EINTR) {
    }
}

void Connection::CloseSocket::operator()(void* socket) const {
    if (threadsAreDead()) return;
    // ZeroMQ's thread would wait for ever to report to a monitor that is closed.
    zmq_socket_monitor(socket, nullptr, 0);
    zmq_close(socket);
}

Connection::Connection(std::string address) : address_(std::move(address)), context_(zmq_ctx_new()) {
    check(context_ != nullptr, "start ZeroMQ");
}

Connection::Socket Connection::makeSocket(int type) {
    Socket socket(zmq_socket(context_.get(), type));
    check(socket != nullptr, "open a socket");
    setOption(socket.get(), ZMQ_LINGER, 0);
    return socket;
}

void Connection::open() {
    close();
    monitor_ = makeSocket(ZMQ_PAIR);
    dealer_ = makeSocket(ZMQ_DEALER);
    setOption(dealer_.get(), ZMQ_IMMEDIATE, 1);
    setOption(dealer_.get(), ZMQ_MAXMSGSIZE, kMaxReplyBytes);
    // A full monitor would stop ZeroMQ's thread too. Its first event closes it, so it stays small.
    setOption(monitor_.get(), ZMQ_RCVHWM, 0);
    const std::string events = "inproc://events-" + std::to_string(opened_++);
    check(zmq_socket_monitor(dealer_.get(), events.c_str(), ZMQ_EVENT_DISCONNECTED) == 0 &&
              zmq_connect(monitor_.get(), events.c_str()) == 0,
          "watch a socket");
    check(zmq_connect(dealer_.get(), address_.c_str()) == 0, "use the address " + address_);
}

void Connection::close(std::chrono::milliseconds linger) {
    if (dealer_) setOption(dealer_.get(), ZMQ_LINGER, static_cast<int>(linger.count()));
    dealer_.reset();
    monitor_.reset();
}

bool Connection::canSend() const { return dealer_ && hasEvent(dealer_.get(), ZMQ_POLLOUT); }

bool Connection::wasDropped() const { return monitor_ && hasEvent(monitor_.get(), ZMQ_POLLIN); }

bool Connection::send(const std::vector<Bytes>& parts) {
    for (const Bytes& part : parts) {
        const int flags = ZMQ_DONTWAIT | (&part == &parts.back() ? 0 : ZMQ_SNDMORE);
        if (zmq_send(dealer_.get(), part.data(), part.size(), flags) < 0) return false;
    }
    return true;
}

std::optional<std::string> Connection::receive() {
    zmq_msg_t part;
    zmq_msg_init(&part);
    const std::unique_ptr<zmq_msg_t, decltype(&zmq_msg_close)> closer(&part, zmq_msg_close);
    if (zmq_msg_recv(&part, dealer_.get(), ZMQ_DONTWAIT) < 0) return std::nullopt;
    std::string text(static_cast<const char*>(zmq_msg_data(&part)), zmq_msg_size(&part));
    while (zmq_msg_more(&part) != 0 && zmq_msg_recv(&part, dealer_.get(), ZMQ_DONTWAIT) >= 0) {
    }
    return text;
}

void Connection::await(bool to_send, std::chrono::milliseconds limit) {
    const auto wanted = static_cast<short>(to_send ? ZMQ_POLLIN | ZMQ_POLLOUT : ZMQ_POLLIN);
    std::array<zmq_pollitem_t, 2> items{{{dealer_.get(), 0, wanted, 0}, {monitor_.get(), 0, ZMQ_POLLIN, 0}}};
    zmq_poll(items.data(), isOpen() ? static_cast<int>(items.size()) : 0, static_cast<long>(limit.count()));
}

}  // namespace comsat::detail
