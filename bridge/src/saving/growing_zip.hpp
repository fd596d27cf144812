// A zip archive, with no compression, that is only ever appended to and is whole after every write.
#pragma once

#include "rows/npy.hpp"
#include "runtime/files.hpp"

namespace comsat::detail::runtime {

/// The file holds fixed members, one that grows, and an ending: a last member and zip's directory. A reader goes by the
/// last directory that it finds, so a write that was cut off costs nothing earlier. Each old ending stays inside the
/// growing member.
class GrowingZip {
public:
    GrowingZip(const std::filesystem::path& path, const Members& fixed, const std::string& growing)
        : file_(path, std::ios::binary) {
        for (const auto& [name, content] : fixed) addMember(entries_, unwritten_, name + ".npy", content, 0);
        entries_.push_back({growing, unwritten_.size(), 0, 0, kSizesFollow});
        putLocalHeader(unwritten_, entries_.back());
    }

    [[nodiscard]] std::size_t bytes() const { return written_ + unwritten_.size(); }

    [[nodiscard]] std::size_t endingBytes(const std::string& name, const Bytes& content) const {
        return ending(name, content).size();
    }

    /// Adds `more` to the growing member, then an ending with that last member, in one write.
    void append(const Bytes& more, const std::string& name, const Bytes& content) {
        Entry& growing = entries_.back();
        growing.crc = crcOf(more, crcOf(old_ending_, growing.crc));
        growing.bytes += old_ending_.size() + more.size();
        unwritten_.insert(unwritten_.end(), more.begin(), more.end());
        old_ending_ = ending(name, content);
        unwritten_.insert(unwritten_.end(), old_ending_.begin(), old_ending_.end());
        file_.write(reinterpret_cast<const char*>(unwritten_.data()), static_cast<std::streamsize>(unwritten_.size()));
        require(file_.flush().good(), "it cannot be written");
        written_ += unwritten_.size();
        unwritten_.clear();
    }

private:
    static constexpr int kSizesFollow = 8;
    static constexpr int kZipVersion = 20;
    static constexpr int kFirstDay = 0x21;  // of 1980

    struct Entry {
        std::string name;
        std::size_t offset;
        std::size_t bytes;
        std::uint32_t crc;
        int flags;
    };

    static std::uint32_t crcOf(const Bytes& bytes, std::uint32_t before) {
        return crc32Of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, before);
    }

    template <class Stored, class... Values>
    static void put(Bytes& out, Values... values) {
        (appendLittleEndian<Stored>(out, values), ...);
    }

    /// What a member's own header and its line in the directory share.
    static void putEntry(Bytes& out, const Entry& entry) {
        put<std::uint16_t>(out, kZipVersion, entry.flags, /*method*/ 0, /*time*/ 0, kFirstDay);
        put<std::uint32_t>(out, entry.crc, entry.bytes, entry.bytes);
        put<std::uint16_t>(out, entry.name.size(), /*extra bytes*/ 0);
    }

    static void putLocalHeader(Bytes& out, const Entry& entry) {
        out.insert(out.end(), {'P', 'K', 3, 4});
        putEntry(out, entry);
        out.insert(out.end(), entry.name.begin(), entry.name.end());
    }

    /// `out` begins at `offset` in the file.
    static void addMember(std::vector<Entry>& entries, Bytes& out, const std::string& name, const Bytes& content,
                          std::size_t offset) {
        entries.push_back({name, offset + out.size(), content.size(), crcOf(content, 0), 0});
        putLocalHeader(out, entries.back());
        out.insert(out.end(), content.begin(), content.end());
    }

    [[nodiscard]] Bytes ending(const std::string& name, const Bytes& content) const {
        std::vector<Entry> entries = entries_;
        Bytes out{'P', 'K', 7, 8};
        put<std::uint32_t>(out, entries.back().crc, entries.back().bytes, entries.back().bytes);
        addMember(entries, out, name, content, bytes());
        const std::size_t directory = out.size();
        for (const Entry& entry : entries) {
            out.insert(out.end(), {'P', 'K', 1, 2, kZipVersion, 0});
            putEntry(out, entry);
            put<std::uint16_t>(out, /*comment bytes*/ 0, /*disk*/ 0, /*is text*/ 0);
            put<std::uint32_t>(out, /*attributes*/ 0, entry.offset);
            out.insert(out.end(), entry.name.begin(), entry.name.end());
        }
        const std::size_t directory_bytes = out.size() - directory;
        out.insert(out.end(), {'P', 'K', 5, 6});
        put<std::uint16_t>(out, /*this disk*/ 0, /*first disk*/ 0, entries.size(), entries.size());
        put<std::uint32_t>(out, directory_bytes, bytes() + directory);
        put<std::uint16_t>(out, /*comment bytes*/ 0);
        return out;
    }

    std::ofstream file_;
    std::vector<Entry> entries_;  ///< the growing one is last
    Bytes unwritten_;
    Bytes old_ending_;
    std::size_t written_ = 0;
};

}  // namespace comsat::detail::runtime
