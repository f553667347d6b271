// A program's bytes are a checksum and then its fields in order, each number in as many 7-bit groups as it needs.
#include "vm/program.hpp"

#include <algorithm>
#include <type_traits>

namespace pulo::vm {
namespace {

constexpr unsigned group_bits = 7;
constexpr std::uint8_t more_groups = 0x80;

/// The one list of fields that both the writer and the reader follow.
template <class Archive, class T>
void transfer_fields(Archive& archive, T& item) {
    using Plain = std::remove_const_t<T>;
    const auto fields = [&](auto&... field) { (archive.transfer(field), ...); };
    if constexpr (std::is_same_v<Plain, Instruction>) {
        fields(item.opcode, item.a, item.b, item.c, item.number);
    } else if constexpr (std::is_same_v<Plain, Span>) {
        fields(item.file, item.begin, item.end);
    } else if constexpr (std::is_same_v<Plain, Site>) {
        fields(item.address, item.span, item.live);
    } else if constexpr (std::is_same_v<Plain, Segment>) {
        fields(item.offset, item.bytes);
    } else if constexpr (std::is_same_v<Plain, Extent>) {
        fields(item.offset, item.size);
    } else if constexpr (std::is_same_v<Plain, Variable>) {
        fields(item.name, item.offset, item.length, item.width, item.constant, item.saved);
    } else if constexpr (std::is_same_v<Plain, Entry>) {
        fields(item.name, item.start, item.parameters);
    } else if constexpr (std::is_same_v<Plain, Import>) {
        fields(item.name, item.span, item.parameters);
    } else {
        fields(item.code, item.jump_tables, item.sites, item.memory_size, item.cells_offset, item.initial, item.state,
               item.variables, item.entries, item.imports);
    }
}

template <class T>
concept List = requires(T list) {
    list.size();
};

struct Writer {
    Bytes bytes;

    template <class T>
    void transfer(const T& item) {
        if constexpr (List<T>) {
            transfer(static_cast<std::uint32_t>(item.size()));
            for (const auto& element : item) transfer(element);
        } else if constexpr (std::is_class_v<T>) {
            transfer_fields(*this, item);
        } else if constexpr (sizeof(T) == 1) {
            bytes.push_back(static_cast<std::uint8_t>(item));
        } else {
            auto rest = static_cast<std::uint32_t>(item);
            for (; rest >= more_groups; rest >>= group_bits) bytes.push_back(low_byte(rest | more_groups));
            bytes.push_back(low_byte(rest));
        }
    }
};

struct Reader {
    ByteView rest;
    bool failed = false;

    std::uint8_t next() {
        failed |= rest.empty();
        if (failed) return 0;
        const std::uint8_t byte = rest.front();
        rest = rest.subspan(1);
        return byte;
    }

    template <class T>
    void transfer(T& item) {
        if constexpr (List<T>) {
            std::uint32_t size = 0;
            transfer(size);
            failed |= size > rest.size();
            item.resize(failed ? 0 : size);
            for (auto& element : item) transfer(element);
        } else if constexpr (std::is_class_v<T>) {
            transfer_fields(*this, item);
        } else if constexpr (sizeof(T) == 1) {
            item = static_cast<T>(next());
        } else {
            std::uint32_t number = 0;
            std::uint8_t group = more_groups;
            for (unsigned shift = 0; group >= more_groups && shift < 32; shift += group_bits) {
                group = next();
                number |= (group % std::uint32_t{more_groups}) << shift;
            }
            item = static_cast<T>(number);
        }
    }
};

/// FNV-1a.
std::uint32_t checksum_of(ByteView bytes) {
    std::uint32_t sum = 0x811C9DC5;
    for (const std::uint8_t byte : bytes) sum = (sum ^ byte) * 0x01000193;
    return sum;
}

}  // namespace

const Variable* Program::find_variable(std::string_view name) const {
    const auto found = std::partition_point(variables.begin(), variables.end(),
                                            [&](const Variable& variable) { return variable.name < name; });
    return found != variables.end() && found->name == name ? &*found : nullptr;
}

const Entry* Program::find_entry(std::string_view name) const {
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const Entry& it) { return it.name == name; });
    return found != entries.end() ? &*found : nullptr;
}

Bytes serialise(const Program& program) {
    Writer body;
    body.transfer(program);
    Writer whole;
    whole.transfer(checksum_of(body.bytes));
    whole.bytes.insert(whole.bytes.end(), body.bytes.begin(), body.bytes.end());
    return std::move(whole.bytes);
}

std::optional<Program> deserialise(ByteView bytes) {
    Reader reader{bytes};
    std::uint32_t checksum = 0;
    reader.transfer(checksum);
    if (checksum != checksum_of(reader.rest)) return std::nullopt;
    Program program;
    reader.transfer(program);
    if (reader.failed || !reader.rest.empty()) return std::nullopt;
    return program;
}

}  // namespace pulo::vm
