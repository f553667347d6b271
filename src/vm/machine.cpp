#include "vm/machine.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace pulo::vm {
namespace {

/// How long a game that is over its budget is watched, to learn which of its loops never ends.
constexpr std::uint32_t instructions_watched = 1'000'000;

/// A snapshot is this, the return addresses, the pushed values, the variables and the live registers.
struct SnapshotHeader {
    CodeAddress next;
    std::uint32_t returns;
    std::uint32_t pushed;
};

void append(Bytes& bytes, const void* data, std::size_t size) {
    const auto* first = static_cast<const std::uint8_t*>(data);
    bytes.insert(bytes.end(), first, first + size);
}

void take(ByteView& bytes, void* data, std::size_t size) {
    assert(size <= bytes.size());
    std::copy_n(bytes.data(), size, static_cast<std::uint8_t*>(data));
    bytes = bytes.subspan(size);
}

std::string describe_bad_index(std::uint16_t index, std::uint16_t length, bool is_bound_of_slice) {
    // Past the middle of a word, it is far more likely a negative number than a huge one.
    const int shown = length <= 0x8000 ? static_cast<std::int16_t>(index) : index;
    const std::string advice = length == 0 ? "it is empty" : "use 0 to " + std::to_string(length - 1);
    if (is_bound_of_slice)
        return "this part of the list cannot start or end at " + std::to_string(shown) + "; " + advice;
    return "index " + std::to_string(shown) + " is outside a list of length " + std::to_string(length) + "; " + advice;
}

}  // namespace

Machine::Machine(const Program& program)
    : program_(&program), words_(program.memory_size / 2), imports_(program.imports.size()) {
    for (const Segment& segment : program.initial) {
        std::copy(segment.bytes.begin(), segment.bytes.end(), storage() + segment.offset);
    }
    if (const Entry* main = program.find_entry("main")) start(*main);
}

void Machine::start(const Entry& entry) {
    returns_ = {finish_address};
    pushed_.clear();
    next_ = entry.start;
}

bool Machine::bind(std::string_view name, HostFunction function) {
    const std::vector<Import>& imports = program_->imports;
    const auto found = std::find_if(imports.begin(), imports.end(), [&](const Import& it) { return it.name == name; });
    if (found == imports.end()) return false;
    imports_[static_cast<std::size_t>(found - imports.begin())] = std::move(function);
    return true;
}

Stop Machine::run(std::uint8_t keys) {
    if (faulted_) return Stop::fault;
    keys_ = keys;
    const Halt halt = execute(instruction_budget);
    switch (halt) {
        case Halt::tick: return Stop::tick;
        case Halt::frame: return Stop::frame;
        case Halt::finished: return Stop::finished;
        default: report(halt); return Stop::fault;
    }
}

std::optional<std::uint16_t> Machine::call(const Entry& entry, std::span<const std::uint16_t> arguments) {
    assert(arguments.size() == entry.parameters.size());
    const bool was_faulted = faulted_;
    save(before_call_);
    start(entry);
    for (std::size_t at = 0; at < arguments.size(); ++at) cells()[entry.parameters[at]] = arguments[at];
    faulted_ = false;
    const Stop stop = run(keys_);
    if (stop == Stop::tick || stop == Stop::frame) {
        fault_ = {Fault::Kind::waited, "time cannot pass here; leave out whatever waits", trace_from(next_ - 1)};
    }
    const std::uint16_t result = cells()[program_->code[finish_address - 1].a];
    restore(before_call_);
    faulted_ = was_faulted;
    return stop == Stop::finished ? std::optional(result) : std::nullopt;
}

bool Machine::call_import(const Instruction& instruction) {
    const HostFunction& function = imports_[instruction.number];
    if (!function) return false;
    arguments_.clear();
    for (const Cell parameter : program_->imports[instruction.number].parameters) {
        arguments_.push_back(cells()[parameter]);
    }
    cells()[instruction.a] = function({storage(), address_space}, arguments_) & instruction.c;
    return true;
}

bool Machine::is_variable(std::uint32_t address) const {
    return std::any_of(program_->state.begin(), program_->state.end(),
                       [&](Extent extent) { return address - extent.offset < extent.size; });
}

void Machine::report(Halt halt) {
    faulted_ = true;
    if (halt == Halt::out_of_budget) find_endless_loop();
    const Instruction& at = program_->code[next_];
    fault_.trace = trace_from(next_);
    if (halt == Halt::bad_index) {
        fault_.kind = Fault::Kind::bad_index;
        fault_.message = describe_bad_index(cells()[at.b], cells()[at.c], at.number != 0);
    } else if (halt == Halt::bad_address) {
        fault_.kind = Fault::Kind::bad_address;
        fault_.message = "address " + std::to_string(cells()[at.b]) + " is not in any variable; poke only variables";
    } else if (halt == Halt::missing_function) {
        fault_.kind = Fault::Kind::missing_function;
        fault_.message = "nothing supplies the extern function '" + program_->imports[at.number].name +
                         "'; it works only in a program that binds it";
    } else {
        fault_.kind = Fault::Kind::endless_loop;
        const bool is_loop = is_jump(at.opcode) || at.opcode == Opcode::select;
        fault_.message = std::string(is_loop ? "this loop" : "this") + " seems never to end (the game ran " +
                         std::to_string(instruction_budget) +
                         " instructions without a tick or a frame passing); check that something in it makes it stop";
    }
}

// The loop that never ends is in the shallowest call that still goes round, and is the widest loop there.
// This leaves the machine at that loop's jump, good only for naming it.
void Machine::find_endless_loop() {
    struct Lap {
        std::vector<CodeAddress> returns;
        CodeAddress from;
        CodeAddress to;
    };
    std::optional<Lap> outermost;
    for (std::uint32_t count = 0; count < instructions_watched; ++count) {
        const CodeAddress from = next_;
        const Opcode opcode = program_->code[from].opcode;
        if (execute(1) != Halt::out_of_budget) break;
        if (next_ > from || !(is_jump(opcode) || opcode == Opcode::select)) continue;
        if (!outermost || std::pair(returns_.size(), next_) < std::pair(outermost->returns.size(), outermost->to)) {
            outermost = Lap{returns_, from, next_};
        }
    }
    if (!outermost) return;
    returns_ = outermost->returns;
    next_ = outermost->from;
}

std::vector<Span> Machine::trace_from(CodeAddress address) const {
    std::vector<Span> trace;
    const auto add = [&](CodeAddress place) {
        const Site* site = site_at(place);
        if (site != nullptr && site->span.file != FileId::none) trace.push_back(site->span);
    };
    add(address);
    std::for_each(returns_.rbegin(), returns_.rend(), [&](CodeAddress back) { add(back - 1); });
    return trace;
}

const Site* Machine::site_at(CodeAddress address) const {
    const std::vector<Site>& sites = program_->sites;
    const auto found =
        std::partition_point(sites.begin(), sites.end(), [&](const Site& site) { return site.address < address; });
    return found != sites.end() && found->address == address ? &*found : nullptr;
}

std::uint16_t Machine::read(const Variable& variable, std::size_t element) const {
    assert(element < variable.length);
    std::uint16_t value = 0;
    std::memcpy(&value, bytes(variable).data() + element * variable.width, variable.width);
    return value;
}

void Machine::write(const Variable& variable, std::size_t element, std::uint16_t value) {
    assert(element < variable.length && !variable.constant);
    std::memcpy(storage() + variable.offset + element * variable.width, &value, variable.width);
}

ByteView Machine::bytes(const Variable& variable) const {
    return memory().subspan(variable.offset, std::size_t{variable.length} * variable.width);
}

ByteView Machine::memory() const { return {reinterpret_cast<const std::uint8_t*>(words_.data()), 2 * words_.size()}; }

template <class Visit>
void Machine::each_live_cell(Visit visit) const {
    const auto visit_site_before = [&](CodeAddress address) {
        if (const Site* site = site_at(address - 1)) std::for_each(site->live.begin(), site->live.end(), visit);
    };
    std::for_each(returns_.begin(), returns_.end(), visit_site_before);
    visit_site_before(next_);
}

void Machine::save(Bytes& snapshot) const {
    const SnapshotHeader header{next_, static_cast<std::uint32_t>(returns_.size()),
                                static_cast<std::uint32_t>(pushed_.size())};
    snapshot.clear();
    append(snapshot, &header, sizeof header);
    append(snapshot, returns_.data(), returns_.size() * sizeof(CodeAddress));
    append(snapshot, pushed_.data(), pushed_.size() * sizeof(std::uint16_t));
    for (const Extent extent : program_->state) append(snapshot, memory().data() + extent.offset, extent.size);
    each_live_cell([&](Cell cell) { append(snapshot, cells() + cell, sizeof(std::uint16_t)); });
}

Bytes Machine::save() const {
    Bytes snapshot;
    save(snapshot);
    return snapshot;
}

void Machine::restore(ByteView snapshot) {
    SnapshotHeader header{};
    take(snapshot, &header, sizeof header);
    next_ = header.next;
    returns_.resize(header.returns);
    pushed_.resize(header.pushed);
    take(snapshot, returns_.data(), returns_.size() * sizeof(CodeAddress));
    take(snapshot, pushed_.data(), pushed_.size() * sizeof(std::uint16_t));
    for (const Extent extent : program_->state) take(snapshot, storage() + extent.offset, extent.size);
    each_live_cell([&](Cell cell) { take(snapshot, cells() + cell, sizeof(std::uint16_t)); });
    assert(snapshot.empty());
    faulted_ = false;
}

}  // namespace pulo::vm
