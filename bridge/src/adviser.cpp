#include "adviser.hpp"

#include <random>

namespace comsat::detail {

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

}  // namespace comsat::detail
