// A client bot that uses every member of comsat.hpp in release 0.1.0. It exits with 0 if it was advised.
#include <BWAPI.h>
#include <BWAPI/Client.h>

#include <chrono>
#include <comsat.hpp>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace {

constexpr std::chrono::seconds kPatience(120);

/// Compiles only while the fields have this very type.
template <class Expected, class... Actual>
void have(const Actual&... /*fields*/) {
    static_assert((std::is_same_v<Expected, Actual> && ...));
}

void read(const comsat::Response& it) {
    have<std::string>(it.opening, it.name, it.reason, it.army_reason, it.build_reason);
    have<double>(it.win_rate, it.low, it.high);
    have<int>(it.games);
    have<bool>(it.decisive);
    have<std::map<std::string, int>>(it.army);
    have<std::optional<std::string>>(it.build);
}

bool isFilled(const comsat::Advice& it) {
    have<int>(it.player, it.frame);
    have<std::string>(it.view, it.reason);
    have<double>(it.win_probability);
    have<bool>(it.unfamiliar);
    have<std::vector<comsat::Candidate>>(it.openings, it.archetypes);
    have<comsat::Deadlines>(it.deadlines);
    have<std::optional<int>>(it.deadlines.detection, it.deadlines.anti_air);
    have<std::map<std::string, double>>(it.army, it.features);
    have<std::vector<std::map<std::string, int>>>(it.army_samples);
    for (const comsat::WinFactor& factor : it.win_factors) {
        have<std::string>(factor.name, factor.text);
        have<double>(factor.weight);
    }
    for (const comsat::Candidate& opening : it.openings) {
        have<std::string>(opening.id, opening.name);
        have<double>(opening.probability);
    }
    for (const comsat::Threat& threat : it.threats) {
        have<std::string>(threat.unit);
        have<double>(threat.probability);
        have<std::optional<int>>(threat.earliest_frame, threat.likely_frame);
    }
    read(it.response);
    return it.view == "fog" && !it.openings.empty() && !it.threats.empty() && !it.army.empty() &&
           !it.features.empty() && it.army_samples.size() == 2;
}

/// Whether the bridge did its part.
bool handle(const BWAPI::Event& event, comsat::Bridge& comsat) {
    switch (event.getType()) {
        case BWAPI::EventType::MatchStart: {
            comsat.onStart();
            const std::optional<comsat::Response>& response = comsat.response();
            return comsat.wait(kPatience) && response && response->build && comsat.setBuild(*response->build);
        }
        case BWAPI::EventType::UnitDestroy:
            comsat.onUnitDestroy(event.getUnit());
            return true;
        case BWAPI::EventType::MatchFrame: {
            comsat.onFrame();
            const std::optional<comsat::Advice>& advice = comsat.advice();
            return comsat.wait(kPatience) && advice && isFilled(*advice);
        }
        case BWAPI::EventType::MatchEnd:
            comsat.draw();
            comsat.draw(20, 20);
            comsat.onEnd(event.isWinner(), kPatience);
            comsat.onEnd(event.isWinner());
            return true;
        default:
            return true;
    }
}

}  // namespace

int main() {
    comsat::Options options;
    options.address = "";
    options.features = true;
    options.samples = 2;
    options.repertoire = {{"FD", "T.factory.expand"}, comsat::Build{"BBS"}};
    options.remember = false;
    have<std::string>(options.repertoire.front().name, options.repertoire.front().opening);
    // The order of the options is released too.
    comsat::Bridge comsat(
        comsat::Options{options.address, options.features, options.samples, options.repertoire, options.remember});
    const comsat::Bridge unused;

    if (!BWAPI::BWAPIClient.connect()) return 1;
    int events = 0;
    for (; BWAPI::BWAPIClient.isConnected(); BWAPI::BWAPIClient.update()) {
        for (const BWAPI::Event& event : BWAPI::Broodwar->getEvents()) {
            if (!handle(event, comsat)) {
                const std::string& problem = comsat.problem();
                std::cerr << "No advice: " << problem << '\n';
                return 1;
            }
            ++events;
        }
    }
    return events > 0 && !unused.advice() ? 0 : 1;
}
