#include <stdexcept>

#include "adviser.hpp"

namespace comsat::detail {

std::unique_ptr<Adviser> makeAgent(const Setup& /*setup*/, const Options& options, Inbox /*inbox*/) {
    throw std::invalid_argument(options.model + ": this version cannot run a model in process yet");
}

}  // namespace comsat::detail
