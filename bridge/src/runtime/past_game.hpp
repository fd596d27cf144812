// One game of an opponent's history. comsat/agent/history.py defines it.
#pragma once

#include <chrono>
#include <map>

#include "json/json.hpp"
#include "runtime/numbers.hpp"

namespace comsat::detail::runtime {

/// Days from 1970 to the first of a month.
inline int daysUntil(int year, int month) {
    const int years = month > 2 ? year : year - 1;  // that begin in March, so that a leap day comes last
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * ((month + 9) % 12) + 2) / 5 - 719468;
}

/// Microseconds since 1970, of a time such as "2025-01-31T12:00:00.5Z" (RFC 3339).
inline std::int64_t timeFrom(const std::string& text) {
    std::size_t at = 0;
    const auto take = [&](std::string_view any) {
        require(at < text.size() && any.find(text[at]) != std::string_view::npos, "a time is wrong");
        return text[at++];
    };
    const auto number = [&](int digits, int least, int most, std::string_view then = {}) {
        int value = 0;
        while (digits-- > 0) value = value * 10 + take("0123456789") - '0';
        require(within(value, least, most), "a time is wrong");
        if (!then.empty()) take(then);
        return value;
    };
    const int year = number(4, 1, 9999, "-");
    const int month = number(2, 1, 12, "-");
    std::int64_t time = daysUntil(year, month) +
                        number(2, 1, daysUntil(year + month / 12, month % 12 + 1) - daysUntil(year, month), "Tt ") - 1;
    time = time * 24 + number(2, 0, 23, ":");
    time = time * 60 + number(2, 0, 59, ":");
    time = (time * 60 + number(2, 0, 59)) * 1000000;
    char next = take(".Zz+-");
    for (int worth = 100000; next == '.' || within(next, '0', '9'); worth /= 10) {
        next = take("0123456789Zz+-");
        if (within(next, '0', '9')) time += std::int64_t{worth} * (next - '0');
    }
    if (next == '+' || next == '-') {
        const int hours = number(2, 0, 23);
        if (text[at] == ':') ++at;
        time += std::int64_t{next == '+' ? -60000000 : 60000000} * (hours * 60 + number(2, 0, 59));
    }
    require(at == text.size(), "a time is wrong");
    return time;
}

inline std::string timeNow() {
    const auto since = std::chrono::system_clock::now().time_since_epoch();
    const std::int64_t time = std::chrono::duration_cast<std::chrono::microseconds>(since).count();
    const std::int64_t seconds = time / 1000000;
    int months = 1970 * 12;
    const auto first_day = [](int month) { return daysUntil(month / 12, month % 12 + 1); };
    while (first_day(months + 1) <= seconds / 86400) ++months;
    const auto two = [](std::int64_t number) { return std::to_string(100 + number).substr(1); };
    return std::to_string(months / 12) + "-" + two(months % 12 + 1) + "-" +
           two(seconds / 86400 - first_day(months) + 1) + "T" + two(seconds / 3600 % 24) + ":" +
           two(seconds / 60 % 60) + ":" + two(seconds % 60) + "." + std::to_string(1000000 + time % 1000000).substr(1) +
           "Z";
}

constexpr int kMostValue = 1000000;
constexpr int kMostCount = 1000;
constexpr int kKeptReports = 61;
constexpr int kKeptSteps = 11;

struct PastGame {
    /// Throws if the game is damaged.
    explicit PastGame(const Json& json)
        : id(json["game"].text()),
          time(timeFrom(json["time"].text())),
          frames(frameFrom(json["frames"])),
          race(json["race"].text()),
          enemy_race(json["enemy_race"].text()) {
        const List<std::string_view> races{"Unknown", "Protoss", "Terran", "Zerg"};
        require(races.find(race) > 0 && races.has(enemy_race), "a race is unknown");
        require(json.has("won") && json.has("build") && json["map"].text().size() < 1 << 20, "a key is missing");
        if (!json["won"].isNull()) won = json["won"].boolean();
        if (!json["build"].isNull()) build = json["build"].text();
        for (const Json& step : json["steps"].items()) steps.emplace_back(frameFrom(step[0]), step[1].text());
        json["evidence"].forEachMember([&](const std::string& name, const Json& it) {
            evidence.emplace_back(name, clip(it.number(), -1e9, 1e9));
        });
        json["finished_by"].forEachMember(
            [&](const std::string& name, const Json& it) { finished_by[name] = frameFrom(it); });
        if (!json["attack"].isNull()) {
            first_attack = frameFrom(json["attack"][0]);
            attack_peak = numbersFrom(json["attack"], 2, kMostValue)[1];
        }
        if (!json["pressure"].isNull()) pressure = numbersFrom(json["pressure"], kKeptReports, kMostValue);
        if (!json["rush"].isNull()) rush = frameFrom(json["rush"]);
        if (json.has("lost_workers")) lost_workers = numbersFrom(json["lost_workers"], kKeptSteps, kMostValue);
        if (json.has("army")) {
            json["army"].forEachMember(
                [&](const std::string& name, const Json& it) { army[name] = numbersFrom(it, kKeptSteps, kMostCount); });
        }
        if (!json.has("facts")) return;
        json["facts"].forEachMember([&](const std::string& name, const Json& it) {
            require(it.number() >= 0 && it.number() <= 1, "a chance is out of range");
            facts[name] = it.number();
        });
    }

    static int frameFrom(const Json& json) {
        require(within(json.integer(), 0, kMaxFrames) && json.integer() == json.number(), "a frame is out of range");
        return json.integer();
    }

    static List<double> numbersFrom(const Json& json, int longest, double most) {
        require(json.size() <= longest, "a list is too long");
        List<double> numbers;
        for (const Json& item : json.items()) {
            require(item.number() >= 0 && item.number() <= most, "a number is out of range");
            numbers.push_back(item.number());
        }
        return numbers;
    }

    std::string id;
    std::int64_t time;
    int frames;
    std::string race;
    std::string enemy_race;
    std::optional<bool> won;
    std::string build;  ///< or empty
    List<std::pair<int, std::string>> steps;
    List<std::pair<std::string, double>> evidence;
    std::map<std::string, int> finished_by;
    std::map<std::string, double> facts;
    std::optional<int> first_attack;
    double attack_peak = 0;
    std::optional<List<double>> pressure;
    int rush = 0;  ///< when one arrived, or 0
    std::map<std::string, List<double>> army;
    List<double> lost_workers;
};

}  // namespace comsat::detail::runtime
