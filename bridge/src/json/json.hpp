// JSON on the standard library alone, for messages, histories and the exported model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace comsat::detail {

/// Asking a value for what it is not throws std::invalid_argument.
class Json {
public:
    /// Gets an item of a list, with the offsets at which its text begins and ends.
    using Listener = std::function<void(const Json& item, std::size_t begin, std::size_t end)>;

    Json() = default;
    Json(bool value) : kind_(Kind::Boolean), number_(value ? 1 : 0) {}
    Json(int value) : kind_(Kind::Number), number_(value) {}
    Json(double value) : kind_(Kind::Number), number_(value) {}
    Json(std::string value) : kind_(Kind::Text), text_(std::move(value)) {}
    Json(const char* value) : Json(std::string(value)) {}
    template <class Value>
    Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}

    static Json list(std::vector<Json> items = {});
    static Json object(std::initializer_list<std::pair<const char*, Json>> members = {});
    static Json parse(std::string_view text);
    /// The items of the outer object's list `streamed` go to `listener` one by one, and are not kept.
    static Json parse(std::streambuf& source, std::string_view streamed = {}, const Listener& listener = {});

    /// UTF-8, in which each byte of a text that is not has become U+FFFD.
    [[nodiscard]] std::string dump() const;

    void add(Json item) { items_.push_back(std::move(item)); }
    void add(std::string key, Json value);
    /// Gives this object, and the objects in it, the members of `defaults` that they lack.
    void fillFrom(const Json& defaults);

    [[nodiscard]] bool isNull() const { return kind_ == Kind::Null; }
    [[nodiscard]] bool boolean() const { return as(Kind::Boolean).number_ != 0; }
    [[nodiscard]] double number() const { return as(Kind::Number).number_; }
    [[nodiscard]] int integer() const;
    [[nodiscard]] const std::string& text() const { return as(Kind::Text).text_; }
    [[nodiscard]] const std::vector<Json>& items() const { return as(Kind::List).items_; }
    [[nodiscard]] int size() const { return static_cast<int>(items().size()); }
    [[nodiscard]] const Json& operator[](int index) const { return items().at(static_cast<std::size_t>(index)); }
    /// Null if there is no such key.
    [[nodiscard]] const Json& operator[](std::string_view key) const;
    [[nodiscard]] bool has(std::string_view key) const;

    template <class Visit>
    void forEachMember(Visit visit) const {
        for (std::size_t at = 0; at < as(Kind::Object).keys_.size(); ++at) visit(keys_[at], items_[at]);
    }

private:
    enum class Kind : std::uint8_t { Null, Boolean, Number, Text, List, Object };

    [[nodiscard]] const Json& as(Kind kind) const {
        if (kind != kind_) refuse(kind);
        return *this;
    }
    [[noreturn]] static void refuse(Kind wanted);
    void write(std::ostream& out) const;

    Kind kind_ = Kind::Null;
    double number_ = 0;
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Json> items_;
};

}  // namespace comsat::detail
