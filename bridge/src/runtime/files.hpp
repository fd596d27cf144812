// Paths, and the two checksums that the files need.
#pragma once

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "runtime/numbers.hpp"

namespace comsat::detail::runtime {

inline std::filesystem::path pathOf(const std::string& utf8) {
#ifdef __cpp_char8_t
    return std::u8string(utf8.begin(), utf8.end());
#else
    return std::filesystem::u8path(utf8);
#endif
}

inline std::string utf8Of(const std::filesystem::path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

/// Throws unless it is a file of at most `most_bytes`.
inline std::size_t checkedSize(const std::filesystem::path& path, int most_bytes) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    require(!error, "there is no such file");
    require(size <= static_cast<unsigned>(most_bytes), "the file is too large");
    return static_cast<std::size_t>(size);
}

inline std::string readFile(const std::filesystem::path& path, int most_bytes) {
    std::string content(checkedSize(path, most_bytes), '\0');
    std::ifstream file(path, std::ios::binary);
    require(file.read(content.data(), static_cast<std::streamsize>(content.size())).good(), "the file cannot be read");
    return content;
}

/// All that can be listed, by name.
inline List<std::filesystem::path> pathsIn(const std::filesystem::path& folder) {
    List<std::filesystem::path> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end; it.increment(error))
        paths.push_back(it->path());
    std::sort(paths.begin(), paths.end());
    return paths;
}

/// Removes a file or an empty folder that has not changed for so long, if it can.
inline void removeStale(const std::filesystem::path& path, std::chrono::seconds age) {
    std::error_code error;
    const auto changed = std::filesystem::last_write_time(path, error);
    if (!error && changed < std::filesystem::file_time_type::clock::now() - age) std::filesystem::remove(path, error);
}

/// The standard library has no lock, so processes take turns by making a folder. Python does the same.
class Turn {
public:
    explicit Turn(std::filesystem::path folder) : folder_(std::move(folder)) {
        removeStale(folder_, std::chrono::minutes(1));
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
        std::error_code error;
        do {
            taken_ = std::filesystem::create_directory(folder_, error);
        } while (!taken_ && std::chrono::steady_clock::now() < deadline);
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        std::error_code ignored;
        if (taken_) std::filesystem::remove(folder_, ignored);
    }

    [[nodiscard]] bool isTaken() const { return taken_; }

private:
    std::filesystem::path folder_;
    bool taken_ = false;
};

/// As zlib's, which goes on from that of the bytes `before`.
inline std::uint32_t crc32Of(std::string_view bytes, std::uint32_t before = 0) {
    static const auto table = [] {
        std::array<std::uint32_t, 256> steps{};
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            steps[byte] = byte;
            for (int bit = 0; bit < 8; ++bit) steps[byte] = (steps[byte] >> 1) ^ ((steps[byte] & 1) * 0xEDB88320U);
        }
        return steps;
    }();
    const std::uint32_t* steps = table.data();
    std::uint32_t crc = ~before;
    for (const char byte : bytes) crc = steps[(crc ^ static_cast<unsigned char>(byte)) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

/// The first 12 hexadecimal digits of the SHA-256 (FIPS 180-4).
inline std::string shortSha256(std::string message) {
    using Word = std::uint32_t;
    // Its constants are the fractions of the roots of the first primes.
    const auto fraction = [](double root) { return static_cast<Word>((root - std::floor(root)) * 4294967296.0); };
    const auto turn = [](Word word, int bits) { return word >> bits | word << (32 - bits); };
    List<int> primes;
    for (int number = 2; primes.count() < 64; ++number) {
        if (keep(primes, [&](int prime) { return number % prime == 0; }).empty()) primes.push_back(number);
    }
    List<Word> hash(8);
    for (int at = 0; at < 8; ++at) hash[at] = fraction(std::sqrt(primes[at]));
    const std::uint64_t bits = std::uint64_t{message.size()} * 8;
    message += '\x80';
    message.append((120 - message.size() % 64) % 64, '\0');
    for (int shift = 56; shift >= 0; shift -= 8) message += static_cast<char>(bits >> shift);
    for (auto byte = message.begin(); byte != message.end();) {
        List<Word> w(64);
        for (int at = 0; at < 64; ++at) w[at / 4] = w[at / 4] << 8 | static_cast<unsigned char>(*byte++);
        for (int at = 16; at < 64; ++at) {
            w[at] = w[at - 16] + (turn(w[at - 15], 7) ^ turn(w[at - 15], 18) ^ w[at - 15] >> 3) + w[at - 7] +
                    (turn(w[at - 2], 17) ^ turn(w[at - 2], 19) ^ w[at - 2] >> 10);
        }
        List<Word> v = hash;
        for (int at = 0; at < 64; ++at) {
            const Word one = v[7] + (turn(v[4], 6) ^ turn(v[4], 11) ^ turn(v[4], 25)) +
                             ((v[4] & v[5]) ^ (~v[4] & v[6])) + fraction(std::cbrt(primes[at])) + w[at];
            const Word two =
                (turn(v[0], 2) ^ turn(v[0], 13) ^ turn(v[0], 22)) + ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
            v = {one + two, v[0], v[1], v[2], v[3] + one, v[4], v[5], v[6]};
        }
        for (int at = 0; at < 8; ++at) hash[at] += v[at];
    }
    std::string digits;
    for (int at = 0; at < 12; ++at) digits += "0123456789abcdef"[hash[at / 8] >> (28 - at % 8 * 4) & 15];
    return digits;
}

}  // namespace comsat::detail::runtime
