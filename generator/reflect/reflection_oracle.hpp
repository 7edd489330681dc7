// The oracle that asks the compiler that is running it.
#pragma once

#include <meta>
#include <tuple>

#include <sheen/generator/reflect/captures.hpp>
#include <sheen/generator/reflect/reflected_names.hpp>

namespace sheen::generator {

class reflection_oracle final : public oracle {
 public:
  using info = std::meta::info;

  consteval reflection_oracle(type_table& table, source_index& texts, info cache_key)
      : oracle(table), names(*this, texts, cache_key) {}
  constexpr ~reflection_oracle() override = default;

  consteval void find(entity_id scope, name word, int sketch, list<entity_id>& found) override {
    names.find(scope, word, sketch, found);
  }

  consteval location locate(entity_id what) override {
    const std::source_location where = source_location_of(names.reflection(what));
    const char* path = where.file_name();
    return {file_name_in(path), static_cast<int>(where.line()), static_cast<int>(where.column()), path};
  }

  consteval type_id type_of(entity_id what) override {
    const info self = names.reflection(what);
    return names.type_from(entities[what].kind == entity_kind::type ? self : std::meta::type_of(self));
  }

  consteval function_traits traits_of_function(entity_id function) override {
    const info self = names.reflection(function);
    const name word = entities[function].word;
    function_traits traits{};
    list<type_id> parameters;
    for (const info parameter : parameters_of(self)) {
      traits.has_explicit_object = traits.has_explicit_object || is_explicit_object_parameter(parameter);
      traits.required += !has_default_argument(parameter);
      parameters.push(plain(names.type_from(std::meta::type_of(parameter))));
    }
    const bool has_result = word != constructor_name && word != destructor_name;
    traits.signature =
        types.compound(type_kind::function, has_result ? names.type_from(return_type_of(self)) : void_type, parameters);
    traits.is_deleted = is_deleted(self);
    traits.is_defaulted = is_defaulted(self);
    traits.is_variadic = is_vararg_function(self);
    traits.has_c_linkage = has_c_language_linkage(self);
    if (!is_class_member(self)) return traits;
    traits.has_object = word != constructor_name && !traits.has_explicit_object && !is_static_member(self);
    traits.is_const = std::meta::is_const(self);
    traits.lvalues_only = is_lvalue_reference_qualified(self);
    traits.rvalues_only = is_rvalue_reference_qualified(self);
    traits.is_explicit = is_explicit(self);
    return traits;
  }

  consteval function_marks marks_of(entity_id function) override {
    function_marks marks{};
    for (const info annotation : annotations_of(names.reflection(function))) {
      const info type = remove_cv(std::meta::type_of(annotation));
      if (type == ^^instruction) marks.instruction = extract<instruction>(annotation).which;
      if (type == ^^fast_instruction) marks.fast_instruction = extract<fast_instruction>(annotation).which;
      if (type == ^^exact_instruction) marks.exact_instruction = extract<exact_instruction>(annotation).which;
      if (type == ^^checking) marks.checks = extract<checking>(annotation);
      if (type == ^^intrinsic) marks.built_in = extract<intrinsic>(annotation);
      if (type == ^^fast_math_mark) marks.fast_math = true;
      if (type == ^^checked_mark) marks.checked = true;
      if (type == ^^recursion_depth) marks.recursion_depth = extract<recursion_depth>(annotation).calls;
    }
    return marks;
  }

  consteval bool describe_class(type_id type, class_traits& traits, list<part>& parts) override {
    const entity_id what{types[type].entity};
    const info self = names.reflection(what);
    if (!is_complete_type(self)) return false;
    traits = {static_cast<int>(size_of(self)),
              static_cast<int>(alignment_of(self)),
              is_aggregate_type(self),
              is_empty_type(self),
              is_union_type(self),
              is_polymorphic_type(self),
              is_trivially_copyable_type(self),
              is_trivially_default_constructible_type(self),
              is_trivially_destructible_type(self),
              record_role::plain,
              {}};
    if (entities[what].home == origin::sheen) find_role(what, traits);
    if (traits.role == record_role::window) return true;
    if (is_view(traits.role)) traits.size = static_cast<int>(size_of(names.host_form(type)));
    if (entities[what].label.empty() && has_captures(self)) {
      for (const info member : subobjects_in(self)) {
        const entity_id field = names.entity_of(member);
        entities[field].label = captured_name(member);
        entities[field].word = name_of(entities[field].label);
        parts.push({field, names.type_from(std::meta::type_of(member)), offset(member), false, false});
      }
    }
    for (const info base : bases_of(self, all_access)) {
      const bool is_shared = is_virtual(base);
      parts.push({{},
                  names.type_from(std::meta::type_of(base)),
                  is_shared ? 0 : offset(base),
                  false,
                  !is_public(base),
                  is_shared});
    }
    for (const info member : nonstatic_data_members_of(self, all_access)) {
      parts.push({names.entity_of(member), names.type_from(std::meta::type_of(member)), offset(member),
                  has_default_member_initializer(member), false, false, is_mutable_member(member),
                  static_cast<int>(offset_of(member).bits),
                  is_bit_field(member) ? static_cast<int>(bit_size_of(member)) : 0});
    }
    return true;
  }

  consteval void template_arguments_of(entity_id instance, list<type_id>& arguments) override {
    run& known = template_arguments_[instance];
    if (!known.first) {
      list<type_id> found;
      for (const info argument : std::meta::template_arguments_of(names.reflection(instance)))
        found.push(names.argument_from(argument));
      known = add_all(types.arguments, found);
    }
    for (int i = 0; i < known.count; ++i) arguments.push(types.arguments.items[known.first + i]);
  }

  consteval entity_id substitute(entity_id pattern, const list<type_id>& arguments) override {
    std::vector<info> forms;
    names.append_host_forms(arguments.begin(), arguments.size(), forms);
    const info self = names.reflection(pattern);
    if (names.has_unsized_closures && entities[pattern].home == origin::user) require_same_instance(self, forms);
    if (!can_substitute(self, forms)) return {};
    const info made = std::meta::substitute(self, forms);
    if (entities[pattern].kind == entity_kind::concept_name) return extract<bool>(made) ? pattern : entity_id{};
    return names.entity_of(made);
  }

  consteval bool evaluate(entity_id what, const list<type_id>& arguments, pool<std::uint32_t>& words) override {
    const info self = names.reflection(what);
    if (is_variable(self) && is_reference_type(std::meta::type_of(self))) return false;
    const bool is_call = entities[what].kind == entity_kind::function;
    if (names.has_unsized_closures && is_call && holds_unsized_closure(self)) return false;
    if (names.has_unsized_closures && !is_call) require_same_value(self);
    const bool needs_object = is_call && is_class_member(self) && !is_static_member(self);
    std::vector<info> forms;
    if (needs_object) forms.push_back(parent_of(self));
    forms.push_back(reflect_constant(self));
    names.append_host_forms(arguments.begin(), arguments.size(), forms);
    const info test = needs_object ? ^^constant_member_call : is_call ? ^^constant_static_call : ^^constant_entity;
    if (!extract<bool>(std::meta::substitute(test, forms))) return false;
    const info source = needs_object ? ^^member_call_words : is_call ? ^^static_call_words : ^^entity_words;
    const auto result = extract<host_words>(std::meta::substitute(source, forms));
    for (std::size_t i = 0; i + 1 < result.count; ++i) words.add(result.first[i]);
    return result.first[result.count - 1] != 0;
  }

  consteval entity_id object_with(type_id type, const list<std::uint32_t>& bytes) override {
    std::vector<info> forms{names.host_form(type)};
    for (const std::uint32_t byte : bytes) forms.push_back(std::meta::reflect_constant(byte));
    if (!is_trivially_copyable_type(forms[0]) || size_of(forms[0]) != forms.size() - 1) return {};
    return names.entity_of(constant_of(std::meta::substitute(^^object_constant, forms)));
  }

  consteval entity_id function_in(entity_id constant) override {
    const info self = names.reflection(constant);
    if (is_function(self)) return constant;
    if (!extract<bool>(std::meta::substitute(^^constant_function_pointer, {
                                                                              reflect_constant(self)})))
      return {};
    return names.entity_of(extract<info>(std::meta::substitute(^^pointed_function, {
                                                                                       reflect_constant(self)})));
  }

  consteval bool is_convertible(type_id from, type_id to) override {
    return is_convertible_type(names.host_form(from), names.host_form(to));
  }

  consteval int tuple_size_of(type_id type) override {
    const info host = names.host_form(type);
    return is_complete_type(std::meta::substitute(^^std::tuple_size,
                                                  {
                                                      host}))
               ? static_cast<int>(std::meta::tuple_size(host))
               : -1;
  }

  consteval type_id tuple_element_of(type_id type, int index) override {
    return names.type_from(std::meta::tuple_element(index, names.host_form(type)));
  }

  consteval type_id deduce_class(type_id template_name, const list<type_id>& arguments, bool is_braced) override {
    std::vector<info> forms{reflect_constant(names.host_form(template_name))};
    names.append_host_forms(arguments.begin(), arguments.size(), forms);
    const info deduction = is_braced ? ^^deduced_from_braces : ^^deduced_from_parentheses;
    return can_substitute(deduction, forms) ? names.type_from(std::meta::substitute(deduction, forms)) : no_type;
  }

  consteval type_id declare_class(std::string_view label, entity_id space, bool is_union,
                                  const list<local_member>& members) override {
    std::vector<info> forms{std::meta::reflect_constant(++local_types_), std::meta::reflect_constant(is_union)};
    for (const local_member& next : members) {
      std::meta::data_member_options options;
      if (next.word || next.width < 0) options.name = "m" + decimal(forms.size());
      if (next.width >= 0) options.bit_width = next.width;
      forms.push_back(reflect_constant(data_member_spec(names.host_form(next.type), options)));
    }
    const type_id made = names.adopt(std::meta::substitute(^^class_holder, forms), label, space);
    const local_member* next = members.begin();
    for (const info member : nonstatic_data_members_of(names.host_form(made), all_access)) {
      while (!next->word && next->width >= 0) ++next;
      entities[names.entity_of(member)].word = next++->word;
    }
    return made;
  }

  consteval type_id declare_enumeration(std::string_view label, entity_id space, type_id underlying,
                                        bool is_scoped) override {
    using std::meta::reflect_constant;
    const std::vector<info> forms{reflect_constant(++local_types_), reflect_constant(is_scoped),
                                  names.host_form(underlying)};
    return names.adopt(std::meta::substitute(^^enumeration_holder, forms), label, space);
  }

  consteval void introduce_closure(type_id closure, closure_traits traits) override {
    names.introduce_closure(closure, traits);
  }

  reflected_names names;

 private:
  struct known_path {
    const char* text;
    name file_name;
  };

  static consteval int offset(info part) { return static_cast<int>(offset_of(part).bytes); }

  consteval name file_name_in(const char* path) {
    // The built-ins work without interpreting a loop.
    for (int i = paths_.size() - 1; i >= 0; --i)
      if (__builtin_strcmp(paths_[i].text, path) == 0) return paths_[i].file_name;
    paths_.push({path, name_of(file_name_of(path))});
    return paths_.back().file_name;
  }

  consteval void find_role(entity_id what, class_traits& traits) {
    const entity& facts = entities[what];
    if (facts.parent == library_namespace && facts.word == "span"_n) traits.role = record_role::span;
    if (facts.parent == library_namespace && facts.word == "mdspan"_n) traits.role = record_role::mdspan;
    if (facts.parent == sheen_namespace && facts.word == "index"_n) traits.role = record_role::index;
    for (const info role : annotations_of_with_type(names.reflection(what), ^^record_role))
      traits.role = extract<record_role>(role);
    if (annotations_of_with_type(names.reflection(what), ^^window_mark).empty()) return;
    list<entity_id> shape;
    find(what, "shape"_n, sketch_of('s', 5), shape);
    traits.role = record_role::window;
    traits.window = extract<window_shape>(names.reflection(shape[0]));
  }

  list<known_path> paths_;
  zeroed<run> template_arguments_;
  int local_types_ = 0;
};

}  // namespace sheen::generator
