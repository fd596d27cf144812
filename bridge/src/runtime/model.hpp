// The file that `comsat export` writes: a JSON tree, whose arrays lie after it. docs/formats.md defines it.
#pragma once

#include <type_traits>

#include "comsat.hpp"
#include "json/json.hpp"
#include "runtime/files.hpp"
#include "runtime/migration.hpp"
#include "runtime/old_defence.hpp"

namespace comsat::detail::runtime {

constexpr std::string_view kModelMagic = "COMSAT-RUNTIME\r\n";
constexpr std::uint32_t kModelVersion = 2;
constexpr int kMostModelBytes = 32 << 20;
constexpr int kLargestWhole = 1 << 24;  // in a model, so that a few can be added up safely

/// A place in the tree. It lasts as long as its Model.
class Part {
public:
    Part(const Json& json, std::string_view arrays) : json_(&json), arrays_(arrays) {}

    Part operator[](std::string_view key) const {
        const Json& member = (*json_)[key];
        if (member.isNull()) throw std::invalid_argument("the model lacks " + std::string(key));
        return {member, arrays_};
    }
    Part operator[](int index) const { return {(*json_)[index], arrays_}; }
    bool has(std::string_view key) const { return !(*json_)[key].isNull(); }
    int count() const { return json_->size(); }
    const Json& json() const { return *json_; }

    double real() const { return json_->number(); }
    int whole() const { return std::abs(real()) <= kLargestWhole ? json_->integer() : (outOfRange(), 0); }
    const std::string& text() const { return json_->text(); }
    double real(std::string_view key) const { return (*this)[key].real(); }
    int whole(std::string_view key) const { return (*this)[key].whole(); }
    const std::string& text(std::string_view key) const { return (*this)[key].text(); }

    /// An array is stored as its type, its rows, its columns and its offset.
    template <class Value>
    Grid<Value> grid(std::string_view key) const {
        const Part entry = (*this)[key];
        Grid<Value> values(entry[1].whole(), entry[2].whole());
        const std::string_view bytes = arrays_.substr(static_cast<std::size_t>(entry[3].json().integer()));
        const std::string& type = entry[0].text();
        if (type == "i1") {
            read<std::int8_t>(bytes, values.cells);
        } else if (type == "i2") {
            read<std::int16_t>(bytes, values.cells);
        } else if (type == "i4") {
            read<std::int32_t>(bytes, values.cells);
        } else {
            require(type == "f4" || type == "f8", "an array's type is unknown");
            type == "f4" ? read<float>(bytes, values.cells) : read<double>(bytes, values.cells);
        }
        return values;
    }
    List<int> wholes(std::string_view key) const { return grid<int>(key).cells; }
    List<double> reals(std::string_view key) const { return grid<double>(key).cells; }

    /// A few numbers are stored as a list in the tree.
    List<double> numbers(std::string_view key) const {
        List<double> found;
        for (const Json& item : (*this)[key].json().items()) found.push_back(item.number());
        return found;
    }

    /// Lists of indices are stored as rows that are filled up with -1.
    List<List<int>> ragged(std::string_view key) const {
        const Grid<int> filled = grid<int>(key);
        List<List<int>> rows(filled.columns > 0 ? filled.rows : 0);
        for (int at = 0; at < filled.cells.count(); ++at) {
            if (filled.cells[at] >= 0) rows[at / filled.columns].push_back(filled.cells[at]);
        }
        return rows;
    }

    /// Many texts are stored as the lines of one.
    List<std::string> lines(std::string_view key) const {
        List<std::string> found;
        const std::string& all = text(key);
        for (std::size_t begin = 0, end = 0; (end = all.find('\n', begin)) != std::string::npos; begin = end + 1) {
            found.push_back(all.substr(begin, end - begin));
        }
        return found;
    }

    /// The text of `key`, with each pair of braces replaced by the next of `words`.
    std::string say(std::string_view key, std::initializer_list<std::string_view> words = {}) const {
        std::string_view rest = text(key);
        std::string said;
        for (const std::string_view word : words) {
            said.append(rest.substr(0, rest.find('{'))).append(word);
            rest.remove_prefix(rest.find('}') + 1);
        }
        return said.append(rest);
    }

private:
    template <class Stored, class Value>
    static void read(std::string_view bytes, List<Value>& values) {
        constexpr double kLargest = std::is_floating_point_v<Value> ? 1e30 : sizeof(Value) == 2 ? 32767 : kLargestWhole;
        require(values.size() <= bytes.size() / sizeof(Stored), "an array lies outside the file");
        const char* next = bytes.data();
        for (Value& value : values) {
            Stored stored{};
            std::memcpy(&stored, next, sizeof stored);
            next += sizeof stored;
            const auto number = static_cast<double>(stored);
            value = std::abs(number) <= kLargest ? static_cast<Value>(number) : (outOfRange(), Value{});
        }
    }

    const Json* json_;
    std::string_view arrays_;
};

class Model {
public:
    explicit Model(const Options& options)
        : file_(options.model_bytes.empty() ? readFile(pathOf(options.model), kMostModelBytes) : "") {
        const std::string_view bytes = options.model_bytes.empty() ? file_ : options.model_bytes;
        std::array<std::uint32_t, 4> head{};  // the version, the checksum, and the bytes of the tree and the arrays
        require(bytes.substr(0, 2) != "PK", "this is a model for Python: make one for the bot with `comsat export`");
        require(bytes.substr(0, kModelMagic.size()) == kModelMagic.substr(0, bytes.size()),
                "not a model that `comsat export` wrote");
        require(bytes.size() >= kModelMagic.size() + sizeof head, "the file is cut short");
        std::memcpy(head.data(), &bytes[kModelMagic.size()], sizeof head);
        const std::string_view body = bytes.substr(kModelMagic.size() + sizeof head);
        require(head[0] <= kModelVersion, "it was exported by a newer Comsat: build the bot with that version");
        require(body.size() >= std::uint64_t{head[2]} + head[3], "the file is cut short");
        require(head[0] > 0 && crc32Of(body) == head[1], "the file is damaged");
        tree_ = Json::parse(body.substr(0, head[2]));
        if (head[0] == 1) {
            tree_.fillFrom(Json::parse(kLackingInVersion1));
            addDefenceToVersion1(tree_);
        }
        arrays_ = body.substr(head[2]);
        frame_seconds_ = constants("game.clock").real("FRAME_SECONDS");
    }
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    Part root() const { return {tree_, arrays_}; }
    /// Those of a module of the Python package, under their names there less any first underscore.
    Part constants(std::string_view module) const { return root()["constants"][module]; }
    Part race(const std::string& name) const { return root()["races"][name]; }
    Part matchup(const std::string& own, const std::string& enemy) const { return root()["matchups"][own][enemy]; }

    /// A frame as players say it, such as "2:30".
    std::string clock(double frame) const {
        const int seconds = rounded(frame * frame_seconds_);
        return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") + std::to_string(seconds % 60);
    }

private:
    std::string file_;
    Json tree_;
    std::string_view arrays_;
    double frame_seconds_ = 0;
};

inline std::string percent(double share) { return std::to_string(rounded(share * 100)); }

inline void appendPart(std::string& text, std::string_view part, std::string_view between = "; ") {
    text.append(text.empty() ? "" : between).append(part);
}

}  // namespace comsat::detail::runtime
