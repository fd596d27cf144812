#pragma once

#include "comsat.hpp"

namespace comsat::detail {

/// The lines that Bridge::draw shows.
std::vector<std::string> overlayLines(const std::optional<Advice>& advice, const std::string& problem);

}  // namespace comsat::detail
