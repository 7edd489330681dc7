// Overload resolution.
#pragma once

#include <sheen/generator/front/conversions/conversions.hpp>
#include <sheen/generator/front/templates/instances.hpp>

namespace sheen::generator {

struct candidate {
  routine* target;
  bool is_unsure;
  bool is_rewritten;
  bool is_reversed;
  bool is_inherited;
  conversion result;  ///< From what a conversion function gives to what is wanted.
  run conversions;
};

/// How the operands of a call meet a function.
struct call_shape {
  expression_id object{};
  bool counts_object = false;  ///< Every candidate has a place for it, even one that takes none.
  type_id template_arguments{};
  bool allows_user = true;
  bool allows_explicit = true;
  type_id no_copy_of{};  ///< A lone braced argument gets no user-defined conversion to this class.
  bool is_rewritten = false, is_reversed = false, is_inherited = false;
};

class contest {
 public:
  constexpr contest(reader& r, position where) : r_(r), where_(where) {}

  /// A template cannot beat a plain function that matches perfectly, so its text need not even be read.
  constexpr void enter(const overload* functions, int count, const operands& arguments, const call_shape& shape) {
    for (int i = 0; i < count; ++i)
      if (!functions[i].function->is_template) enter(functions[i], arguments, shape);
    for (int i = 0; i < count && !has_perfect_match_; ++i)
      if (functions[i].function->is_template) enter(functions[i], arguments, shape);
  }

  constexpr void enter(const meaning& named, const operands& arguments, const call_shape& shape) {
    const run all = named.overloads;
    if (all.count < 3) return enter(&r_.known.overloads[all.first], all.count, arguments, shape);
    enter_found(all.first, 0, arguments, shape,
                [&] { return enter(&r_.known.overloads[all.first], all.count, arguments, shape), true; });
  }

  /// `find` enters the functions that two numbers stand for, and says whether they are all. Next time, for operands
  /// of the same kinds, only those that were viable are entered.
  template <class Find> constexpr void enter_found(std::uint64_t first, std::uint64_t second, const operands& arguments,
                                                   const call_shape& shape, Find find) {
    const int kinds = has_perfect_match_ ? 0 : number_of_kinds(arguments, shape);
    if (!kinds) return void(find());
    run& known = r_.known.viable[r_.known.questions(first, second), kinds];
    if (known.first) return enter(&r_.known.overloads[known.first], known.count, arguments, shape);
    const int before = viable_.size();
    if (!find()) return;
    list<overload> viable;
    for (int i = before; i < viable_.size(); ++i) viable.push({viable_[i].target->source, viable_[i].is_unsure});
    known = add_all(r_.known.overloads, viable);
  }

  constexpr void enter(const overload& entry, const operands& arguments, const call_shape& shape) {
    callee& function = *entry.function;
    if (shape.template_arguments && !function.is_template) return;
    complete_callee(r_, function, where_);
    operands with_object;
    if (function.traits.has_explicit_object && shape.object) {
      with_object.push(shape.object);
      for (const expression_id argument : arguments) with_object.push(argument);
    }
    const operands& passed = with_object.empty() ? arguments : with_object;
    if (passed.size() < function.traits.required && !takes_earlier_defaults(function)) return;
    if (function.is_template) {
      if (routine* instance = deduce_call(r_, function, passed, shape.template_arguments))
        enter(*instance, entry.is_unsure, passed, shape);
    } else if (function.entity || !function.head.trailing_requires || meets_constraints(r_, function, no_type)) {
      enter(routine_of(r_, function, where_), entry.is_unsure, passed, shape);
    }
  }

  /// False if the function is not viable.
  constexpr bool enter(routine& target, bool is_unsure, const operands& arguments, const call_shape& shape,
                       conversion result = {}) {
    const function_traits& traits = target.source->traits;
    const int count = argument_count(r_, target.signature);
    const int first = conversions_.size();
    if ((target.is_explicit && !shape.allows_explicit) || (arguments.size() > count && !traits.is_variadic))
      return false;
    if (arguments.size() < count - optional_count(target)) return false;
    bool is_perfect = !target.source->is_template && !is_unsure && !shape.is_rewritten && !shape.is_inherited;
    if (shape.counts_object && !(traits.has_explicit_object && shape.object)) {
      conversions_.push(traits.has_object && shape.object ? object_conversion(*target.source, shape.object)
                                                          : conversion{rank::exact});
      is_perfect &= is_perfect_match(conversions_.back(), shape.object);
    }
    for (int i = 0; i < arguments.size() && (conversions_.size() == first || conversions_.back().worst != rank::none);
         ++i) {
      conversions_.push(i < count ? argument_conversion(target, i, arguments[i], shape)
                                  : conversion{rank::ellipsis, {}, void_type});
      is_perfect &= is_perfect_match(conversions_.back(), arguments[i]);
    }
    if (conversions_.size() > first && conversions_.back().worst == rank::none) return false;
    if (shape.is_reversed) std::swap(conversions_[first], conversions_[first + 1]);
    viable_.push({&target,
                  is_unsure,
                  shape.is_rewritten,
                  shape.is_reversed,
                  shape.is_inherited,
                  result,
                  {first, conversions_.size() - first}});
    has_perfect_match_ |= is_perfect;
    return true;
  }

  [[nodiscard]] constexpr bool empty() const { return viable_.empty(); }
  [[nodiscard]] constexpr int size() const { return viable_.size(); }
  constexpr void keep_first(int count) { viable_.truncate(count); }
  [[nodiscard]] constexpr const conversion& conversion_of(const candidate& which, int i) const {
    return conversions_[which.conversions.first + i];
  }
  [[nodiscard]] constexpr bool has_perfect_match() const { return has_perfect_match_; }

  /// None if no function is viable, or if none is better than all the others.
  constexpr const candidate* best() {
    if (viable_.empty()) return nullptr;
    const candidate* leader = &viable_[0];
    for (int i = 1; i < viable_.size(); ++i)
      if (compare(viable_[i], *leader) > 0) leader = &viable_[i];
    for (const candidate& other : viable_)
      if (&other != leader && compare(*leader, other) <= 0) return nullptr;
    if (leader->is_unsure && viable_.size() > 1) refuse_unsure(r_, where_);
    return leader;
  }

  /// The host compiler found a best function, so a tie shows that Sheen has missed something.
  constexpr const candidate& winner(const std::string_view what) {
    if (const candidate* found = best()) return *found;
    if (viable_.empty()) ill_formed(where_, "Sheen finds no " + std::string(what) + " that takes these arguments");
    refuse(where_, "Sheen cannot tell which " + std::string(what) + " this calls",
           "cast the arguments to the exact types of the one that is meant");
  }

 private:
  /// A number for all that decides which functions are viable. Zero if that takes more than the operands' types.
  constexpr int number_of_kinds(const operands& arguments, const call_shape& shape) {
    const int flags = shape.counts_object | shape.allows_user << 1 | shape.allows_explicit << 2 |
                      shape.is_rewritten << 3 | shape.is_inherited << 4 | r_.body.unevaluated << 5 |
                      r_.body.ranks_list << 6;
    std::uint64_t kinds =
        (std::uint64_t(shape.template_arguments) << 32) | (std::uint64_t(shape.no_copy_of) << 8) | flags;
    for (int i = -1; i < arguments.size(); ++i) {
      const expression_id operand = i < 0 ? shape.object : arguments[i];
      const expression& node = r_.nodes[operand];
      if (operand && (!node.type || (r_.known.has_bit_fields && bit_width_of(r_, operand)))) return 0;
      const bool is_zero = node.kind == op::constant && node.index;
      kinds =
          r_.known.questions(kinds, (std::uint64_t(node.type) << 3) | (static_cast<int>(node.category) << 1) | is_zero);
    }
    return static_cast<int>(kinds);
  }

  /// A template's defaults are on its first declaration, which need not be its definition.
  constexpr bool takes_earlier_defaults(callee& function) {
    if (!function.is_template || !function.entity || r_.host.entities[function.entity].home == origin::sheen)
      return false;
    const callee* earlier = earlier_declaration(r_, function, function.head.name_at, topic::with_defaults);
    if (!earlier || earlier->traits.required >= function.traits.required) return false;
    function.traits.required = earlier->traits.required;
    return true;
  }

  constexpr int optional_count(const routine& target) {
    const function_traits& traits = target.source->traits;
    int written = 0;
    for (int i = 0; i < argument_count(r_, traits.signature); ++i)
      written += r_.types[argument_at(r_, traits.signature, i)].kind != type_kind::expansion;
    return written - traits.required;
  }

  constexpr conversion object_conversion(const callee& function, expression_id object) {
    const function_traits& traits = function.traits;
    const expression& node = r_.nodes[object];
    const bool is_lvalue = node.category == value_category::lvalue;
    if (is_const(node.type) && !traits.is_const) return {};
    if (is_lvalue ? traits.rvalues_only : traits.lvalues_only && !traits.is_const) return {};
    // A base's function that is found beside the derived class's counts as one of those.
    const type_id type = reference_to(r_, with_const(plain(node.type), traits.is_const), !traits.rvalues_only);
    return {rank::exact, {}, type, traits.rvalues_only, !traits.lvalues_only && !traits.rvalues_only};
  }

  constexpr conversion argument_conversion(const routine& target, int i, expression_id argument,
                                           const call_shape& shape) {
    const type_id wanted = argument_at(r_, target.signature, i);
    const type_id bare = plain(r_.types.referred(wanted));
    const callee& function = *target.source;
    if (function.is_template && i < argument_count(r_, function.traits.signature) && r_.nodes[argument].type &&
        !shape.template_arguments) {
      // Deduction passes over default template arguments, and what it deduces from must not need a conversion.
      const type& pattern = r_.types[bare_pattern(r_, argument_at(r_, function.traits.signature, i))];
      if (pattern.kind == type_kind::specialization && pattern.mentions << 1 &&
          find_base(r_, r_.nodes[argument].type, bare) < 0)
        return {};
    }
    return find_conversion(r_, argument, wanted, shape.allows_user && (i > 0 || bare != shape.no_copy_of));
  }

  [[nodiscard]] constexpr bool is_perfect_match(const conversion& found, expression_id argument) const {
    if (found.worst != rank::exact || found.steps || r_.nodes[argument].kind == braced_list) return false;
    if (!r_.types.is_reference(found.target)) return true;
    const expression& node = r_.nodes[argument];
    return r_.types[found.target].target == node.type &&
           (found.is_object || found.binds_rvalue == (node.category != value_category::lvalue));
  }

  constexpr int compare(const candidate& first, const candidate& second) {
    int score = 0;
    for (int i = 0; i < first.conversions.count && i < second.conversions.count; ++i) {
      const int better = compare_conversions(r_, conversion_of(first, i), conversion_of(second, i));
      if (better * score < 0) return 0;
      if (better) score = better;
    }
    if (!score) score = compare_conversions(r_, first.result, second.result);
    const callee& a = *first.target->source;
    const callee& b = *second.target->source;
    if (!score) score = b.is_template - a.is_template;
    // With `using namespace std`, a C function and its twin are one function.
    if (!score) score = b.is_c_function - a.is_c_function;
    if (!score && first.target != second.target) score = order(first, second);
    if (!score) score = second.is_inherited - first.is_inherited;
    if (!score) score = second.is_rewritten - first.is_rewritten;
    if (!score) score = second.is_reversed - first.is_reversed;
    // A derived class's function hides one of a base that a using-declaration brings in.
    if (!score && is_member(a) && is_member(b) && a.owner != b.owner && a.word == b.word && a.word != conversion_name)
      score = (find_base(r_, a.owner, b.owner) > 0) - (find_base(r_, b.owner, a.owner) > 0);
    return score;
  }

  constexpr int order(const candidate& first, const candidate& second) {
    for (callee* function : {first.target->source, second.target->source}) {
      const position name_at = function->entity && !function->head.name_at && !function->traits.is_defaulted
                                   ? position_of_entity(r_, function->entity)
                                   : position{};
      if (name_at) attach_text(r_, *function, name_at);
    }
    return order_templates(r_, *first.target, *second.target, first.conversions.count,
                           first.is_reversed != second.is_reversed);
  }

  reader& r_;
  position where_;
  list<candidate> viable_;
  list<conversion> conversions_;
  bool has_perfect_match_ = false;
};

}  // namespace sheen::generator
