#include "server/outbox.hpp"

#include <algorithm>

namespace comsat::detail {

Outbox::Outbox(const Setup& setup, const Options& options)
    : game_(newGameId()),
      repertoire_(options.repertoire),
      start_(startMessage(game_, setup, options)),
      journal_(options.on_sight ? kSightingFrames : kReportFrames) {}

bool Outbox::setBuild(const std::string& name) {
    const auto is_named = [&](const Build& build) { return build.name == name; };
    if (std::none_of(repertoire_.begin(), repertoire_.end(), is_named)) return false;
    if (name != build_) journal_.setBuild(name);
    build_ = name;
    return true;
}

void Outbox::end(std::optional<int> winner, std::chrono::milliseconds /*limit*/) {
    journal_.close();
    end_ = endMessage(game_, winner, left_);
}

Message Outbox::next() {
    if (!told_.start) {
        told_.start = true;
        return start_;
    }
    if (told_.frame < dueFrame()) {
        Stretch stretch = journal_.stretchAfter(told_.frame);
        told_.frame = stretch.frame;
        return rowsMessage(game_, std::move(stretch));
    }
    told_.end = true;
    return end_;
}

}  // namespace comsat::detail
