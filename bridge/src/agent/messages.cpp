#include "agent/messages.hpp"

#include <stdexcept>

#include "rows/header_json.hpp"
#include "rows/packing.hpp"

namespace comsat::detail {
namespace {

constexpr int kProtocol = 1;

Message message(const char* type, const std::string& game, Json fields) {
    fields["protocol"] = kProtocol;
    fields["type"] = type;
    fields["game"] = game;
    return {toUtf8(fields)};
}

/// Copies the keys of one JSON object into fields. A key that is absent or null leaves its field alone.
class Fields {
public:
    explicit Fields(const Json& object) : object_(&object) {
        if (!object.is_object()) throw std::invalid_argument("an object was expected");
    }

    template <class Value>
    void operator()(const char* key, Value& field) const {
        const auto found = object_->find(key);
        if (found != object_->end() && !found->is_null()) read(*found, field);
    }

private:
    template <class Value>
    static void read(const Json& json, Value& value) {
        json.get_to(value);
    }

    // A number that does not fit would be undefined behaviour in the library's own conversion.
    static void read(const Json& json, int& value) {
        const auto number = json.get<double>();
        if (number < INT32_MIN || number > INT32_MAX) throw std::out_of_range("a whole number is too large");
        value = static_cast<int>(number);
    }

    template <class Value>
    static void read(const Json& json, std::optional<Value>& value) {
        Value present{};
        read(json, present);
        value = std::move(present);
    }

    template <class Value>
    static void read(const Json& json, std::vector<Value>& values) {
        for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, values.emplace_back());
    }

    template <class Value>
    static void read(const Json& json, std::map<std::string, Value>& values) {
        for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
            if (!item.is_null()) read(item, values[key]);
        }
    }

    static void read(const Json& json, WinFactor& factor) {
        const Fields take(json);
        take("name", factor.name);
        take("text", factor.text);
        take("weight", factor.weight);
    }

    static void read(const Json& json, Candidate& candidate) {
        const Fields take(json);
        take("id", candidate.id);
        take("name", candidate.name);
        take("probability", candidate.probability);
    }

    static void read(const Json& json, Threat& threat) {
        const Fields take(json);
        take("unit", threat.unit);
        take("probability", threat.probability);
        take("earliest_frame", threat.earliest_frame);
        take("likely_frame", threat.likely_frame);
    }

    static void read(const Json& json, Deadlines& deadlines) {
        const Fields take(json);
        take("detection", deadlines.detection);
        take("anti_air", deadlines.anti_air);
    }

    static void read(const Json& json, ResearchThreat& research) {
        const Fields take(json);
        take("name", research.name);
        take("probability", research.probability);
        take("earliest_frame", research.earliest_frame);
        take("likely_frame", research.likely_frame);
    }

    static void read(const Json& json, Attack& attack) {
        const Fields take(json);
        take("probability", attack.probability);
        take("likely_frame", attack.likely_frame);
        take("value", attack.value);
    }

    static void read(const Json& json, Need& need) {
        const Fields take(json);
        take("probability", need.probability);
        take("likely_frame", need.likely_frame);
    }

    static void read(const Json& json, Needs& needs) {
        const Fields take(json);
        take("detection", needs.detection);
        take("anti_air", needs.anti_air);
    }

    static void read(const Json& json, Response& response) {
        const Fields take(json);
        take("opening", response.opening);
        take("name", response.name);
        take("win_rate", response.win_rate);
        take("low", response.low);
        take("high", response.high);
        take("games", response.games);
        take("decisive", response.decisive);
        take("reason", response.reason);
        take("army", response.army);
        take("army_reason", response.army_reason);
        take("build", response.build);
        take("build_reason", response.build_reason);
    }

    const Json* object_;
};

Advice parseReport(const Json& report) {
    Advice advice;
    const Fields take(report);
    take("player", advice.player);
    take("frame", advice.frame);
    take("view", advice.view);
    take("win_probability", advice.win_probability);
    take("win_factors", advice.win_factors);
    take("openings", advice.openings);
    take("reason", advice.reason);
    take("unfamiliar", advice.unfamiliar);
    take("response", advice.response);
    take("threats", advice.threats);
    take("deadlines", advice.deadlines);
    take("army", advice.army);
    take("army_samples", advice.army_samples);
    take("archetypes", advice.archetypes);
    take("features", advice.features);
    take("facts", advice.facts);
    take("fact_reasons", advice.fact_reasons);
    take("attack", advice.attack);
    take("research", advice.research);
    take("needs", advice.needs);
    return advice;
}

}  // namespace

Message startMessage(const std::string& game, const Setup& setup, const Options& options) {
    Json repertoire = Json::array();
    for (const Build& build : options.repertoire) {
        repertoire.push_back(Json::object({{"name", build.name}}));
        if (!build.opening.empty()) repertoire.back()["opening"] = build.opening;
    }
    Json wanted{{"features", options.features},
                {"samples", options.samples},
                {"repertoire", repertoire},
                {"remember", options.remember}};
    if (!options.facts.empty()) wanted["facts"] = options.facts;
    Message parts = message("start", game,
                            {{"player", setup.player},
                             {"players", Json::array({toJson(setup.players[0]), toJson(setup.players[1])})},
                             {"map", toJson(setup.map)},
                             {"options", wanted}});
    appendRecords(parts.emplace_back(), setup.map.neutrals);
    parts.insert(parts.end(), {setup.map.walkable, setup.map.buildable, setup.map.ground_height});
    return parts;
}

Message rowsMessage(const std::string& game, Stretch stretch) {
    Json fields{{"after", stretch.after}, {"frame", stretch.frame}};
    if (stretch.build) fields["build"] = *stretch.build;
    Message parts = message("rows", game, std::move(fields));
    for (Bytes& table : stretch.tables) parts.push_back(std::move(table));
    return parts;
}

Message endMessage(const std::string& game, std::optional<int> winner) {
    return message("end", game, Json::object({{"winner", winner ? Json(*winner) : Json()}}));
}

Reply parseReply(const std::string& text) {
    const Json json = Json::parse(text);
    Reply reply;
    const Fields take(json);
    take("type", reply.type);
    take("code", reply.code);
    take("message", reply.message);
    take("response", reply.response);
    if (reply.type == "reports") {
        const auto& reports = json.at("reports").get_ref<const Json::array_t&>();
        if (!reports.empty()) reply.advice = parseReport(reports.back());
    } else if (reply.type != "started" && reply.type != "ended" && reply.type != "error") {
        throw std::invalid_argument("its type is unknown");
    }
    return reply;
}

}  // namespace comsat::detail
