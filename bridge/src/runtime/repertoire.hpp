// The bot's own builds and facts, from its options or else from the model: check_repertoire of agent/repertoire.py.
#pragma once

#include "json/reports.hpp"
#include "runtime/model.hpp"

namespace comsat::detail::runtime {

inline std::string lowerCase(std::string text) {
    for (char& letter : text) letter = within(letter, 'A', 'Z') ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

inline void checkPurposes(const Model& model, Build& build) {
    const List<std::string> known = model.root().lines("fact_names");
    for (auto* facts : {&build.good_against, &build.never_against}) {
        for (std::string& fact : *facts) {
            if (known.has(fact)) continue;
            const auto alike = keep(known, [&](const std::string& it) { return lowerCase(it) == lowerCase(fact); });
            if (alike.count() != 1)
                throw std::invalid_argument(
                    "the build '" + build.name + "' names '" + fact + "', which is " +
                    (alike.empty() ? "no fact" : "spelled as none of the facts that it may be"));
            fact = alike[0];
        }
    }
    const auto& good = build.good_against;
    require(std::find_first_of(good.begin(), good.end(), build.never_against.begin(), build.never_against.end()) ==
                good.end(),
            "a build is both good against a fact and never against it");
}

/// Each opening and fact is spelled as Comsat does.
inline List<Build> repertoireOf(const Model& model, const Options& options) {
    List<Build> builds;
    builds.assign(options.repertoire.begin(), options.repertoire.end());
    for (int at = 0; options.repertoire.empty() && at < model.root()["repertoire"].count(); ++at)
        builds.push_back(buildFrom(model.root()["repertoire"][at].json()));
    const Part k = model.constants("agent.repertoire");
    require(builds.count() <= k.whole("MAX_BUILDS"), "the repertoire has too many builds");
    const List<std::string> ids = model.root().lines("opening_ids");
    List<std::string> names;
    for (Build& build : builds) {
        const std::string& name = build.name;
        const auto letters = std::count_if(name.begin(), name.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
        const bool plain = std::none_of(name.begin(), name.end(), [](char byte) { return within(byte, 0, 31); });
        require(letters > 0 && letters <= k.whole("MAX_NAME") && plain,
                "a build's name is empty or too long, or has a control character");
        if (names.has(name)) throw std::invalid_argument("the build '" + name + "' is named twice");
        names.push_back(name);
        checkPurposes(model, build);
        if (build.opening.empty()) continue;
        const auto spelled =
            keep(ids, [&](const std::string& id) { return lowerCase(id) == lowerCase(build.opening); });
        if (spelled.empty())
            throw std::invalid_argument("'" + build.opening + "' is no opening's id; `comsat model show` lists them");
        build.opening = spelled[0];
    }
    return builds;
}

/// Only Python reads the words of a fact, so a bot's own must have gone into the model.
inline void checkOwnFacts(const Model& model, const Options& options) {
    const auto bare = [](std::string text) {
        text.erase(std::remove_if(text.begin(), text.end(), [](char byte) { return !within(byte, '!', '~'); }),
                   text.end());
        return text;
    };
    require(bare(options.facts).empty() || bare(options.facts) == bare(model.root().text("own_facts")),
            "it lacks the facts of Options::facts: give their file to `comsat export --facts`");
}

}  // namespace comsat::detail::runtime
