#include "json/json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>

namespace comsat::detail {
namespace {

constexpr int kDeepestJson = 32;
constexpr std::size_t kMostJsonValues = 200000;  // held at once, at some 100 bytes each
constexpr std::string_view kHexDigits = "0123456789abcdef";

/// The bytes of the UTF-8 character that begins `text`, or 0 if none does.
std::size_t characterBytes(std::string_view text) {
    const unsigned lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return 1;
    const std::size_t size = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    if (lead < 0xC2 || lead > 0xF4 || size > text.size()) return 0;
    unsigned code = lead & (0x7FU >> size);
    for (const char byte : text.substr(1, size - 1)) {
        if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80) return 0;
        code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
    return overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : size;
}

void appendCharacter(std::string& text, unsigned code) {
    const int more = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    text += static_cast<char>(more == 0 ? code : (0xFF80U >> more) | code >> (6 * more));
    for (int left = more - 1; left >= 0; --left) text += static_cast<char>(0x80U | (code >> (6 * left) & 0x3FU));
}

void writeText(std::ostream& out, std::string_view text) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const std::size_t size = characterBytes(text);
        const auto first = static_cast<unsigned char>(text[0]);
        if (first == '"' || first == '\\') quoted += '\\';
        if (first < 0x20) {
            quoted += {'\\', 'u', '0', '0', kHexDigits[first / 16], kHexDigits[first % 16]};
        } else {
            quoted += size == 0 ? "\xEF\xBF\xBD" : text.substr(0, size);
        }
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    out << quoted << '"';
}

class JsonParser {
public:
    JsonParser(std::streambuf& source, std::string_view streamed, const Json::Listener& listener)
        : source_(&source), streamed_(streamed), listener_(&listener) {}

    Json document() {
        Json json = value(0, false);
        require(skipSpace() == std::streambuf::traits_type::eof());
        return json;
    }

private:
    void require(bool holds) const {
        if (!holds) throw std::invalid_argument("it is cut short or not JSON, at byte " + std::to_string(offset_));
    }

    int next() {
        ++offset_;
        return source_->sbumpc();
    }

    bool accept(int wanted) { return source_->sgetc() == wanted && next() == wanted; }

    int skipSpace() {
        int byte = source_->sgetc();
        for (; byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; byte = source_->sgetc()) next();
        return byte;
    }

    Json word(std::string_view letters, Json meaning) {
        for (const char letter : letters) require(next() == letter);
        return meaning;
    }

    Json value(int depth, bool streamed) {
        if (depth > kDeepestJson || ++held_ > kMostJsonValues) throw std::length_error("its JSON is too large or deep");
        switch (skipSpace()) {
            case '{':
                return object(depth);
            case '[':
                return list(depth, streamed);
            case '"':
                return text();
            case 't':
                return word("true", true);
            case 'f':
                return word("false", false);
            case 'n':
                return word("null", {});
            default:
                return number();
        }
    }

    /// Passes the bracket or comma, and says whether an item follows.
    bool hasItem(char opening, char closing, bool first) {
        if (first) require(accept(opening));
        skipSpace();
        if (accept(closing)) return false;
        require(first || accept(','));
        skipSpace();
        return true;
    }

    Json object(int depth) {
        Json json = Json::object();
        for (bool first = true; hasItem('{', '}', first); first = false) {
            std::string key = text();
            require(skipSpace() == ':' && accept(':'));
            Json member = value(depth + 1, depth == 0 && *listener_ && key == streamed_);
            json.add(std::move(key), std::move(member));
        }
        return json;
    }

    Json list(int depth, bool streamed) {
        Json json = Json::list();
        for (bool first = true; hasItem('[', ']', first); first = false) {
            const std::size_t begin = offset_;
            const std::size_t held = held_;
            Json item = value(depth + 1, false);
            if (streamed) {
                (*listener_)(item, begin, offset_);
                held_ = held;
            } else {
                json.add(std::move(item));
            }
        }
        return json;
    }

    bool spells(char wanted) { return accept(wanted) && !(spelled_ += wanted).empty(); }

    /// Returns how many digits it appended to `total`.
    std::size_t digits(double& total) {
        const std::size_t before = spelled_.size();
        while (source_->sgetc() >= '0' && source_->sgetc() <= '9') {
            spelled_ += static_cast<char>(next());
            total = total * 10 + (spelled_.back() - '0');
        }
        require(spelled_.size() > before);
        return spelled_.size() - before;
    }

    double number() {
        spelled_.clear();
        const double sign = spells('-') ? -1 : 1;
        double value = 0;
        if (!spells('0')) digits(value);
        const std::size_t places = spells('.') ? digits(value) : 0;
        if (spells('e') || spells('E')) {
            if (!spells('+')) spells('-');
            digits(value);
        } else if (spelled_.size() <= 15) {
            return sign * value / std::pow(10.0, places);  // both are exact, so this is rounded correctly
        }
        // Not strtod, which follows the locale of the program that loaded us.
        if (!long_numbers_) long_numbers_.emplace().imbue(std::locale::classic());
        long_numbers_->clear();
        long_numbers_->str(spelled_);
        require(static_cast<bool>(*long_numbers_ >> value));
        return value;
    }

    unsigned codeUnit() {
        unsigned unit = 0;
        for (int count = 0; count < 4; ++count) {
            const int byte = next();
            const std::size_t digit = kHexDigits.find(static_cast<char>(byte >= 'A' ? byte | 0x20 : byte));
            require(digit != std::string_view::npos);
            unit = unit * 16 + static_cast<unsigned>(digit);
        }
        return unit;
    }

    unsigned escaped() {
        if (!accept('u')) {
            const std::size_t found = std::string_view("\"\\/bfnrt").find(static_cast<char>(next()));
            require(found != std::string_view::npos);
            return static_cast<unsigned char>("\"\\/\b\f\n\r\t"[found]);
        }
        const unsigned high = codeUnit();
        if (high < 0xD800 || high >= 0xDC00) return high;
        require(accept('\\') && accept('u'));
        const unsigned low = codeUnit();
        require(low >= 0xDC00 && low < 0xE000);
        return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
    }

    std::string text() {
        require(accept('"'));
        std::string letters;
        bool ascii = true;
        for (int byte = next(); byte != '"'; byte = next()) {
            require(byte >= 0x20);
            ascii = ascii && byte < 0x80 && byte != '\\';
            byte == '\\' ? appendCharacter(letters, escaped()) : letters.push_back(static_cast<char>(byte));
        }
        for (std::string_view rest = letters; !ascii && !rest.empty(); rest.remove_prefix(characterBytes(rest))) {
            require(characterBytes(rest) > 0);
        }
        return letters;
    }

    std::streambuf* source_;
    std::string_view streamed_;
    const Json::Listener* listener_;
    std::string spelled_;
    std::optional<std::istringstream> long_numbers_;  ///< kept, since a stream is slow to make
    std::size_t offset_ = 0;
    std::size_t held_ = 0;
};

}  // namespace

Json Json::list(std::vector<Json> items) {
    Json json;
    json.kind_ = Kind::List;
    json.items_ = std::move(items);
    return json;
}

Json Json::object(std::initializer_list<std::pair<const char*, Json>> members) {
    Json json;
    json.kind_ = Kind::Object;
    for (const auto& member : members) json.add(member.first, member.second);
    return json;
}

Json Json::parse(std::string_view text) {
    std::stringbuf source{std::string(text)};
    return parse(source);
}

Json Json::parse(std::streambuf& source, std::string_view streamed, const Listener& listener) {
    return JsonParser(source, streamed, listener).document();
}

void Json::add(std::string key, Json value) {
    constexpr std::size_t kUsualMembers = 4;
    keys_.reserve(kUsualMembers);
    items_.reserve(kUsualMembers);
    keys_.push_back(std::move(key));
    items_.push_back(std::move(value));
}

void Json::fillFrom(const Json& defaults) {
    defaults.forEachMember([&](const std::string& key, const Json& value) {
        const auto found = std::find(as(Kind::Object).keys_.begin(), keys_.cend(), key);
        if (found == keys_.cend()) {
            add(key, value);
        } else if (value.kind_ == Kind::Object) {
            items_[static_cast<std::size_t>(found - keys_.cbegin())].fillFrom(value);
        }
    });
}

int Json::integer() const {
    if (number() < INT32_MIN || number() > INT32_MAX) throw std::out_of_range("a whole number is too large");
    return static_cast<int>(number_);
}

const Json& Json::operator[](std::string_view key) const {
    static const Json absent;
    const auto found = std::find(as(Kind::Object).keys_.begin(), keys_.end(), key);
    return found == keys_.end() ? absent : items_[static_cast<std::size_t>(found - keys_.begin())];
}

bool Json::has(std::string_view key) const { return std::find(keys_.begin(), keys_.end(), key) != keys_.end(); }

void Json::refuse(Kind wanted) {
    constexpr std::array<const char*, 6> kNames{"null", "true or false", "a number", "a text", "a list", "an object"};
    throw std::invalid_argument(std::string(kNames.at(static_cast<std::size_t>(wanted))) + " was expected");
}

std::string Json::dump() const {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    write(out);
    return out.str();
}

void Json::write(std::ostream& out) const {
    if (kind_ == Kind::Null || !std::isfinite(number_)) {
        out << "null";
    } else if (kind_ == Kind::Boolean) {
        out << std::boolalpha << boolean();
    } else if (kind_ == Kind::Number) {
        out.precision(std::round(number_ * 1e6) / 1e6 == number_ && std::abs(number_) < 1e9 ? 15 : 17);
        out << number_;
    } else if (kind_ == Kind::Text) {
        writeText(out, text_);
    } else {
        out << (kind_ == Kind::List ? '[' : '{');
        for (std::size_t at = 0; at < items_.size(); ++at) {
            if (at > 0) out << ',';
            if (kind_ == Kind::Object) writeText(out, keys_.at(at));
            if (kind_ == Kind::Object) out << ':';
            items_[at].write(out);
        }
        out << (kind_ == Kind::List ? ']' : '}');
    }
}

}  // namespace comsat::detail
