// The interpreter. It needs only the standard library, so that it can run in a browser.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/program.hpp"

namespace pulo::vm {

/// Why `run` returned.
enum class Stop : std::uint8_t {
    tick,      ///< in `begin_tick`: at the top of a tick, before its keys are read
    frame,     ///< in `wait_frame`
    finished,  ///< `main` has ended
    fault,
};

struct Fault {
    enum class Kind : std::uint8_t { bad_index, endless_loop, bad_address, missing_function, waited };

    Kind kind = Kind::bad_index;
    std::string message;  ///< the cause, then after a semicolon what to do about it
    /// Where it happened, then the calls that led there, innermost first. Show the first that is in the game's own
    /// files. For an endless loop it starts at the loop that never ends, not at whatever that was calling.
    std::vector<Span> trace;
};

/// The host's side of an `extern function`. `memory` is the 64K address space, in which it may write only variables.
using HostFunction =
    std::function<std::uint16_t(std::span<std::uint8_t> memory, std::span<const std::uint16_t> arguments)>;

/// The most instructions between two waits: some minutes of an 8-bit machine's time.
constexpr std::uint32_t instruction_budget = 50'000'000;

/// One play of a program, which must outlive it. Machines can be copied, and share nothing that changes.
class Machine {
public:
    /// Stands at the start of `main`.
    explicit Machine(const Program& program);

    const Program& program() const { return *program_; }

    /// Supplies an `extern function`. False if the program does not use it.
    bool bind(std::string_view name, HostFunction function);

    /// Runs to the next stop, while `read_keys` gives `keys`. After the end or a fault, it stops there again.
    Stop run(std::uint8_t keys = 0);
    /// What went wrong, once `run` has said so or `call` has given nothing.
    const Fault& fault() const { return fault_; }
    /// After a stop for a frame or a tick: the wait, and then the calls that led there, as in `Fault::trace`.
    std::vector<Span> trace_of_wait() const { return trace_from(next_ - 1); }

    /// The result of an exported function, which leaves no trace on the game. Nothing if it faults or waits.
    std::optional<std::uint16_t> call(const Entry& entry, std::span<const std::uint16_t> arguments = {});

    std::uint16_t read(const Variable& variable, std::size_t element = 0) const;
    void write(const Variable& variable, std::size_t element, std::uint16_t value);
    ByteView bytes(const Variable& variable) const;
    /// All of memory, which starts with the address space. A `Variable::offset` indexes it.
    ByteView memory() const;

    /// Replaces `snapshot` with the game's whole state. Equal states give equal bytes; sizes vary a little.
    /// What is saved after a fault can be restored and looked at, but not run.
    void save(Bytes& snapshot) const;
    Bytes save() const;
    /// Takes what a machine of the same program saved.
    void restore(ByteView snapshot);

private:
    enum class Halt : std::uint8_t { tick, frame, finished, out_of_budget, bad_index, bad_address, missing_function };

    Halt execute(std::uint32_t budget);
    bool call_import(const Instruction& instruction);
    bool is_variable(std::uint32_t address) const;
    void find_endless_loop();
    void report(Halt halt);
    void start(const Entry& entry);
    std::vector<Span> trace_from(CodeAddress address) const;
    const Site* site_at(CodeAddress address) const;
    template <class Visit>
    void each_live_cell(Visit visit) const;

    std::uint8_t* storage() { return reinterpret_cast<std::uint8_t*>(words_.data()); }
    std::uint16_t* cells() { return words_.data() + program_->cells_offset / 2; }
    const std::uint16_t* cells() const { return words_.data() + program_->cells_offset / 2; }

    const Program* program_;
    std::vector<std::uint16_t> words_;
    CodeAddress next_ = finish_address;
    std::vector<CodeAddress> returns_;
    std::vector<std::uint16_t> pushed_;
    std::uint8_t keys_ = 0;

    std::vector<HostFunction> imports_;
    bool faulted_ = false;
    Fault fault_;
    Bytes before_call_;
    std::vector<std::uint16_t> arguments_;
};

}  // namespace pulo::vm
