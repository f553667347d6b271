#include <set>

#include "base/bytes.hpp"
#include "front/check/limits.hpp"
#include "front/lower/lowering.hpp"
#include "front/model/make.hpp"

namespace pulo::front {
namespace {

// Some analyses take time that grows with the square of a function's branches, or with those times its variables.
constexpr std::size_t most_branches = 10'000;
constexpr std::size_t most_local_numbers = 4'000;
constexpr std::size_t most_operations = 1'000'000;

}  // namespace

Lowering::Lowering(ModuleBuilder& builder, const Function& function, ir::Function& out)
    : builder_(builder), types_(builder.program.types), function_(function), out_(out) {}

void Lowering::run() {
    for (const Parameter& parameter : function_.parameters) {
        Values leaves;
        for (const Leaf& leaf : leaves_of(*parameter.local->type))
            leaves.push_back(out_.parameter(ir_type(*leaf.type)));
        declare(parameter.local, leaves);
    }
    if (function_.depth > 0) enter_depth();
    lower(function_.body);
    if (out_.is_reachable()) leave_with_zero();
    if (is_within_limits()) builder_.operations += out_.operations();
}

bool Lowering::is_within_limits() {
    Program& program = builder_.program;
    const auto limit = [&](std::size_t count, std::size_t most, std::string_view whole, std::string_view what) {
        if (count <= most || has_given_up(program)) return;
        give_up(program, function_.span, fmt::format("'{}' {} more than {} {}", function_.name, whole, most, what));
    };
    limit(out_.branches(), most_branches, "has", "tests and loops; split it up");
    limit(out_.variables.size(), most_local_numbers, "has", "numbers in its variables; split it up");
    limit(builder_.operations + out_.operations(), most_operations, "makes the game too large, with",
          "operations in all");
    return !has_given_up(program);
}

/// Counts the calls that are under way, and turns back the one that would be too many.
void Lowering::enter_depth() {
    depth_ = builder_.storage.scratch(function_.name + ".depth", ir::Type::byte, function_.span);
    Label full = out_.label();
    Label room = out_.label();
    count_depth(ir::Op::add);
    const ir::ValueId depth = out_.emit(access(ir::Op::load, *depth_, {}));
    out_.branch(out_.apply(ir::Op::equal, depth, out_.constant(ir::Type::byte, function_.depth + 1)), full, room);
    out_.enter(full);
    leave_with_zero();
    out_.enter(room);
}

void Lowering::count_depth(ir::Op op) {
    const Place counter{Place::Kind::rows, index(*depth_)};
    store(counter, {out_.apply(op, load(counter, *types_.u8)[0], out_.constant(ir::Type::byte, 1))});
}

void Lowering::leave(const Values& result) {
    if (depth_) count_depth(ir::Op::subtract);
    for (std::size_t n = 1; n < result.size(); ++n)
        store({Place::Kind::rows, index(builder_.result_row(function_, n))}, {result[n]});
    out_.leave(result.empty() ? Values() : Values{result[0]});
}

void Lowering::leave_with_zero() {
    leave(function_.type == types_.nothing ? Values() : values_of(make::zero(function_.type, {})));
}

void Lowering::declare(const Local* local, const Values& values) {
    locals_[local] = {Place::Kind::variables, out_.variables.size()};
    out_.variables.insert(out_.variables.end(), values.begin(), values.end());
}

void Lowering::lower(const Block& block) {
    const std::size_t outer = out_.variables.size();
    for (const Statement& statement : block) {
        if (!out_.is_reachable() || !is_within_limits()) break;
        lower(statement);
    }
    out_.variables.resize(outer);
}

void Lowering::lower(const Statement& statement) {
    const std::vector<Expression>& operands = statement.operands;
    if (statement.span.file != FileId::none) out_.span = statement.span;
    switch (statement.kind) {
        case Statement::Kind::invalid: break;
        case Statement::Kind::evaluate: values_of(operands[0]); break;
        case Statement::Kind::declare: declare(statement.local, values_of(operands[0])); break;
        case Statement::Kind::bind: locals_[statement.local] = place_of(operands[0]); break;
        case Statement::Kind::assign: {
            const Place place = place_of(operands[0]);
            store(place, values_of(operands[1]));
            break;
        }
        case Statement::Kind::choose: lower_choose(statement); break;
        case Statement::Kind::match: lower_match(statement); break;
        case Statement::Kind::loop: lower_loop(statement); break;
        case Statement::Kind::stop: out_.jump(*loops_.back().after); break;
        case Statement::Kind::next: out_.jump(*loops_.back().step); break;
        case Statement::Kind::leave: leave(operands.empty() ? Values() : values_of(operands[0])); break;
    }
}

void Lowering::lower_choose(const Statement& statement) {
    if (statement.arms.empty()) return;
    if (statement.arms[0].tests.empty()) return lower(statement.arms[0].body);
    Label after = out_.label();
    for (const Arm& arm : statement.arms) {
        if (!out_.is_reachable() || !is_within_limits()) break;
        Label taken = out_.label();
        Label passed = out_.label();
        for (std::size_t n = 0; n < arm.tests.size(); ++n) {
            if (n > 0) out_.enter(passed);
            passed = Label{after.variable_count};
            out_.span = arm.tests[n].span;
            branch_on(arm.tests[n], taken, passed);
        }
        out_.enter(taken);
        lower(arm.body);
        out_.jump(after);
        out_.enter(passed);
    }
    out_.enter(after);
}

void Lowering::lower_match(const Statement& statement) {
    const ir::ValueId subject = value_of(statement.operands[0]);
    Label after = out_.label();
    std::vector<Label> starts(statement.arms.size(), after);
    std::vector<std::uint8_t> cases;
    std::vector<Label*> targets;
    for (std::size_t arm = 0; arm < starts.size(); ++arm) {
        for (const Expression& test : statement.arms[arm].tests) {
            cases.push_back(low_byte(test.number));
            targets.push_back(&starts[arm]);
        }
    }
    targets.push_back(!starts.empty() && statement.arms.back().tests.empty() ? &starts.back() : &after);
    out_.select(subject, cases, targets);
    for (std::size_t arm = 0; arm < starts.size(); ++arm) {
        out_.enter(starts[arm]);
        lower(statement.arms[arm].body);
        out_.jump(after);
    }
    out_.enter(after);
}

std::vector<std::size_t> Lowering::variables_changed_in(const Statement& loop) const {
    std::set<std::size_t> changed;
    for (const Arm& part : loop.arms) {
        visit_statements(part.body, [&](const Statement& statement) {
            if (statement.kind != Statement::Kind::assign && statement.kind != Statement::Kind::bind) return;
            const Expression* start = statement.operands.data();
            while (start->kind == Expression::Kind::field) start = start->operands.data();
            const auto found = locals_.find(start->local);
            if (found == locals_.end() || found->second.kind != Place::Kind::variables) return;
            for (std::size_t n = start->type->leaf_count; n-- > 0;) changed.insert(found->second.first + n);
        });
    }
    return {changed.begin(), changed.lower_bound(out_.variables.size())};
}

void Lowering::lower_loop(const Statement& statement) {
    const std::vector<std::size_t> changing = variables_changed_in(statement);
    Label head = out_.begin_loop(changing);
    Label step = out_.label();
    Label after = out_.label();
    loops_.push_back({&step, &after});
    lower(statement.arms[0].body);
    out_.span = statement.span;
    out_.enter(step);
    lower(statement.arms[1].body);
    loops_.pop_back();
    out_.span = statement.span;
    out_.end_loop(head, changing);
    out_.enter(after);
}

}  // namespace pulo::front
