#include "bwapi/overlay.hpp"

#include <algorithm>
#include <cmath>

namespace comsat::detail {
namespace {

constexpr std::size_t kListed = 3;
constexpr double kFactShownFrom = 0.3;
// What fits across the screen; BWAPI's own buffer holds little more.
constexpr std::size_t kLineBytes = 110;

std::string percent(double probability) { return std::to_string(std::lround(probability * 100)) + "%"; }

std::string gameTime(int frame) {
    const long seconds = std::lround(frame * 0.042);
    return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") + std::to_string(seconds % 60);
}

std::string unitLabel(const std::string& name) {
    std::string label = name.substr(name.find('_') + 1);
    std::replace(label.begin(), label.end(), '_', ' ');
    return label;
}

void appendFacts(const Advice& advice, std::vector<std::string>& lines) {
    std::vector<std::pair<std::string, double>> facts(advice.facts.begin(), advice.facts.end());
    std::stable_sort(facts.begin(), facts.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    facts.resize(std::min(kListed, facts.size()));
    for (const auto& [name, probability] : facts) {
        if (probability < kFactShownFrom) break;
        std::string& line = lines.emplace_back(name + " " + percent(probability));
        if (const auto reason = advice.fact_reasons.find(name); reason != advice.fact_reasons.end()) {
            line += ": " + reason->second;
        }
    }
}

void appendAttack(const Attack& attack, std::vector<std::string>& lines) {
    if (attack.probability <= 0) return;
    std::string& line = lines.emplace_back("Attack within a minute " + percent(attack.probability));
    if (attack.likely_frame) line += ", likely at " + gameTime(*attack.likely_frame);
    line += ", worth " + std::to_string(std::lround(attack.value));
}

void appendRush(const Advice& advice, std::vector<std::string>& lines) {
    const Rush& rush = advice.rush;
    if (!rush.alarm) return;
    std::string& line = lines.emplace_back("RUSH " + percent(rush.probability));
    if (rush.likely_frame > advice.frame) line += ", likely at " + gameTime(rush.likely_frame.value_or(0));
    line += ": " + rush.reason;
}

void appendAdvice(const Advice& advice, std::vector<std::string>& lines) {
    lines.push_back("Comsat at " + gameTime(advice.frame) + ": " + percent(advice.win_probability) + " to win");
    for (std::size_t rank = 0; rank < std::min(kListed, advice.openings.size()); ++rank) {
        lines.push_back("  " + percent(advice.openings[rank].probability) + " " + advice.openings[rank].name);
    }
    lines.push_back("  " + advice.reason + (advice.unfamiliar ? " (unfamiliar)" : ""));
    appendFacts(advice, lines);
    appendRush(advice, lines);
    appendAttack(advice.attack, lines);
    if (advice.risk >= kFactShownFrom) lines.push_back("Risk to our workers " + percent(advice.risk));

    // Those that can still be prepared for.
    std::size_t listed = 0;
    for (const Threat& threat : advice.threats) {
        if (!threat.earliest_frame || *threat.earliest_frame <= advice.frame || listed++ >= kListed) continue;
        lines.push_back(unitLabel(threat.unit) + " " + percent(threat.probability) + ", from " +
                        gameTime(*threat.earliest_frame));
    }
    if (advice.deadlines.detection) lines.push_back("Detection by " + gameTime(*advice.deadlines.detection));
    if (advice.deadlines.anti_air) lines.push_back("Anti-air by " + gameTime(*advice.deadlines.anti_air));

    const Response& response = advice.response;
    std::string plan = response.army.empty() ? "Play " + response.build.value_or(response.name) : "Build";
    for (const auto& [unit, count] : response.army) plan += " " + std::to_string(count) + " " + unitLabel(unit);
    lines.push_back(plan);
}

}  // namespace

std::vector<std::string> overlayLines(const std::optional<Advice>& advice, const std::string& problem) {
    std::vector<std::string> lines;
    if (!problem.empty()) lines.push_back("Comsat: " + problem);
    if (advice) appendAdvice(*advice, lines);
    for (std::string& line : lines) line.resize(std::min(line.size(), kLineBytes));
    return lines;
}

}  // namespace comsat::detail
