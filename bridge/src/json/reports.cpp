#include "json/reports.hpp"

namespace comsat::detail {
namespace {

// Each key is named once, for reading and for writing.

template <class Visit>
void forEachKey(WinFactor& it, const Visit& visit) {
    visit("name", it.name);
    visit("text", it.text);
    visit("weight", it.weight);
}

template <class Visit>
void forEachKey(Candidate& it, const Visit& visit) {
    visit("id", it.id);
    visit("name", it.name);
    visit("probability", it.probability);
}

template <class Visit>
void forEachKey(Threat& it, const Visit& visit) {
    visit("unit", it.unit);
    visit("probability", it.probability);
    visit("earliest_frame", it.earliest_frame);
    visit("likely_frame", it.likely_frame);
}

template <class Visit>
void forEachKey(Deadlines& it, const Visit& visit) {
    visit("detection", it.detection);
    visit("anti_air", it.anti_air);
}

template <class Visit>
void forEachKey(ResearchThreat& it, const Visit& visit) {
    visit("name", it.name);
    visit("probability", it.probability);
    visit("earliest_frame", it.earliest_frame);
    visit("likely_frame", it.likely_frame);
}

template <class Visit>
void forEachKey(Attack& it, const Visit& visit) {
    visit("probability", it.probability);
    visit("likely_frame", it.likely_frame);
    visit("value", it.value);
}

template <class Visit>
void forEachKey(Rush& it, const Visit& visit) {
    visit("probability", it.probability);
    visit("alarm", it.alarm);
    visit("likely_frame", it.likely_frame);
    visit("reason", it.reason);
}

template <class Visit>
void forEachKey(Need& it, const Visit& visit) {
    visit("probability", it.probability);
    visit("likely_frame", it.likely_frame);
}

template <class Visit>
void forEachKey(Needs& it, const Visit& visit) {
    visit("detection", it.detection);
    visit("anti_air", it.anti_air);
}

template <class Visit>
void forEachKey(DefendOrder& it, const Visit& visit) {
    visit("unit", it.unit);
    visit("have", it.have);
    visit("start_by", it.start_by);
}

template <class Visit>
void forEachKey(Defend& it, const Visit& visit) {
    visit("frame", it.frame);
    visit("value", it.value);
    visit("units", it.units);
    visit("strength", it.strength);
    visit("holds", it.holds);
    visit("build", it.build);
    visit("reason", it.reason);
    visit("orders", it.orders);
}

template <class Visit>
void forEachKey(Scout& it, const Visit& visit) {
    visit("place", it.place);
    visit("x", it.x);
    visit("y", it.y);
    visit("question", it.question);
}

template <class Visit>
void forEachKey(Response& it, const Visit& visit) {
    visit("opening", it.opening);
    visit("name", it.name);
    visit("win_rate", it.win_rate);
    visit("low", it.low);
    visit("high", it.high);
    visit("games", it.games);
    visit("decisive", it.decisive);
    visit("reason", it.reason);
    visit("army", it.army);
    visit("army_reason", it.army_reason);
    visit("build", it.build);
    visit("build_reason", it.build_reason);
    visit("defend", it.defend);
    visit("scout", it.scout);
}

template <class Visit>
void forEachKey(Advice& it, const Visit& visit) {
    visit("player", it.player);
    visit("frame", it.frame);
    visit("view", it.view);
    visit("win_probability", it.win_probability);
    visit("win_factors", it.win_factors);
    visit("openings", it.openings);
    visit("reason", it.reason);
    visit("unfamiliar", it.unfamiliar);
    visit("response", it.response);
    visit("threats", it.threats);
    visit("deadlines", it.deadlines);
    visit("army", it.army);
    visit("army_samples", it.army_samples);
    visit("archetypes", it.archetypes);
    visit("features", it.features);
    visit("facts", it.facts);
    visit("fact_reasons", it.fact_reasons);
    visit("attack", it.attack);
    visit("research", it.research);
    visit("needs", it.needs);
    visit("rush", it.rush);
    visit("risk", it.risk);
}

template <class Visit>
void forEachKey(Build& it, const Visit& visit) {
    visit("name", it.name);
    visit("opening", it.opening);
    visit("good_against", it.good_against);
    visit("never_against", it.never_against);
}

struct ReportReader {
    static void read(const Json& json, bool& value) { value = json.boolean(); }
    static void read(const Json& json, int& value) { value = json.integer(); }
    static void read(const Json& json, double& value) { value = json.number(); }
    static void read(const Json& json, std::string& value) { value = json.text(); }

    template <class Value>
    static void read(const Json& json, std::optional<Value>& value) {
        Value present{};
        read(json, present);
        value = std::move(present);
    }

    template <class Value>
    static void read(const Json& json, std::vector<Value>& values) {
        for (const Json& item : json.items()) read(item, values.emplace_back());
    }

    template <class Value>
    static void read(const Json& json, std::map<std::string, Value>& values) {
        json.forEachMember([&](const std::string& key, const Json& item) {
            if (!item.isNull()) read(item, values[key]);
        });
    }

    template <class Struct>
    static void read(const Json& json, Struct& value) {
        forEachKey(value, [&](const char* key, auto& field) {
            if (!json[key].isNull()) ReportReader::read(json[key], field);
        });
    }
};

/// It takes values that it could change only to share forEachKey with the reader.
struct ReportWriter {
    static Json write(bool& value) { return value; }
    static Json write(int& value) { return value; }
    static Json write(double& value) { return value; }
    static Json write(std::string& value) { return value; }

    template <class Value>
    static Json write(std::optional<Value>& value) {
        return value ? write(*value) : Json();
    }

    template <class Value>
    static Json write(std::vector<Value>& values) {
        Json json = Json::list();
        for (Value& value : values) json.add(write(value));
        return json;
    }

    template <class Value>
    static Json write(std::map<std::string, Value>& values) {
        Json json = Json::object();
        for (auto& entry : values) json.add(entry.first, write(entry.second));
        return json;
    }

    template <class Struct>
    static Json write(Struct& value) {
        Json json = Json::object();
        forEachKey(value, [&](const char* key, auto& field) { json.add(key, ReportWriter::write(field)); });
        return json;
    }
};

}  // namespace

Json toJson(const Advice& advice) {
    Advice copy = advice;
    Json json = Json::object();
    forEachKey(copy, [&](std::string key, auto& field) {
        if (key != "features" || !advice.features.empty()) json.add(std::move(key), ReportWriter::write(field));
    });
    return json;
}

Json toJson(const Response& response) {
    Response copy = response;
    return ReportWriter::write(copy);
}

Json toJson(const Build& build) {
    Build copy = build;
    Json json = Json::object();
    forEachKey(copy, [&](std::string key, auto& field) {
        if (key == "name" || !field.empty()) json.add(std::move(key), ReportWriter::write(field));
    });
    return json;
}

Build buildFrom(const Json& json) {
    Build build;
    ReportReader::read(json, build);
    return build;
}

Advice adviceFrom(const Json& json) {
    Advice advice;
    ReportReader::read(json, advice);
    return advice;
}

Response responseFrom(const Json& json) {
    Response response;
    ReportReader::read(json, response);
    return response;
}

}  // namespace comsat::detail
