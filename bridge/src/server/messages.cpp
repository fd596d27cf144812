#include "server/messages.hpp"

#include <stdexcept>

#include "json/reports.hpp"
#include "json/setup.hpp"
#include "rows/packing.hpp"

namespace comsat::detail {
namespace {

constexpr int kProtocol = 1;

Message message(const char* type, const std::string& game, Json fields) {
    fields.add("protocol", kProtocol);
    fields.add("type", type);
    fields.add("game", game);
    return {toUtf8(fields)};
}

struct Reply {
    std::string type;
    std::optional<Response> response;  ///< of `started`
    std::optional<Advice> advice;      ///< the last of `reports`
    std::string code;                  ///< of `error`, like `message`
    std::string message;
};

/// Throws if the text is no reply of this protocol.
Reply parseReply(const std::string& text) {
    const Json json = Json::parse(text);
    const auto text_of = [&](const char* key) { return json[key].isNull() ? std::string() : json[key].text(); };
    Reply reply{text_of("type"), {}, {}, text_of("code"), text_of("message")};
    if (!json["response"].isNull()) reply.response = responseFrom(json["response"]);
    if (reply.type == "reports") {
        if (json["reports"].size() > 0) reply.advice = adviceFrom(json["reports"].items().back());
    } else if (reply.type != "started" && reply.type != "ended" && reply.type != "error") {
        throw std::invalid_argument("its type is unknown");
    }
    return reply;
}

}  // namespace

Message startMessage(const std::string& game, const Setup& setup, const Options& options) {
    Json repertoire = Json::list();
    for (const Build& build : options.repertoire) repertoire.add(toJson(build));
    Json wanted = Json::object({{"features", options.features},
                                {"samples", options.samples},
                                {"repertoire", repertoire},
                                {"remember", options.remember}});
    if (options.on_sight) wanted.add("on_sight", true);
    if (!options.facts.empty()) wanted.add("facts", options.facts);
    Message parts = message("start", game,
                            Json::object({{"player", setup.player},
                                          {"players", Json::list({toJson(setup.players[0]), toJson(setup.players[1])})},
                                          {"map", toJson(setup.map)},
                                          {"options", wanted}}));
    appendRecords(parts.emplace_back(), setup.map.neutrals);
    parts.insert(parts.end(), {setup.map.walkable, setup.map.buildable, setup.map.ground_height});
    return parts;
}

Message rowsMessage(const std::string& game, Stretch stretch) {
    Json fields = Json::object({{"after", stretch.after}, {"frame", stretch.frame}});
    if (stretch.build) fields.add("build", *stretch.build);
    Message parts = message("rows", game, std::move(fields));
    for (Bytes& table : stretch.tables) parts.push_back(std::move(table));
    return parts;
}

Message endMessage(const std::string& game, std::optional<int> winner, bool left) {
    return message("end", game, Json::object({{"winner", winner}, {"left", left}}));
}

Outcome takeReply(const std::string& text, const std::string& sender, Inbox inbox) {
    Reply reply;
    try {
        reply = parseReply(text);
    } catch (const std::exception& error) {
        throw std::runtime_error("cannot read the reply from " + sender + ": " + error.what());
    }
    if (reply.type == "error") {
        *inbox.problem = "the agent said " + reply.code + ": " + reply.message;
        if (reply.code == "busy") return Outcome::Busy;
        if (reply.code == "unknown_game" || reply.code == "out_of_step") return Outcome::TellAgain;
        throw std::runtime_error(*inbox.problem);
    }
    inbox.problem->clear();
    // An agent that is catching up repeats old advice, which must not replace newer.
    std::optional<Advice>& latest = *inbox.advice;
    if (reply.advice && (!latest || reply.advice->frame > latest->frame)) {
        *inbox.response = reply.advice->response;
        latest = std::move(reply.advice);
    } else if (reply.response && !latest) {
        *inbox.response = std::move(reply.response);
    } else {
        return Outcome::Taken;
    }
    return Outcome::NewAdvice;
}

}  // namespace comsat::detail
