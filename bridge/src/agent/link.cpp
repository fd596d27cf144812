// MSVC would refuse getenv, which is safe as it is used here.
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

#include "agent/link.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>
#include <stdexcept>

namespace comsat::detail {
namespace {

using std::chrono::milliseconds;

constexpr const char* kDefaultPort = "21998";
constexpr const char* kSpaces = " \t\r\n";
constexpr milliseconds kConnectTime{100};
constexpr milliseconds kBusyPause{1000};
// Waits are cut to this, which keeps sums of times from overflowing.
constexpr milliseconds kLongestWait = std::chrono::hours(24);
// Once the game is over there are no more frames to send on, so the rest goes out together.
constexpr int kUnansweredAtEnd = 64;

/// Takes PORT and HOST:PORT too, as `comsat serve` does, so that one setting serves both.
std::string chooseAddress(std::string address) {
    const char* setting = std::getenv("COMSAT_ADDRESS");
    if (address.empty() && setting != nullptr) address = setting;
    // cmd's `set A=B && ...` leaves a space at the end.
    address.erase(address.find_last_not_of(kSpaces) + 1);
    address.erase(0, address.find_first_not_of(kSpaces));
    if (address.empty()) address = kDefaultPort;
    if (address.find_first_not_of("0123456789") == std::string::npos) address = "127.0.0.1:" + address;
    return address.find("://") == std::string::npos ? "tcp://" + address : address;
}

std::string newGameId() {
    std::random_device device;
    // The clock as well, since older MinGW's random_device repeats itself.
    const auto now = static_cast<unsigned>(std::chrono::system_clock::now().time_since_epoch().count());
    std::seed_seq seed{device(), device(), device(), device(), now};
    std::mt19937 random(seed);
    std::string id(32, '0');
    for (char& digit : id) digit = "0123456789abcdef"[random() % 16];
    return id;
}

}  // namespace

Link::Link(const Setup& setup, const Options& options, Inbox inbox)
    : inbox_(inbox),
      address_(chooseAddress(options.address)),
      game_(newGameId()),
      start_(startMessage(game_, setup, options)),
      connection_(address_) {
    *inbox_.problem = "no answer yet from " + address_;
    exchange();
}

void Link::append(int frame, const Rows& rows) {
    const int due_before = journal_.dueFrame();
    journal_.append(frame, rows);
    if (reaches(kReportFrames, due_before, frame)) waited_ = {};
    if (!isAnswered()) exchange();
}

void Link::setBuild(const std::string& name) {
    if (name != build_) journal_.setBuild(name);
    build_ = name;
}

bool Link::wait(milliseconds limit) {
    const Clock::time_point began = Clock::now();
    const Clock::time_point deadline = began + std::clamp(limit, milliseconds{}, kLongestWait) - waited_;
    while (!isAnswered() && Clock::now() < deadline) {
        sleep(deadline - Clock::now());
        exchange();
    }
    waited_ += Clock::now() - began;
    return isAnswered();
}

void Link::end(std::optional<int> winner, milliseconds limit) {
    const Clock::time_point deadline = Clock::now() + std::clamp(limit, milliseconds{}, kLongestWait);
    journal_.close();
    end_ = endMessage(game_, winner);
    exchange();
    while (!isAnswered() && Clock::now() < deadline) {
        const bool absent = connection_.isOpen() && !told_.start && Clock::now() > opened_at_ + kConnectTime;
        if (absent) break;
        sleep(deadline - Clock::now());
        exchange();
    }
    if (!isAnswered() && inbox_.problem->empty()) *inbox_.problem = "the agent did not confirm the game's end in time";
    connection_.close(kConnectTime);
}

bool Link::hasUnsent() const { return !told_.start || told_.frame < journal_.dueFrame() || (end_ && !told_.end); }

bool Link::maySend() const { return hasUnsent() && told_.unanswered < (end_ ? kUnansweredAtEnd : 1); }

void Link::exchange() {
    if (!connection_.isOpen()) {
        if (Clock::now() < reopen_at_) return;
        connection_.open();
        opened_at_ = Clock::now();
    }
    while (told_.unanswered > 0) {
        const std::optional<std::string> text = connection_.receive();
        if (!text) break;
        --told_.unanswered;
        handle(*text);
    }
    if (isAnswered()) return;
    bool alive = !connection_.wasDropped();
    while (alive && maySend() && connection_.canSend()) alive = sendNext();
    if (!alive) startOver("lost the agent at " + address_, kConnectTime);
}

bool Link::sendNext() {
    ++told_.unanswered;
    if (!told_.start) {
        told_.start = true;
        return connection_.send(start_);
    }
    if (told_.frame < journal_.dueFrame()) {
        Stretch stretch = journal_.stretchAfter(told_.frame);
        told_.frame = stretch.frame;
        return connection_.send(rowsMessage(game_, std::move(stretch)));
    }
    told_.end = true;
    return end_ && connection_.send(*end_);
}

void Link::handle(const std::string& text) {
    Reply reply;
    try {
        reply = parseReply(text);
    } catch (const std::exception& error) {
        throw std::runtime_error("cannot read the reply from " + address_ + ": " + error.what());
    }
    if (reply.type == "error") {
        const std::string problem = "the agent said " + reply.code + ": " + reply.message;
        if (reply.code != "busy" && reply.code != "unknown_game" && reply.code != "out_of_step") {
            throw std::runtime_error(problem);
        }
        startOver(problem, reply.code == "busy" ? kBusyPause : kConnectTime);
        return;
    }
    inbox_.problem->clear();
    // An agent that is catching up repeats old advice, which must not replace newer.
    std::optional<Advice>& latest = *inbox_.advice;
    if (reply.advice && (!latest || reply.advice->frame > latest->frame)) {
        *inbox_.response = reply.advice->response;
        latest = std::move(reply.advice);
    } else if (reply.response && !latest) {
        *inbox_.response = std::move(reply.response);
    }
}

void Link::startOver(const std::string& problem, Clock::duration pause) {
    *inbox_.problem = problem;
    connection_.close();
    told_ = {};
    reopen_at_ = opened_at_ + pause;
}

void Link::sleep(Clock::duration limit) {
    const auto rounded = std::chrono::ceil<milliseconds>(limit);
    connection_.await(maySend(), std::clamp(rounded, milliseconds{1}, kConnectTime / 4));
}

}  // namespace comsat::detail
