// Runs the tree as program.hpp describes it, on objects that are plain bytes. It is what the lowering is compared with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include "ir_builder.hpp"

namespace sheen::generator::testing {

/// Thrown where a device may give any result.
struct no_promise {};

class interpreter {
 public:
  /// A scalar in the form of `op::constant`, or an address: the object's number above the offset. The value of an
  /// array or a record is the address of a copy.
  using word = std::uint64_t;

  explicit interpreter(const ir_builder& built) : built_(built), tree_(built.tree) {}

  word new_object(std::span<const std::byte> bytes) {
    objects_.push_back({{bytes.begin(), bytes.end()}});
    return word{objects_.size()} << 32;
  }

  word allocate(type_id type) { return new_object(std::vector<std::byte>(tree_.types[type].size)); }

  word load(word place, type_id type) {
    const auto& form = tree_.types[type];
    if (!built_.is_scalar(type)) return new_object({bytes_at(place, form.size), static_cast<std::size_t>(form.size)});
    word bits = 0;
    std::memcpy(&bits, bytes_at(place, form.size), form.size);
    return form.kind == type_kind::integer ? wrapped(bits, form) : bits;
  }

  void store(word place, type_id type, word value) {
    const int size = tree_.types[type].size;
    const void* source = built_.is_scalar(type) ? static_cast<const void*>(&value) : bytes_at(value, size);
    std::memcpy(bytes_at(place, size), source, size);
  }

  word call(function_id which, const std::vector<word>& arguments) {
    const function& callee = tree_.functions[which];
    if (callee.built_in == intrinsic::window_read) return read_window(std::span(arguments).subspan(1));
    if (callee.built_in == intrinsic::bit_cast) return arguments[0];
    const lifetime parameters(*this);
    for (int i = 0; i < callee.parameters.count; ++i) bind(variable_id(callee.parameters.first + i), arguments[i]);
    execute(callee.body);
    return result_;
  }

  /// The place of the neighbour at these distances.
  std::function<word(std::span<const word>)> read_window;

 private:
  struct object {
    std::vector<std::byte> bytes;
    bool has_ended = false;
  };

  /// Ends the variables that were declared while it lived.
  class lifetime {
   public:
    explicit lifetime(interpreter& owner) : owner_(owner), outer_(owner.alive_.size()) {}
    ~lifetime() {
      for (; owner_.alive_.size() > outer_; owner_.alive_.pop_back())
        owner_.object_of(owner_.alive_.back()).has_ended = true;
    }

   private:
    interpreter& owner_;
    std::size_t outer_;
  };

  object& object_of(word place) { return objects_.at((place >> 32) - 1); }

  std::byte* bytes_at(word place, int size) {
    object& whole = object_of(place);
    const std::size_t offset = place & 0xFFFFFFFF;
    if (whole.has_ended || offset + size > whole.bytes.size()) throw no_promise{};
    return whole.bytes.data() + offset;
  }

  word bind(variable_id which, word initial) {
    const type_id type = tree_.variables[which].type;
    if (tree_.types.is_reference(type)) return places_[which] = initial;
    alive_.push_back(allocate(type));
    store(alive_.back(), type, initial);
    return places_[which] = alive_.back();
  }

  static word certain(folded result) { return result.known ? result.bits : throw no_promise{}; }

  word convert(word value, type_id from, type_id to) {
    const type& wanted = tree_.types[to];
    if (built_.is(type_kind::pointer, from)) return to == bool_type ? word{value != 0} : value;
    if (built_.is(type_kind::floating, from)) {
      const double number = float_value(value, format_of(tree_.types[from]));
      const bool fits = wanted.kind != type_kind::integer || (number > -0x1p31 && number < 0x1p31);
      if (!fits || !is_moderate(value, format_of(tree_.types[from]))) throw no_promise{};
    }
    const word result = certain(fold_conversion(value, format_of(tree_.types[from]), format_of(wanted)));
    return wanted.kind != type_kind::floating || is_moderate(result, format_of(wanted)) ? result : throw no_promise{};
  }

  word compute(op kind, word a, word b, type_id type) {
    if (kind == op::logical_and || kind == op::logical_or) return kind == op::logical_and ? a & b : a | b;
    if (!built_.is(type_kind::pointer, type))
      return certain(fold(static_cast<operation>(kind), a, b, format_of(tree_.types[type])));
    const int size = tree_.types[tree_.types[type].target].size;
    if (kind == op::add || kind == op::subtract) return kind == op::add ? a + (b * size) : a - (b * size);
    if (kind == op::difference) return static_cast<word>(static_cast<std::int64_t>(a - b) / size);
    for (const word each : {a, b}) {
      if (each != 0) bytes_at(each, 0);
    }
    return fold_comparison(static_cast<operation>(kind), a, b).bits;
  }

  word update(const expression& it) {
    const type_id type = built_.type_of(it.a);
    const word operand = evaluate(it.b);
    const word place = evaluate(it.a);
    const word before = load(place, type);
    const word after = compute(it.arithmetic, convert(before, type, it.working), operand, it.working);
    store(place, type, convert(after, it.working, type));
    return it.kind == op::update ? place : before;
  }

  word aggregate(const expression& it) {
    const word made = allocate(it.type);
    const type& whole = tree_.types[it.type];
    const bool is_array = whole.kind == type_kind::array;
    for (int i = 0; i < (is_array ? whole.length : it.arguments.count); ++i) {
      const expression_id item = i < it.arguments.count ? tree_.arguments[it.arguments.first + i] : it.a;
      const int offset = is_array ? i * tree_.types[whole.target].size : built_.field_of(it.type, i).offset;
      store(made + offset, built_.type_of(item), evaluate(item));
    }
    return made;
  }

  word call(const expression& it) {
    const auto callee = function_id(it.kind == op::call ? it.index : static_cast<int>(evaluate(it.a)));
    const int count = it.arguments.count;
    std::vector<word> arguments(count);
    for (int i = 0; i < it.in_order; ++i) arguments[i] = evaluate(tree_.arguments[it.arguments.first + i]);
    for (int i = count - 1; i >= it.in_order; --i) arguments[i] = evaluate(tree_.arguments[it.arguments.first + i]);
    return call(callee, arguments);
  }

  word evaluate(expression_id which) {
    const expression& it = tree_.expressions[which];
    switch (it.kind) {
      case op::variable: return places_[it.index];
      case op::static_data: {
        word& known = constants_[it.index];
        const auto* bytes = reinterpret_cast<const std::byte*>(&tree_.data[it.index]);
        return known ? known : known = new_object({bytes, static_cast<std::size_t>(tree_.types[it.type].size)});
      }
      case op::assign: {
        const word value = evaluate(it.b);
        const word place = evaluate(it.a);
        store(place, it.type, value);
        return place;
      }
      case op::update:
      case op::post_update: return update(it);
      case op::constant: return it.bits;
      case op::zero: return load(allocate(it.type), it.type);
      case op::function_address: return it.index;
      case op::aggregate: return aggregate(it);
      case op::call:
      case op::call_pointer: return call(it);
      default: return evaluate_after(it, evaluate(it.a));
    }
  }

  /// For what evaluates its operand `a` first.
  word evaluate_after(const expression& it, word a) {
    const type_id first = built_.type_of(it.a);
    switch (it.kind) {
      case op::temporary: return bind(variable_id(it.index), a);
      case op::member: return a + built_.field_of(first, it.index).offset;
      case op::element: return a + (evaluate(it.b) * tree_.types[it.type].size);
      case op::dereference:
      case op::address:
      case op::decay: return a;
      case op::load: return load(a, it.type);
      case op::convert: return convert(a, first, it.type);
      case op::logical_and: return a ? evaluate(it.b) : 0;
      case op::logical_or: return a ? 1 : evaluate(it.b);
      case op::choose: return evaluate(a ? it.b : it.c);
      case op::sequence: return evaluate(it.b);
      default: return compute(it.kind, a, it.b ? evaluate(it.b) : 0, first);
    }
  }

  word evaluate_fully(expression_id which) {
    const lifetime temporaries(*this);
    return evaluate(which);
  }

  /// Gives the kind of statement that ended the list, or `block` if it ran to its end.
  statement_kind execute(statement_id first) {
    const lifetime variables(*this);
    statement_kind ended = statement_kind::block;
    for (statement_id at = first; at && ended == statement_kind::block; at = tree_.statements[at].next) {
      ended = execute_one(tree_.statements[at]);
    }
    return ended;
  }

  statement_kind execute_one(const statement& it) {
    switch (it.kind) {
      case statement_kind::evaluate: evaluate_fully(it.value); return statement_kind::block;
      case statement_kind::declare: bind(it.variable, evaluate(it.value)); return statement_kind::block;
      case statement_kind::block: return execute(it.body);
      case statement_kind::branch: return execute(evaluate_fully(it.value) ? it.body : it.other);
      case statement_kind::loop:
      case statement_kind::do_loop: return loop(it);
      case statement_kind::switch_: return select(it);
      case statement_kind::group_threads:
      case statement_kind::subgroups:
      case statement_kind::subgroup_threads: throw std::logic_error("a stage has no thread loops");
      case statement_kind::label: return statement_kind::block;
      default: result_ = it.value ? evaluate_fully(it.value) : 0; return it.kind;
    }
  }

  statement_kind loop(const statement& it) {
    for (bool tests = it.kind == statement_kind::loop; !tests || !it.value || evaluate_fully(it.value); tests = true) {
      const statement_kind ended = execute(it.body);
      if (ended == statement_kind::return_) return ended;
      if (ended == statement_kind::break_) break;
      if (it.step) evaluate_fully(it.step);
    }
    return statement_kind::block;
  }

  statement_kind select(const statement& it) {
    const word selector = evaluate_fully(it.value);
    statement_id start{};
    for (statement_id at = it.body; at; at = tree_.statements[at].next) {
      const statement& each = tree_.statements[at];
      if (each.kind == statement_kind::label && (each.value ? evaluate(each.value) == selector : !start)) start = at;
    }
    const statement_kind ended = execute(start);
    return ended == statement_kind::break_ ? statement_kind::block : ended;
  }

  const ir_builder& built_;
  const program& tree_;
  std::vector<object> objects_;
  std::vector<word> alive_;
  std::vector<word> places_ = std::vector<word>(tree_.variables.size());
  std::vector<word> constants_ = std::vector<word>(tree_.data.size());
  word result_ = 0;
};

}  // namespace sheen::generator::testing
