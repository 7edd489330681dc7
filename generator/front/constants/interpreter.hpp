// Evaluates constant expressions of the tree. A call that the host compiler can make is left to it.
#pragma once

#include <sheen/generator/front/constants/evaluation_questions.hpp>

namespace sheen::generator {

/// Whether the host can be given these arguments as constants, and its result taken as bytes.
constexpr bool suits_host_call(reader& r, const routine& target) {
  const type_id result = r.types[target.signature].target;
  if (!target.entity || target.source->is_lambda || is_pattern(r, result) || result == void_type) return false;
  if (r.types.is_reference(result) || r.types[result].holds_pointers || holds_closure(r, result)) return false;
  const class_facts* owner = target.source->traits.has_object ? &facts_of(r, target.source->owner) : nullptr;
  if (owner && !(is_empty_class(r, target.source->owner) && owner->traits.is_trivially_constructible)) return false;
  for (int i = 0; i < argument_count(r, target.signature); ++i) {
    const type_id next = argument_at(r, target.signature, i);
    if (r.types[r.types.referred(next)].kind > type_kind::floating) return false;
    if (r.types.is_reference(next) && !is_const(r.types[next].target)) return false;
  }
  return true;
}

/// How the host comes by a value, which decides what `if consteval` and `std::is_constant_evaluated()` say.
enum class evaluation : std::uint8_t {
  early,      ///< It is not known yet, so code that asks is not evaluated.
  run_time,   ///< False.
  tentative,  ///< True, provided that this is a constant expression by C++'s rules.
  manifest,   ///< True.
};

class interpreter {
 public:
  struct not_constant {
    bool is_certain = false;  ///< The host cannot evaluate it either.
  };

  /// A scalar, or the address of an object. Each scalar of an object has a cell at the address of its first byte.
  using bits = std::uint64_t;

  /// The host has checked the contracts on the way to a constant that `is_required`.
  constexpr interpreter(reader& r, evaluation how, bool is_required)
      : r_(r), how_(how), steps_left_(is_required ? 100'000 : 20'000), checks_(!is_required) {}

  /// For an expression whose result cannot be kept, such as a pointer.
  constexpr void run(expression_id which) { evaluate(which); }

  bool may_have_asked = false;  ///< The code that ran, whether it is being evaluated as a constant.
  position last_definition{};   ///< Of the functions that a tentative evaluation called.

  constexpr expression_id result_of(expression_id which) {
    const expression& node = r_.nodes[which];
    const type& facts = r_.types[node.type];
    if (facts.holds_pointers || node.type == void_type) throw not_constant{};
    const bits value = evaluate(which);
    if (facts.kind <= type_kind::floating) return make_constant(r_, node.type, value, node.where);
    if (is_scalar(r_, node.type) || facts.kind > type_kind::array) throw not_constant{};
    const int first = r_.tree.data.size();
    for (int i = 0; i < facts.size; i += 4) r_.tree.data.add(0);
    each_scalar(node.type, 0, [&](int offset, const type& scalar) {
      if (scalar.size > 8) throw not_constant{};
      const bits part = load(value + offset, scalar);
      for (int i = 0; i < scalar.size; ++i)
        r_.tree.data[first + ((offset + i) / 4)] |= (part >> (8 * i) & 255) << ((offset + i) % 4 * 8);
    });
    return make_load(r_, make_static(r_, node.type, first, node.where));
  }

 private:
  static constexpr bits in_data = bits{1} << 40, unknown = bits{1} << 41;
  static constexpr int depth_limit = 600;

  enum class exit : std::uint8_t { none, broke, continued, returned };

  template <class Visit> constexpr void each_scalar(type_id id, int offset, const Visit& visit) {
    const type& facts = r_.types[id];
    step();
    if (is_scalar(r_, id)) return visit(offset, facts);
    if (facts.is_overlaid) throw not_constant{};
    for (int i = 0; facts.kind == type_kind::array && i < facts.length; ++i)
      each_scalar(facts.target, offset + (i * r_.types[facts.target].size), visit);
    for (int i = 0; i < facts.fields.count; ++i) {
      each_scalar(r_.types.fields[facts.fields.first + i].type, offset + field_offset(id, i), visit);
    }
  }

  constexpr void step() {
    if (--steps_left_ < 0 || depth_ > depth_limit) throw not_constant{};
  }

  constexpr bits allocate(type_id type) {
    if (r_.types[type].has_destructor || r_.types[type].has_mutable) throw not_constant{};
    return std::exchange(next_address_, next_address_ + size_of(r_, type) + 8);
  }

  constexpr bits load(bits address, const type& of) {
    if (address >= unknown || address < 8) throw not_constant{address >= unknown};
    if (address < in_data) return cells_[address];
    if (address - in_data + of.size > 4ULL * r_.tree.data.size()) throw not_constant{};
    return read_data(r_, static_cast<int>(address - in_data), of);
  }

  constexpr void store(bits address, type_id id, bits value) {
    if (address >= in_data) throw not_constant{true};
    if (is_scalar(r_, id)) return void(cells_[address] = value);
    each_scalar(id, 0,
                [&](int offset, const type& scalar) { cells_[address + offset] = load(value + offset, scalar); });
  }

  constexpr void initialize(bits address, expression_id value) {
    const type_id id = r_.nodes[value].type;
    is_scalar(r_, id) ? store(address, id, evaluate(value)) : void(evaluate(value, address));
  }

  constexpr bits declare(int which, expression_id initial) {
    const type_id id = r_.tree.variables[which].type;
    bits& address = addresses_[which, frame_];
    if (r_.types.is_reference(id)) return address = evaluate(initial);
    address = allocate(id);
    initialize(address, initial);
    return address;
  }

  /// A variable from outside the evaluation has an address, and a value only if it is a constant.
  constexpr bits variable_address(int which) {
    if (const bits address = addresses_[which, frame_]) return address;
    const expression_id initial = r_.known.initializers[which];
    return initial ? declare(which, initial) : unknown * 2;
  }

  constexpr bits apply(op kind, bits a, bits b, type_id id) {
    const type& facts = r_.types[id];
    if (facts.kind == type_kind::pointer && kind < op::equal) {
      const int size = size_of(r_, facts.target);
      if (kind == op::difference) return static_cast<std::int64_t>(a - b) / size;
      return kind == op::add ? a + (b * size) : a - (b * size);
    }
    return checked(fold(r_.types, kind, a, b, facts));
  }

  static constexpr bits checked(folded result) { return result.known ? result.bits : throw not_constant{}; }

  constexpr bits convert(bits value, type_id from, type_id to) {
    return plain(from) == plain(to) || r_.types[to].kind >= type_kind::pointer
               ? value
               : checked(fold_conversion(r_.types, value, r_.types[from], r_.types[to]));
  }

  constexpr bits update(const expression& node) {
    const bits operand = evaluate(node.b);
    const bits place = evaluate(node.a);
    const bits before = load(place, r_.types[node.type]);
    store(place, node.type,
          convert(apply(node.arithmetic, convert(before, node.type, node.working), operand, node.working), node.working,
                  node.type));
    return node.kind == op::update ? place : before;
  }

  constexpr bits build(const expression& node, bits into) {
    const type& facts = r_.types[node.type];
    if (node.kind == op::load) store(into, node.type, evaluate(node.a));
    if (node.kind == op::zero) each_scalar(node.type, 0, [&](int offset, const type&) { cells_[into + offset] = 0; });
    const int count = node.kind != op::aggregate ? 0 : node.a ? facts.length : node.arguments.count;
    for (int i = 0; i < count; ++i) {
      const int offset = facts.kind == type_kind::array ? i * r_.types[facts.target].size : field_offset(node.type, i);
      initialize(into + offset, i < node.arguments.count ? r_.tree.arguments[node.arguments.first + i] : node.a);
    }
    return into;
  }

  [[nodiscard]] constexpr int field_offset(type_id record, int index) const {
    const field& found = r_.types.fields[r_.types[record].fields.first + index];
    // A cell holds a whole scalar.
    return found.width || r_.types[record].is_overlaid ? throw not_constant{} : found.offset;
  }

  /// A value that is an object is built at `into`, or else at a new address.
  constexpr bits evaluate(expression_id which, bits into = 0) {
    const expression& node = r_.nodes[which];
    const scoped_value deeper(depth_, depth_ + 1);
    const bool is_object = node.category == value_category::value && !is_scalar(r_, node.type);
    if (is_object && !into) into = allocate(node.type);
    step();
    switch (node.kind) {
      case op::constant: return node.bits;
      case op::variable: return variable_address(node.index);
      case op::temporary: return declare(node.index, node.a);
      case op::static_data: return in_data + (4ULL * node.index);
      case op::member: return evaluate(node.a) + field_offset(r_.nodes[node.a].type, node.index);
      case op::enclosing: return evaluate(node.a) - field_offset(node.type, node.index);
      case op::dereference:
      case op::address:
      case op::decay: return evaluate(node.a);
      case op::function_address: return node.index;
      case op::element: {
        const bits array = evaluate(node.a);
        return array + (evaluate(node.b) * size_of(r_, node.type));
      }
      case op::assign:
      case op::initialize: {
        const bits value = evaluate(node.b);
        const bits place = evaluate(node.a);
        store(place, node.type, value);
        return place;
      }
      case op::update:
      case op::post_update: return update(node);
      case op::load: return is_object ? build(node, into) : load(evaluate(node.a), r_.types[node.type]);
      case op::zero:
      case op::undefined:
      case op::aggregate:
        return is_object ? build(node, into) : node.category == value_category::value ? 0 : unknown * 2;
      case op::convert:
        return node.index ? is_constant_evaluated() : convert(evaluate(node.a), r_.nodes[node.a].type, node.type);
      case op::logical_and: return evaluate(node.a) && evaluate(node.b);
      case op::logical_or: return evaluate(node.a) || evaluate(node.b);
      case op::choose: return evaluate(evaluate(node.a) ? node.b : node.c, into);
      case op::sequence: evaluate(node.a); return evaluate(node.b, into);
      case op::construct:
      case op::call:
      case op::call_pointer: return call(node, into);
      case op::check: return check(node);
      case op::opaque: return unknown * 2;
      case op::at_member:
      case op::member_offset:
      case op::reinterpret:
      case op::address_bits:
      case op::destroy:
      case op::print: throw not_constant{};
      default: {
        const bits a = evaluate(node.a);
        return apply(node.kind, a, node.b ? evaluate(node.b) : 0, r_.nodes[node.a].type);
      }
    }
  }

  constexpr bool is_constant_evaluated() {
    if (how_ == evaluation::early) throw not_constant{};
    may_have_asked = true;
    return how_ != evaluation::run_time;
  }

  /// A check that fails is left for the device to report. An `assert` may have effects, so it is always evaluated.
  constexpr bits check(const expression& node) {
    if ((checks_ || node.has_effects) && !evaluate(node.a)) throw not_constant{};
    return 0;
  }

  constexpr void check_result(const function& callee, bits result) {
    bits& address = addresses_[callee.returned, frame_] = result;
    if (callee.returned && is_scalar(r_, callee.result))
      store(address = allocate(callee.result), callee.result, result);
    evaluate(callee.after);
  }

  constexpr bool call_on_host(function_id which, const list<bits>& values, bits into, bits& result) {
    const routine& target = *r_.known.functions[which].source;
    if (r_.host.entities[target.entity].home == origin::sheen || !suits_host_call(r_, target)) return false;
    // The host evaluates it as a constant.
    if (how_ < evaluation::tentative && question_search(r_).in_function(which)) return false;
    list<type_id> arguments;
    for (int i = 0; i < argument_count(r_, target.signature); ++i) {
      const type_id declared = argument_at(r_, target.signature, i);
      const type_id id = plain(r_.types.referred(declared));
      const bits given = values[i + target.source->traits.has_object];
      arguments.push(r_.types.derived(type_kind::constant, id, id == declared ? given : load(given, r_.types[id])));
    }
    const bits address = in_data + (4ULL * r_.tree.data.size());
    if (!r_.host.evaluate(target.entity, arguments, r_.tree.data)) return false;
    const type_id id = r_.types[target.signature].target;
    may_have_asked = true;
    if (into) store(into, id, address);
    result = into ? into : load(address, r_.types[id]);
    return true;
  }

  constexpr void require_constexpr(const callee& function) {
    if (function.is_lambda || (function.entity && r_.host.entities[function.entity].home != origin::user)) return;
    const position name_at = name_of_function(r_, function);
    if (name_at && !is_declared(r_, function, "constexpr"_n) && !is_declared(r_, function, "consteval"_n))
      throw not_constant{true};
    if (!function.owner && !function.is_template && name_at > last_definition) last_definition = name_at;
  }

  /// The call is about to be folded away, so the globals that it reads count as the caller's.
  constexpr void inherit_global_reads(function_id which) {
    list<global_read>& reads = r_.known.global_reads;
    if (reads.empty() || called_.contains(which)) return;
    called_.push(which);
    for (int i = 0, count = reads.size(); i < count; ++i)
      if (reads[i].reader == which) reads.push({r_.body.function, reads[i].global, outermost_call_});
  }

  constexpr bits call(const expression& node, bits into) {
    const function_id which{node.kind == op::call_pointer ? static_cast<int>(evaluate(node.a)) : node.index};
    const bool constructs = node.kind == op::construct;
    const routine* target = r_.known.functions[which].source;
    const bool is_immediate = which && how_ < evaluation::tentative && is_declared(r_, *target->source, "consteval"_n);
    const scoped_value how(how_, is_immediate ? evaluation::manifest : how_);
    list<bits> values;
    if (constructs) values.push(evaluate(node.a, into));
    const int count = node.arguments.count;
    for (int i = 0; i < count; ++i) values.push(0);
    for (int turn = 0; turn < count; ++turn) {
      const int i = turn < node.in_order ? turn : count - 1 - (turn - node.in_order);
      values[i + constructs] = evaluate(r_.tree.arguments[node.arguments.first + i]);
    }
    const function& callee = r_.tree.functions[which];
    bits result = into;
    if (callee.instruction >= math_function::highest_bit)
      return wrapped(checked(fold_math(callee.instruction, values[0], values.back())), r_.types[callee.result]);
    if (callee.built_in == intrinsic::subscript) {
      if (values[0] >= values[1]) throw not_constant{};
      return values[0];
    }
    if (!which || callee.instruction != math_function::none || callee.built_in != intrinsic::none)
      throw not_constant{callee.built_in >= intrinsic::window_read};
    if (how_ == evaluation::tentative) require_constexpr(*target->source);
    if (call_on_host(which, values, into, result)) return result;
    read_body(r_, which);
    if (r_.known.functions[which].state != progress::read) throw not_constant{};
    if (!frame_) outermost_call_ = node.where;
    inherit_global_reads(which);
    const scoped_value inner(frame_, ++frame_count_);
    for (int i = 0; i < values.size(); ++i) {
      const type_id id = r_.tree.variables[callee.parameters.first + i].type;
      const bits address = addresses_[callee.parameters.first + i, frame_] =
          is_scalar(r_, id) ? allocate(id) : values[i];
      if (is_scalar(r_, id)) store(address, id, values[i]);
    }
    if (callee.before) evaluate(callee.before);
    execute(callee.body, result);
    if (callee.after) check_result(callee, result);
    return result;
  }

  constexpr exit loop(const statement& it, bits& result) {
    for (bool is_first = it.kind == statement_kind::do_loop; is_first || !it.value || evaluate(it.value);
         is_first = false) {
      const exit how = execute(it.body, result);
      if (how == exit::returned) return how;
      if (how == exit::broke) break;
      it.step ? void(evaluate(it.step)) : step();
    }
    return exit::none;
  }

  constexpr exit select(const statement& it, bits& result) {
    const bits selector = evaluate(it.value);
    statement_id start{};
    for (statement_id at = it.body; at; at = r_.tree.statements[at].next) {
      const statement& each = r_.tree.statements[at];
      if (each.kind == statement_kind::label && (each.value ? r_.nodes[each.value].bits == selector : !start))
        start = at;
    }
    const exit how = execute(start, result);
    return how == exit::broke ? exit::none : how;
  }

  constexpr exit execute(statement_id at, bits& result) {
    const scoped_value deeper(depth_, depth_ + 2);
    exit how = exit::none;
    for (; at && how == exit::none; at = r_.tree.statements[at].next) {
      const statement& it = r_.tree.statements[at];
      switch (it.kind) {
        case statement_kind::evaluate: evaluate(it.value); break;
        case statement_kind::declare: declare(it.variable, it.value); break;
        case statement_kind::block: how = execute(it.body, result); break;
        case statement_kind::branch: how = execute(evaluate(it.value) ? it.body : it.other, result); break;
        case statement_kind::loop:
        case statement_kind::do_loop: how = loop(it, result); break;
        case statement_kind::switch_: how = select(it, result); break;
        case statement_kind::label: break;
        case statement_kind::labelled:
        case statement_kind::goto_:
        case statement_kind::group_threads:
        case statement_kind::subgroups:
        case statement_kind::subgroup_threads: throw not_constant{};
        case statement_kind::break_: return exit::broke;
        case statement_kind::continue_: return exit::continued;
        case statement_kind::return_:
          if (it.value) result = evaluate(it.value, result);
          return exit::returned;
      }
    }
    return how;
  }

  reader& r_;
  evaluation how_;
  int steps_left_;
  bool checks_;
  int depth_ = 0;
  int frame_ = 0, frame_count_ = 0;
  bits next_address_ = 8;
  position outermost_call_{};
  list<function_id> called_;
  table<bits> cells_;
  table<bits> addresses_;
};

constexpr bool is_evaluated(const reader& r, const expression& node) {
  return node.kind == op::constant || (node.kind == op::load && r.nodes[node.a].kind == op::static_data);
}

/// Gives a constant, or the load of a static object, or none if that takes long or fails.
constexpr expression_id try_evaluate(reader& r, expression_id value, evaluation how) {
  if (is_evaluated(r, r.nodes[value])) return value;
  const scoped_value current(r.tree.current);
  try {
    return interpreter(r, how, false).result_of(value);
  } catch (const interpreter::not_constant&) {
    return {};
  } catch (const refusal&) {
    return {};
  }
}

/// The same, early, unless C++ requires a constant here.
constexpr expression_id evaluate_constant(reader& r, expression_id value, bool is_required) {
  const expression& node = r.nodes[value];
  if (is_evaluated(r, node)) return value;
  if (!is_required) return try_evaluate(r, value, evaluation::early);
  try {
    return interpreter(r, evaluation::manifest, true).result_of(value);
  } catch (const interpreter::not_constant&) {
    refuse(node.where, "Sheen cannot work out this constant",
           "give it a name as a constexpr variable outside the function");
  }
}

}  // namespace sheen::generator
