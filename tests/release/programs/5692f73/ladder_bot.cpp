// Uses what comsat.hpp gained in this release, through comsat::embedded: ladder_bot MODEL READ_DIR WRITE_DIR
// It prints a line of names and numbers for every tenth report.
#include <BWAPI.h>
#include <BWAPI/Client.h>

#include <comsat.hpp>
#include <iostream>
#include <type_traits>

namespace {

/// Compiles only while the fields have this very type.
template <class Expected, class... Actual>
void have(const Actual&... /*fields*/) {
    static_assert((std::is_same_v<Expected, Actual> && ...));
}

void read(const comsat::Advice& it) {
    have<std::map<std::string, double>>(it.facts);
    have<std::map<std::string, std::string>>(it.fact_reasons);
    have<double>(it.attack.probability, it.attack.value, it.needs.detection.probability);
    have<std::optional<int>>(it.attack.likely_frame, it.needs.anti_air.likely_frame);
    for (const comsat::ResearchThreat& research : it.research) {
        have<std::string>(research.name);
        have<double>(research.probability);
        have<std::optional<int>>(research.earliest_frame, research.likely_frame);
    }
    const comsat::Defend defend = it.response.defend.value_or(comsat::Defend{0, 0, {}, 0, true, {}, ""});
    have<int>(defend.frame, defend.value, defend.strength);
    have<std::map<std::string, int>>(defend.units, defend.build);
    have<bool>(defend.holds);
    have<std::string>(defend.reason);
    const comsat::Scout scout = it.response.scout.value_or(comsat::Scout{"", 0, 0, ""});
    have<std::string>(scout.place, scout.question);
    have<int>(scout.x, scout.y);
    std::cout << "frame " << it.frame << " win_probability " << it.win_probability << " greedy "
              << it.facts.at("greedy") << " hatchery_first " << it.facts.at("hatchery_first") << " attack "
              << it.attack.probability << " anti_air " << it.needs.anti_air.probability << " research "
              << it.research.size() << '\n';
}

}  // namespace

int main(int /*count*/, char** arguments) {
    static_assert(std::is_same_v<decltype(comsat::exportedModel()), std::string_view>);
    comsat::Options options;
    options.repertoire = {{"BBS", "", {"hatchery_first"}, {"early_pool"}}};
    have<std::vector<std::string>>(options.repertoire[0].good_against, options.repertoire[0].never_against);
    have<std::string>(options.facts, options.model, options.read_dir, options.write_dir);
    have<std::string_view>(options.model_bytes);
    // The order of the options is released too.
    comsat::Bridge comsat(
        comsat::Options{"", false, 0, options.repertoire, true, "", arguments[1], {}, arguments[2], arguments[3]});

    if (!BWAPI::BWAPIClient.connect()) return 1;
    for (; BWAPI::BWAPIClient.isConnected(); BWAPI::BWAPIClient.update()) {
        for (const BWAPI::Event& event : BWAPI::Broodwar->getEvents()) {
            if (event.getType() == BWAPI::EventType::MatchStart) {
                comsat.onStart();
                comsat.setBuild("BBS");
            } else if (event.getType() == BWAPI::EventType::UnitDestroy) {
                comsat.onUnitDestroy(event.getUnit());
            } else if (event.getType() == BWAPI::EventType::MatchFrame) {
                comsat.onFrame();
                if (comsat.advice() && BWAPI::Broodwar->getFrameCount() % 2400 == 0) read(*comsat.advice());
            } else if (event.getType() == BWAPI::EventType::MatchEnd) {
                comsat.resign();
                comsat.onEnd(false);
            }
        }
    }
    std::cerr << comsat.problem();
    return comsat.problem().empty() ? 0 : 1;
}
