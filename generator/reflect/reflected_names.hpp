// Gives handles to reflections and types, and turns the handles back.
#pragma once

#include <array>
#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <mdspan>
#include <meta>
#include <numbers>
#include <span>
#include <utility>

#include <sheen/generator/front/tree/folding.hpp>
#include <sheen/generator/library/library.hpp>
#include <sheen/generator/reflect/closure_sizes.hpp>
#include <sheen/generator/source/source_index.hpp>
#include <sheen/generator/support/function_objects.hpp>

namespace sheen {
template <class T, int Rank> class array;
}

namespace sheen::generator {

#ifdef __STDCPP_FLOAT16_T__
using host_half = decltype(0.0F16);
#else
struct host_half {};
#endif

/// In the order of their handles.
inline constexpr std::meta::info fundamental_types[] = {{},
                                                        ^^void,
                                                        ^^bool,
                                                        ^^char,
                                                        ^^signed char,
                                                        ^^unsigned char,
                                                        ^^char8_t,
                                                        ^^char16_t,
                                                        ^^char32_t,
                                                        ^^wchar_t,
                                                        ^^short,
                                                        ^^unsigned short,
                                                        ^^int,
                                                        ^^unsigned,
                                                        ^^long,
                                                        ^^unsigned long,
                                                        ^^long long,
                                                        ^^unsigned long long,
                                                        std::meta::dealias(^^__int128_t),
                                                        std::meta::dealias(^^__uint128_t),
                                                        std::meta::dealias(^^host_half),
                                                        ^^float,
                                                        ^^double,
                                                        ^^long double,
                                                        std::meta::dealias(^^host_float128),
                                                        ^^decltype(nullptr)};

/// Spares indexing `std` for its commonest names. Reflection does not list those that are using-declarations at all.
consteval std::meta::info common_standard_name(name word) {
  switch (word) {
    case "uint8_t"_n: return ^^::uint8_t;
    case "uint16_t"_n: return ^^::uint16_t;
    case "uint32_t"_n: return ^^::uint32_t;
    case "uint64_t"_n: return ^^::uint64_t;
    case "int8_t"_n: return ^^::int8_t;
    case "int16_t"_n: return ^^::int16_t;
    case "int32_t"_n: return ^^::int32_t;
    case "int64_t"_n: return ^^::int64_t;
    case "size_t"_n: return ^^std::size_t;
    case "ptrdiff_t"_n: return ^^std::ptrdiff_t;
    case "array"_n: return ^^std::array;
    case "span"_n: return ^^std::span;
    case "mdspan"_n: return ^^std::mdspan;
    case "reverse_iterator"_n: return ^^std::reverse_iterator;
    case "basic_const_iterator"_n: return ^^std::basic_const_iterator;
    case "pair"_n: return ^^std::pair;
    case "atomic_ref"_n: return ^^std::atomic_ref;
    case "memory_order"_n: return ^^std::memory_order;
    case "memory_order_relaxed"_n: return ^^std::memory_order_relaxed;
    case "plus"_n: return ^^std::plus;
    case "initializer_list"_n: return ^^std::initializer_list;
    case "ranges"_n: return ^^std::ranges;
    case "numbers"_n: return ^^std::numbers;
    case "numeric_limits"_n: return ^^std::numeric_limits;
    case "dynamic_extent"_n: return ^^std::dynamic_extent;
    case "is_convertible_v"_n: return ^^std::is_convertible_v;
    case "is_constructible_v"_n: return ^^std::is_constructible_v;
    case "is_same_v"_n: return ^^std::is_same_v;
    case "is_integral_v"_n: return ^^std::is_integral_v;
    case "conditional_t"_n: return ^^std::conditional_t;
    case "decay_t"_n: return ^^std::decay_t;
    case "remove_cvref_t"_n: return ^^std::remove_cvref_t;
    case "is_floating_point_v"_n: return ^^std::is_floating_point_v;
    case "is_default_constructible_v"_n: return ^^std::is_default_constructible_v;
    case "is_arithmetic_v"_n: return ^^std::is_arithmetic_v;
    case "is_signed_v"_n: return ^^std::is_signed_v;
    case "multiplies"_n: return ^^std::multiplies;
    case "less"_n: return ^^std::less;
    case "remove_reference_t"_n: return ^^std::remove_reference_t;
    default: return {};
  }
}

consteval name word_of(std::meta::info member) {
  if (has_identifier(member)) return name_of(identifier_of(member));
  if (is_operator_function(member) || is_operator_function_template(member))
    return name_of(symbol_of(operator_of(member)));
  if (is_constructor(member) || is_constructor_template(member)) return constructor_name;
  if (is_conversion_function(member) || is_conversion_function_template(member)) return conversion_name;
  return is_destructor(member) ? destructor_name : 0;
}

consteval entity_kind kind_of(std::meta::info what) {
  if (is_function(what)) return entity_kind::function;
  if (is_type(what)) return entity_kind::type;
  if (is_function_template(what)) return entity_kind::function_template;
  if (is_nonstatic_data_member(what)) return entity_kind::field;
  if (is_namespace(what)) return entity_kind::name_space;
  if (is_enumerator(what)) return entity_kind::enumerator;
  if (is_class_template(what)) return entity_kind::class_template;
  if (is_alias_template(what)) return entity_kind::alias_template;
  if (is_variable_template(what)) return entity_kind::variable_template;
  if (is_concept(what)) return entity_kind::concept_name;
  return is_variable(what) || is_value(what) || is_object(what) ? entity_kind::variable : entity_kind::other;
}

class reflected_names {
 public:
  using info = std::meta::info;

  consteval reflected_names(oracle& owner, source_index& texts, info cache_key)
      : entity_pool_(owner.entity_pool), types_(owner.types), texts_(texts), cache_key_(cache_key) {
    add(^^::, {
                  entity_kind::name_space, origin::user, 0, "", {}, {}});
    add(^^std, {
                   entity_kind::name_space, origin::standard, "std"_n, "std", global_namespace, {}});
    add(^^sheen, {
                     entity_kind::name_space, origin::sheen, "sheen"_n, "sheen", global_namespace, {}});
    add(^^library, {
                       entity_kind::name_space, origin::sheen, "library"_n, "library", sheen_namespace, {}});
    add(^^std, {
                   entity_kind::name_space, origin::standard, "(std)"_n, "std", global_namespace, {}});
  }

  [[nodiscard]] consteval info reflection(entity_id what) const { return details_[what].self; }

  consteval entity_id entity_of(info what) {
    if (what == ^^library) return library_namespace;
    const entity_kind kind = kind_of(what);
    if (kind == entity_kind::variable && !is_variable(what)) return entity_in({}, what, kind, {}, 0, "");
    // What has C linkage has no parent.
    const entity_id parent = has_parent(what) ? scope_of(parent_of(what))
                             : kind == entity_kind::function || kind == entity_kind::variable ? global_namespace
                                                                                              : entity_id{};
    if (has_template_arguments(what)) {
      const entity_id pattern = template_named(template_of(what));
      return entity_in(parent, what, kind, pattern, entities_[pattern].word, entities_[pattern].label);
    }
    const std::string_view label = has_identifier(what) ? identifier_of(what) : std::string_view();
    return member_entity(parent, what, kind, label.empty() ? word_of(what) : name_of(label), label);
  }

  consteval void find(entity_id scope, name word, int sketch, list<entity_id>& found) {
    if (scope == sheen_namespace && word == "array"_n) return found.push(entity_of(^^library::device_array));
    run& known = found_[word, sketch < 0 ? -scope : scope];
    if (!known.first) {
      list<entity_id> members;
      scope == standard_namespace ? search_standard(word, sketch, members) : search(scope, word, sketch, members);
      known = add_all(results_, members);
    }
    for (int i = 0; i < known.count; ++i) found.push(results_[known.first + i]);
  }

  consteval type_id type_from(info type) {
    type = dealias(type);
    if (type == ^^float) return float_type;
    if (type == ^^int) return int_type;
    if (is_lvalue_reference_type(type))
      return types_.derived(type_kind::lvalue_reference, type_from(remove_reference(type)));
    if (is_volatile_type(type) && !is_array_type(type)) return types_.volatile_of(type_from(remove_volatile(type)));
    if (is_const_type(type)) return with_const(type_from(remove_const(type)));
    if (is_class_type(type) || is_union_type(type)) return class_from(type);
    for (int i = 1; i < int(std::size(fundamental_types)); ++i)
      if (fundamental_types[i] == type) return type_id(2 * i);
    if (is_rvalue_reference_type(type))
      return types_.derived(type_kind::rvalue_reference, type_from(remove_reference(type)));
    if (is_pointer_type(type)) return types_.pointer_to(type_from(remove_pointer(type)));
    if (is_array_type(type)) return types_.array_of(type_from(remove_extent(type)), static_cast<int>(extent(type)));
    if (is_enum_type(type)) return enumeration_from(type);
    if (is_member_pointer_type(type)) {
      const info member = extract<info>(substitute(^^member_of_pointer, {
                                                                            type}));
      const type_id owner = type_from(extract<info>(substitute(^^class_of_pointer, {
                                                                                       type})));
      return types_.member_pointer_to(type_from(member),
                                      with_const(owner, is_function_type(member) && std::meta::is_const(member)));
    }
    if (!is_function_type(type)) {
      if (!can_substitute(^^vector_lane, {
                                             type}))
        return opaque_type(type, type_kind::unsupported);
      const info lane = substitute(^^vector_lane, {
                                                      type});
      return types_.vector_of(type_from(lane), static_cast<int>(size_of(type) / size_of(lane)));
    }
    list<type_id> parameters;
    for (const info parameter : parameters_of(type)) parameters.push(type_from(parameter));
    return types_.compound(type_kind::function, type_from(return_type_of(type)), parameters);
  }

  /// A class or a function pointer is known by its entity, in place of bits.
  consteval type_id argument_from(info argument) {
    if (is_type(argument)) return type_from(argument);
    if (is_template(argument)) return types_.derived(type_kind::template_name, no_type, mirror_of(entity_of(argument)));
    const type_id type = plain(type_from(type_of(argument)));
    const auto& facts = types_[type];
    if (facts.kind > type_kind::floating) {
      const entity_id what = entity_of(argument);
      if (details_[what].type) return details_[what].type;
      const bool is_member = facts.kind == type_kind::member_pointer;
      return types_.derived(type_kind::constant, type, is_member ? pointed_member(argument, what) : what);
    }
    if (type == float128_type) return opaque_type(dealias(^^host_float128), type_kind::unsupported);
    if (type == long_double_type)
      return types_.derived(type_kind::constant, type, types_.extended.add(extract<long double>(argument)));
    if (type == unsigned_long_type) return types_.derived(type_kind::constant, type, extract<unsigned long>(argument));
    const host_words words = extract<host_words>(substitute(^^entity_words, {
                                                                                reflect_constant(argument)}));
    const std::uint64_t bits = words.first[0] | (facts.size == 8 ? std::uint64_t{words.first[1]} << 32 : 0);
    return types_.derived(type_kind::constant, type, facts.kind == type_kind::floating ? bits : wrapped(bits, facts));
  }

  /// A type or template argument, as the host knows it.
  consteval info host_form(type_id id) {
    if (is_const(id)) return add_const(host_form(plain(id)));
    if (id <= null_pointer_type) return fundamental_types[id / 2];
    if (host_forms_[id] == info{}) {
      const info made = make_host_form(id);
      host_forms_[id] = made;
    }
    return host_forms_[id];
  }

  consteval void append_host_forms(const type_id* arguments, int count, std::vector<info>& to) {
    for (int i = 0; i < count; ++i) to.push_back(host_form(arguments[i]));
  }

  consteval void introduce_closure(type_id closure, closure_traits traits) {
    using std::meta::reflect_constant;
    info calls = ^^void;
    if (const type& known = types_[traits.signature]; known.kind == type_kind::pack) {
      std::vector<info> signatures;
      append_host_forms(&types_.arguments[known.arguments.first], known.arguments.count, signatures);
      calls = substitute(^^known_calls, signatures);
    } else if (traits.signature) {
      calls = host_form(traits.signature);
    }
    const info stand_in =
        substitute(^^closure_stand_in, {
                                           reflect_constant(traits.is_size_known ? int{closure} : -closure),
                                           reflect_constant(traits.size), reflect_constant(traits.alignment), calls});
    host_forms_[closure] = stand_in;
    has_unsized_closures |= !traits.is_size_known;
    details_[entity_of(stand_in)].type = closure;
  }

  /// Makes the stand-in for a type of device code pass for the user's. `holder` has it as its only member.
  consteval type_id adopt(info holder, std::string_view label, entity_id space) {
    const info type = members_of(holder, all_access)[0];
    entities_[entity_of(type)] = {
        entity_kind::type, origin::user, label.empty() ? 0 : name_of(label), label, space, {}};
    return type_from(type);
  }

  bool has_unsized_closures = false;

 private:
  struct detail {
    info self;
    entity_id namesake;
    type_id type;
    const member_index* members[2];  ///< Without and with the functions of C.
  };

  struct listed_member {
    info self;
    std::string_view label;
    int next;
  };

  // Reading a name is dear, and there are few scopes and templates. Comparing reflections costs little.
  consteval entity_id scope_of(info what) { return among(scopes_, what); }
  consteval entity_id template_named(info what) { return among(templates_, what); }

  consteval entity_id among(pool<entity_id>& recent, info what) {
    for (int i = recent.size() - 1, oldest = i - 24; i > 0 && i > oldest; --i)
      if (details_[recent.items[i]].self == what) return recent.items[i];
    const entity_id made = entity_of(what);
    recent.add(made);
    return made;
  }

  consteval entity_id member_entity(entity_id parent, info what, entity_kind kind, name word, std::string_view label) {
    const bool is_alias = kind == entity_kind::name_space && is_namespace_alias(what);
    return entity_in(parent, what, kind, is_alias ? entity_of(dealias(what)) : entity_id{}, word, label);
  }

  consteval entity_id entity_in(entity_id parent, info what, entity_kind kind, entity_id pattern, name word,
                                std::string_view label) {
    for (entity_id known = chains_[word, parent]; known; known = details_[known].namesake)
      if (details_[known].self == what) return known;
    const bool is_restricted = entities_[parent].kind == entity_kind::type && is_class_member(what) && !is_public(what);
    return add(what, {kind, entities_[parent].home, word, label, parent, pattern, is_restricted});
  }

  consteval entity_id add(info what, const entity& facts) {
    entity_id& chain = chains_[facts.word, facts.parent];
    detail_pool_.add({what, chain, no_type, {}});
    return chain = entity_pool_.add(facts);
  }

  consteval void search(entity_id scope, name word, int sketch, list<entity_id>& found) {
    detail& about = details_[scope];
    if (sketch < 0) {
      sketch = -sketch;
    } else if (about.self == ^^std::ranges) {
      // The library's functions hide the host's, whose concepts and aliases stay in view.
      list<entity_id> own;
      find(library_namespace, "ranges"_n, sketch_of_label("ranges"), own);
      if (!own.empty()) search(own[0], word, sketch, found);
      if (!found.empty()) return;
    }
    // Those are most of the global namespace.
    const bool with_c = scope != global_namespace || texts_.field(index_field::has_imports) ||
                        texts_.find(topic::c_linkage, 0, word).count > 0;
    const member_index*& known = about.members[with_c];
    if (!known) {
      const bool can_grow = entities_[scope].kind == entity_kind::name_space && entities_[scope].home != origin::sheen;
      const info key = reflect_constant(can_grow ? cache_key_ : ^^void);
      known = &extract<const member_index&>(
          substitute(^^index_of_scope, {
                                           reflect_constant(about.self), key, std::meta::reflect_constant(with_c)}));
    }
    // Many names can share a sketch, so they are all sorted by their words at once.
    const int listing = (2 * scope) + with_c;
    if (!std::exchange(is_sorted_[sketch, listing], true)) {
      for (int i = known->chains[sketch % member_index::chain_count]; i != 0; i = known->entries[i].earlier) {
        if (known->entries[i].sketch != sketch) continue;
        const member_index::entry& listed = known->entries[i];
        int& first = first_members_[sketch ? name_of(listed.label, sketch >> 8) : word_of(listed.member), listing];
        first = members_.add({listed.member, {listed.label, std::size_t(sketch >> 8)}, first});
      }
    }
    for (int i = first_members_[word, listing]; i != 0; i = members_.items[i].next) {
      const info member = members_.items[i].self;
      const bool is_own = has_parent(member) && parent_of(member) == about.self && !has_template_arguments(member) &&
                          scope != unmirrored_namespace && member != ^^library;
      found.push(is_own ? member_entity(scope, member, kind_of(member), word, members_.items[i].label)
                        : entity_of(member));
    }
  }

  consteval void search_standard(name word, int sketch, list<entity_id>& found) {
    const info common = common_standard_name(word);
    if (common != info{} && !is_class_template(common)) return found.push(entity_of(common));
    if (word != "detail"_n) find(library_namespace, word, sketch, found);
    if (!found.empty() || sketch == 0) return;
    if (common != info{}) return found.push(entity_of(common));
    if (word == "float16_t"_n) return found.push(entity_of(^^host_half));
    search(standard_namespace, word, sketch, found);
  }

  static consteval int sketch_of_label(std::string_view label) { return sketch_of(label[0], label.size()); }

  /// The library's version of a standard class or class template, or else the entity itself.
  consteval entity_id mirror_of(entity_id what) {
    const entity facts = entities_[what];
    if (facts.parent == sheen_namespace && facts.word == "array"_n) return entity_of(^^library::device_array);
    if (facts.parent != standard_namespace || facts.label.empty()) return what;
    list<entity_id> found;
    find(library_namespace, facts.word, sketch_of_label(facts.label), found);
    return found.size() == 1 && entities_[found[0]].kind == facts.kind ? found[0] : what;
  }

  consteval info standard_twin(entity_id mirror) {
    const entity facts = entities_[mirror];
    if (facts.parent != library_namespace) return details_[mirror].self;
    if (facts.word == "span_iterator"_n) return ^^iterator_of_span;
    if (facts.word == "device_array"_n) return ^^::sheen::array;
    if (const info common = common_standard_name(facts.word); common != info{}) return common;
    list<entity_id> found;
    search(standard_namespace, facts.word, sketch_of_label(facts.label), found);
    return details_[found.empty() ? mirror : found[0]].self;
  }

  /// The member that a template argument points to, or else the argument's own entity.
  consteval entity_id pointed_member(info pointer, entity_id own) {
    const info type = remove_cv(type_of(pointer));
    const bool is_call = is_member_function_pointer_type(type);
    for (const info member : members_of(extract<info>(substitute(^^class_of_pointer,
                                                                 {
                                                                     type})),
                                        all_access)) {
      const bool can_point =
          is_call ? is_function(member) && has_identifier(member) && !is_static_member(member) && !is_deleted(member)
                  : is_nonstatic_data_member(member) && !is_bit_field(member) && !is_reference_type(type_of(member));
      if (can_point && constant_of(substitute(^^pointer_to_member, {
                                                                       reflect_constant(member)})) == pointer)
        return entity_of(member);
    }
    return own;
  }

  consteval type_id opaque_type(info type, type_kind kind) {
    const entity_id what = entity_of(type);
    if (details_[what].type) return details_[what].type;
    const type_id made = details_[what].type = types_.add(kind);
    types_[made].entity = what;
    types_[made].label = kind == type_kind::unsupported ? display_string_of(type) : entities_[what].label;
    return made;
  }

  consteval type_id enumeration_from(info type) {
    const type_id made = opaque_type(type, type_kind::enumeration);
    auto& facts = types_[made];
    if (facts.target) return made;
    facts.target = type_from(underlying_type(type));
    facts.size = facts.alignment = types_[facts.target].size;
    facts.is_signed = types_[facts.target].is_signed;
    facts.length = is_scoped_enum_type(type) ? no_type
                                             : type_from(substitute(^^promoted_enumeration, {
                                                                                                type}));
    return made;
  }

  /// libstdc++ has one template for many iterators, and tells a span's by a class that is declared in the span.
  static consteval info span_of_iterator(info iterator) {
    const info owner = parent_of(template_arguments_of(iterator)[1]);
    return is_type(owner) && has_template_arguments(owner) && template_of(owner) == ^^std::span ? owner
                                                                                                : info{
                                                                                                  };
  }

  consteval type_id class_from(info type) {
    const entity_id what = entity_of(type);
    if (details_[what].type) return details_[what].type;
    const entity_id pattern = entities_[what].pattern;
    if (const info span = entities_[pattern].word == "__normal_iterator"_n ? span_of_iterator(type) : info{};
        span != info{})
      return details_[what].type = class_from(substitute(^^library::span_iterator, template_arguments_of(span)));
    const entity_id mirror = mirror_of(pattern ? pattern : what);
    if (entities_[mirror].parent != library_namespace) return opaque_type(type, type_kind::record);
    info version = details_[mirror].self;
    if (pattern) {
      std::vector<info> arguments;
      for (const info argument : template_arguments_of(type)) arguments.push_back(host_form(argument_from(argument)));
      if (!can_substitute(version, arguments)) return opaque_type(type, type_kind::record);
      version = substitute(version, arguments);
    }
    const type_id made = opaque_type(version, type_kind::record);
    if (entities_[what].home == origin::standard) host_forms_[made] = type;
    return details_[what].type = made;
  }

  consteval info make_host_form(type_id id) {
    const type facts = types_[id];
    using std::meta::reflect_constant;
    switch (facts.kind) {
      case type_kind::pointer: return add_pointer(host_form(facts.target));
      case type_kind::lvalue_reference: return add_lvalue_reference(host_form(facts.target));
      case type_kind::rvalue_reference: return add_rvalue_reference(host_form(facts.target));
      case type_kind::unsupported:
        if (!facts.target) break;
        [[fallthrough]];
      case type_kind::volatile_scalar: return add_volatile(host_form(facts.target));
      case type_kind::vector:
        return dealias(members_of(substitute(^^vector_holder,
                                             {
                                                 host_form(facts.target), reflect_constant(facts.size)}),
                                  all_access)[0]);
      case type_kind::member_pointer: {
        const type_id owner = types_.arguments[facts.arguments.first];
        const info member = host_form(facts.target);
        return dealias(substitute(^^member_pointer, {
                                                        is_const(owner) ? extract<info>(substitute(^^const_function,
                                                                                                   {
                                                                                                       member}))
                                                                        : member,
                                                        host_form(plain(owner))}));
      }
      case type_kind::template_name: return standard_twin(entity_id(facts.bits));
      case type_kind::array:
        return dealias(facts.length ? substitute(^^bounded_array,
                                                 {
                                                     host_form(facts.target), reflect_constant(facts.length)})
                                    : substitute(^^unbounded_array, {
                                                                        host_form(facts.target)}));
      case type_kind::function: {
        std::vector<info> arguments{host_form(facts.target)};
        append_host_forms(&types_.arguments[facts.arguments.first], facts.arguments.count, arguments);
        return dealias(substitute(^^function_type, arguments));
      }
      case type_kind::constant:
        if (facts.target == long_double_type) return reflect_constant(types_.extended[facts.bits]);
        if (const auto member = entity_id(facts.bits);
            types_[facts.target].kind == type_kind::member_pointer && entities_[member].kind != entity_kind::variable) {
          const info made = constant_of(substitute(^^pointer_to_member, {
                                                                            reflect_constant(details_[member].self)}));
          details_[entity_of(made)].type = id;
          return made;
        }
        if (facts.target == null_pointer_type) return reflect_constant(nullptr);
        if (facts.target == int_type) return reflect_constant(static_cast<int>(facts.bits));
        if (facts.target == unsigned_long_type) return reflect_constant(static_cast<unsigned long>(facts.bits));
        if (types_[facts.target].kind > type_kind::floating)
          return constant_of(details_[static_cast<int>(facts.bits)].self);
        return constant_of(substitute(^^scalar_constant, {
                                                             host_form(facts.target), reflect_constant(facts.bits)}));
      default: break;
    }
    const entity& about = entities_[facts.entity];
    if (about.parent != library_namespace) return details_[facts.entity].self;
    if (!about.pattern) return standard_twin(entity_id(facts.entity));
    return dealias(substitute(standard_twin(about.pattern), template_arguments_of(details_[facts.entity].self)));
  }

  template <class T, int Length> using bounded_array = T[Length];
  template <class T> using unbounded_array = T[];
  template <class T, std::size_t Extent> using iterator_of_span = std::span<T, Extent>::iterator;

  pool<entity, entity_id>& entity_pool_;
  items_of<entity>& entities_ = entity_pool_.items;
  type_table& types_;
  source_index& texts_;
  info cache_key_;
  pool<detail> detail_pool_;
  items_of<detail>& details_ = detail_pool_.items;
  table<entity_id> chains_;
  pool<entity_id> scopes_, templates_;  ///< In the order of their last lookup by name.
  table<bool> is_sorted_;
  table<int> first_members_;
  pool<listed_member> members_;
  table<run> found_;
  pool<entity_id> results_;
  table<info> host_forms_;
};

}  // namespace sheen::generator
