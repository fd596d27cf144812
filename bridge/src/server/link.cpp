// MSVC would refuse getenv, which is safe as it is used here.
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

#include "server/link.hpp"

#include <algorithm>
#include <cstdlib>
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

}  // namespace

Link::Link(const Setup& setup, const Options& options, Inbox inbox)
    : inbox_(inbox), address_(chooseAddress(options.address)), outbox_(setup, options), connection_(address_) {
    *inbox_.problem = "no answer yet from " + address_;
    exchange();
}

void Link::append(int frame, const Rows& rows) {
    const int due_before = outbox_.dueFrame();
    outbox_.append(frame, rows);
    if (reaches(kReportFrames, due_before, frame)) waited_ = {};
    if (!isAnswered()) exchange();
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
    outbox_.end(winner, limit);
    exchange();
    while (!isAnswered() && Clock::now() < deadline) {
        const bool absent = connection_.isOpen() && !outbox_.hasBegun() && Clock::now() > opened_at_ + kConnectTime;
        if (absent) break;
        sleep(deadline - Clock::now());
        exchange();
    }
    if (!isAnswered() && inbox_.problem->empty()) *inbox_.problem = "the agent did not confirm the game's end in time";
    connection_.close(kConnectTime);
}

bool Link::maySend() const { return outbox_.hasUnsent() && unanswered_ < (outbox_.isOver() ? kUnansweredAtEnd : 1); }

void Link::exchange() {
    if (!connection_.isOpen()) {
        if (Clock::now() < reopen_at_) return;
        connection_.open();
        opened_at_ = Clock::now();
    }
    while (unanswered_ > 0) {
        const std::optional<std::string> text = connection_.receive();
        if (!text) break;
        --unanswered_;
        handle(*text);
    }
    if (isAnswered()) return;
    bool alive = !connection_.wasDropped();
    while (alive && maySend() && connection_.canSend()) {
        ++unanswered_;
        alive = connection_.send(outbox_.next());
    }
    if (!alive) startOver("lost the agent at " + address_, kConnectTime);
}

void Link::handle(const std::string& text) {
    const Outcome outcome = takeReply(text, address_, inbox_);
    if (outcome == Outcome::TellAgain) startOver(*inbox_.problem, kConnectTime);
    if (outcome == Outcome::Busy) startOver(*inbox_.problem, kBusyPause);
}

void Link::startOver(const std::string& problem, Clock::duration pause) {
    *inbox_.problem = problem;
    connection_.close();
    outbox_.rewind();
    unanswered_ = 0;
    reopen_at_ = opened_at_ + pause;
}

void Link::sleep(Clock::duration limit) {
    const auto rounded = std::chrono::ceil<milliseconds>(limit);
    connection_.await(maySend(), std::clamp(rounded, milliseconds{1}, kConnectTime / 4));
}

}  // namespace comsat::detail
