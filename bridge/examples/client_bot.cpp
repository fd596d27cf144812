// A client bot that lets Comsat choose among its builds, and prints each report in lock step.
#include <BWAPI.h>
#include <BWAPI/Client.h>

#include <chrono>
#include <comsat.hpp>
#include <iostream>
#include <thread>

namespace {

constexpr std::chrono::seconds kPatience(5);

void chooseBuild(comsat::Bridge& comsat) {
    comsat.wait(kPatience);
    const auto& response = comsat.response();
    const std::string build = response ? response->build.value_or("standard") : "standard";
    comsat.setBuild(build);
    std::cout << "Playing " << build << '\n';
    if (!response) std::cout << "No advice: " << comsat.problem() << '\n';
}

void playFrame(comsat::Bridge& comsat) {
    comsat.onFrame();
    comsat.wait(kPatience);  // for repeatable experiments; leave it out in a tournament
    const auto& advice = comsat.advice();
    if (advice && advice->frame == BWAPI::Broodwar->getFrameCount() && !advice->openings.empty()) {
        std::cout << "Frame " << advice->frame << ": " << advice->openings.front().name << '\n';
        if (advice->rush.alarm) std::cout << "Rush: " << advice->rush.reason << '\n';
    }
}

void handle(const BWAPI::Event& event, comsat::Bridge& comsat) {
    switch (event.getType()) {
        case BWAPI::EventType::MatchStart:
            comsat.onStart();
            chooseBuild(comsat);
            break;
        case BWAPI::EventType::UnitDestroy:
            comsat.onUnitDestroy(event.getUnit());
            break;
        case BWAPI::EventType::MatchFrame:
            playFrame(comsat);
            break;
        case BWAPI::EventType::MatchEnd:
            comsat.onEnd(event.isWinner(), kPatience);
            break;
        default:
            break;
    }
}

}  // namespace

int main() {
    comsat::Options options;
    options.repertoire = {{"standard"}, {"rush"}};
    options.on_sight = true;
    comsat::Bridge comsat(options);

    while (!BWAPI::BWAPIClient.connect()) std::this_thread::sleep_for(std::chrono::seconds(1));
    for (; BWAPI::BWAPIClient.isConnected(); BWAPI::BWAPIClient.update()) {
        for (const BWAPI::Event& event : BWAPI::Broodwar->getEvents()) handle(event, comsat);
    }
}
