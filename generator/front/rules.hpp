// C++'s grammar and its rules of meaning refer to each other in circles. These declarations close them.
#pragma once

#include <sheen/generator/front/lookup/scopes.hpp>

namespace sheen::generator {

using operands = list<expression_id>;

constexpr position position_of_entity(reader& r, entity_id what);
constexpr class_facts& facts_of(reader& r, type_id record);
constexpr const scope* scope_of(reader& r, entity_id what);
constexpr const scope* scope_of_class(reader& r, type_id record);

constexpr meaning read_name(reader& r);
constexpr type_id read_type(reader& r);
constexpr type_id read_template_argument(reader& r);
constexpr type_id read_parameter_types(reader& r, type_id result);
constexpr bool deduce_arguments(reader& r, type_id patterns, const list<type_id>& arguments, run parameters,
                                list<type_id>& values);
constexpr bool is_concept_satisfied(reader& r, entity_id which, const list<type_id>& arguments, position where);

/// The result of calling the first type with the others, or none if that is invalid.
constexpr type_id invocation_result(reader& r, const list<type_id>& arguments, position where);

constexpr callee* callee_of(reader& r, entity_id function);
constexpr callee* callee_in_text(reader& r, position name_at, const scope* context, type_id owner);
constexpr void complete_callee(reader& r, callee& function, position used_at);

/// Whether the declaration whose name is at a token is in the scope of an entity.
constexpr bool shares_scope(reader& r, position name_at, entity_id what);

/// False if the name at a token is plainly that of another overload or specialisation.
constexpr bool may_declare(reader& r, position name_at, entity_id what);

constexpr function_id function_for(reader& r, routine& target, position where);
constexpr routine& routine_of_entity(reader& r, entity_id function, position used_at);
constexpr void read_body(reader& r, function_id which);

constexpr expression_id read_expression(reader& r);
constexpr expression_id read_assignment(reader& r);
constexpr expression_id read_conditional(reader& r);
constexpr expression_id read_cast(reader& r);
constexpr expression_id read_initializer_clause(reader& r);
constexpr void read_operands(reader& r, name closer, operands& to);
constexpr expression_id read_lambda(reader& r);
constexpr expression_id read_requires_expression(reader& r);

constexpr expression_id named_constant(reader& r, entity_id what, position where);
constexpr expression_id evaluate_constant(reader& r, expression_id value, bool is_required);

constexpr conversion find_conversion(reader& r, expression_id from, type_id to, bool allows_user);
constexpr conversion find_list_conversion(reader& r, expression_id braces, type_id to, bool allows_user);
constexpr conversion find_user_conversion(reader& r, expression_id from, type_id to, initialization style);
constexpr expression_id initialize(reader& r, type_id type, expression_id from, initialization style);
constexpr expression_id initialize_from_list(reader& r, type_id type, expression_id braces, initialization style);
constexpr expression_id call_routine(reader& r, routine& target, expression_id object, const operands& arguments,
                                     int in_order, position where);
constexpr expression_id call_library(reader& r, std::string_view function, const operands& arguments, position where,
                                     type_id template_arguments = no_type);
constexpr expression_id apply_binary(reader& r, name symbol, expression_id left, expression_id right, position where);

constexpr expression_id convert_scalar(reader& r, expression_id value, type_id to);
constexpr expression_id value_of(reader& r, expression_id from);
constexpr expression_id convert_wide(reader& r, expression_id value, type_id to);
constexpr expression_id wide_operation(reader& r, op kind, expression_id left, expression_id right, position where);
constexpr expression_id vector_operation(reader& r, op kind, expression_id left, expression_id right, position where);
constexpr expression_id call_member_pointer(reader& r, expression_id pointer, const operands& arguments,
                                            position where);
constexpr expression_id call_bound_member(reader& r, expression_id bound, const operands& arguments, position where);
constexpr expression_id member_constant(reader& r, entity_id member, position where);
constexpr expression_id global_table(reader& r, entity_id what, position where);
constexpr type_id read_local_type(reader& r);
constexpr void need_destructor(reader& r, type_id id, position where);
constexpr void read_statement(reader& r);
constexpr void read_declaration(reader& r, type_id known = no_type);

}  // namespace sheen::generator
