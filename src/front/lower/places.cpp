#include "front/lower/lowering.hpp"
#include "front/model/make.hpp"

namespace pulo::front {
namespace {

/// The type of an index that can have this many values.
ir::Type index_type(std::uint64_t positions) { return positions <= 256 ? ir::Type::byte : ir::Type::word; }

}  // namespace

Place Lowering::place_of(const Expression& expression) {
    switch (expression.kind) {
        case Expression::Kind::local: return locals_.at(expression.local);
        case Expression::Kind::global: return {Place::Kind::rows, index(builder_.storage.rows_of(*expression.global))};
        case Expression::Kind::memory: return {Place::Kind::memory, 0, value_of(expression.operands[0])};
        case Expression::Kind::index: return place_of_element(expression);
        case Expression::Kind::field: break;
        default: return {.values = values_of(expression)};
    }
    const Type& record = *expression.operands[0].type;
    const auto field = static_cast<std::size_t>(expression.number);
    Place place = place_of(expression.operands[0]);
    place.first += leaves_before(record, field);
    if (place.kind == Place::Kind::memory) {
        std::uint64_t offset = 0;
        for (std::size_t n = 0; n < field; ++n) offset += size_of(*record.fields[n].type);
        place.position = offset_by(*place.position, out_.constant(ir::Type::word, 1), offset);
    }
    return place;
}

Place Lowering::place_of_element(const Expression& element) {
    const Expression& sequence = element.operands[0];
    const Expression& subscript = element.operands[1];
    if (sequence.type->kind == Type::Kind::view) {
        const Values view = values_of(sequence);
        const ir::ValueId position = word_of(subscript);
        check(position, view[1], subscript.span);
        return {Place::Kind::memory, 0, offset_by(view[0], position, size_of(*element.type))};
    }
    Place place = place_of(sequence);
    const std::uint32_t length = sequence.type->length;
    const bool is_nested = place.positions > 1;
    place.positions *= length;
    const ir::Type type = index_type(place.positions);
    // An index is in range, so only the bits that its array's length needs can be set.
    ir::ValueId position = out_.resize(out_.resize(value_of(subscript), index_type(length)), type);
    if (is_nested) {
        const ir::ValueId start =
            out_.apply(ir::Op::multiply, out_.resize(*place.position, type), out_.constant(type, length));
        position = out_.apply(ir::Op::add, start, position);
    }
    place.position = position;
    return place;
}

ir::ValueId Lowering::offset_by(ir::ValueId address, ir::ValueId count, std::uint64_t size) {
    if (size == 0) return address;
    if (size != 1)
        count = out_.apply(ir::Op::multiply, count, out_.constant(ir::Type::word, static_cast<std::int64_t>(size)));
    return out_.apply(ir::Op::add, address, count);
}

ir::ValueId Lowering::address_of(const Expression& place) {
    const Place found = place_of(place);
    if (found.kind == Place::Kind::memory) return *found.position;
    const auto row = static_cast<ir::GlobalId>(found.first);
    builder_.module.globals[row].exposed = true;
    const ir::ValueId start = out_.address(row, 0);
    return found.position ? offset_by(start, out_.resize(*found.position, ir::Type::word), size_of(*place.type))
                          : start;
}

ir::Instruction Lowering::access(ir::Op op, ir::GlobalId row, const Place& place) {
    const ir::Global& global = builder_.module.globals[row];
    ir::Instruction instruction{.op = op, .type = op == ir::Op::load ? global.type : ir::Type::none, .global = row};
    if (global.length > 1) instruction.operands.push_back(*place.position);
    return instruction;
}

Lowering::Values Lowering::load(const Place& place, const Type& type) {
    std::uint64_t offset = 0;
    const auto next_byte = [&] {
        const ir::ValueId address = offset_by(*place.position, out_.constant(ir::Type::word, 1), offset++);
        return out_.emit({.op = ir::Op::peek, .type = ir::Type::byte, .operands = {address}});
    };
    Values values;
    for (const Leaf& leaf : leaves_of(type)) {
        const std::size_t n = place.first + values.size();
        switch (place.kind) {
            case Place::Kind::variables: values.push_back(out_.variables[n]); break;
            case Place::Kind::values: values.push_back(place.values[n]); break;
            case Place::Kind::rows:
                values.push_back(out_.emit(access(ir::Op::load, static_cast<ir::GlobalId>(n), place)));
                break;
            case Place::Kind::memory: {
                const ir::ValueId low = next_byte();
                values.push_back(leaf.type->is_word() ? out_.apply(ir::Op::pair, low, next_byte()) : low);
            }
        }
    }
    return values;
}

void Lowering::store(const Place& place, const Values& values) {
    for (std::size_t n = 0; n < values.size(); ++n) {
        if (place.kind == Place::Kind::variables) {
            out_.variables[place.first + n] = values[n];
            continue;
        }
        ir::Instruction instruction = access(ir::Op::store, static_cast<ir::GlobalId>(place.first + n), place);
        instruction.operands.insert(instruction.operands.begin(), values[n]);
        out_.emit(std::move(instruction));
    }
}

}  // namespace pulo::front
