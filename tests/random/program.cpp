#include "program.hpp"

#include <utility>

#include "operators.hpp"
#include "statements.hpp"

namespace random_programs {
namespace {

class program_writer {
 public:
  explicit program_writer(std::uint64_t seed) : names_(seed) { made_.seed = seed; }

  program write(bool is_narrow) && {
    roll_.is_narrow = is_narrow;
    made_.is_narrow = is_narrow;
    std::vector<node> parts;
    for (int count = roll_.pick({0, 0, 1, 1, 1, 2, 3}); count > 0; --count) parts.push_back(declaration());
    parts.push_back(made_.seed % chain_interval == 0 ? chain() : tested_function());
    made_.text = declaring(joined(parts), 0);
    made_.function_count = names_.function_count;
    return std::move(made_);
  }

 private:
  node declaration() {
    switch (roll_.below(7)) {
      case 0: return constant();
      case 1: return overload_set();
      case 2:
      case 3: return structure();
      default: return helper();
    }
  }

  node constant() {
    shape form{expressions_.any_type()};
    if (roll_.one_in(2)) form.length = roll_.between(2, 5);
    std::vector<node> items;
    for (int i = 0; i < std::max(form.length, 1); ++i)
      items.push_back(
          cast(roll_, form.type, literal(roll_, is_float(form.type) ? form.type : roll_.allowed(scalar::u64))));
    variable& made = names_.declare(form);
    made.usable = true;
    made.writable = false;
    return declaring(statement("constexpr " + declarator(form, made.name) + "{$};\n", {joined(items, ", ")}),
                     made.number);
  }

  node definition(const callable& made, const std::string& qualifier, int size) {
    const scope::block inner(names_);
    // References may refer to one object, which shows if the function stores through one and then looks at all.
    const bool may_alias = made.changes_outside && !made.object && made.parameters.size() > 1;
    function_writer writer(names_, made.result, may_alias);
    const node list = writer.parameter_list(made.parameters);
    std::vector<node> stores;
    for (std::size_t i = 0; may_alias && i < made.parameters.size(); ++i) {
      variable& each = names_.variables[names_.block_start() + i];
      each.changed = true;
      if (made.parameters[i].mode != passing::reference) continue;
      stores.push_back(statement("$ = $;\n", {mention(each), expressions_.initializer(each.form, 2, effects::none)}));
    }
    const node text{name_of(made.result) + " " + made.name + "($) " + qualifier + "$\n",
                    {list, writer.body(size, joined(stores))}};
    return using_record(text, made.result);
  }

  node helper() {
    callable made;
    node text;
    {
      const scope::block inner(names_);
      names_.in_template = roll_.one_in(3);
      made = any_signature(names_, 3, !roll_.one_in(3));
      made.is_template = names_.in_template;
      if (made.is_template)
        names_.variables.push_back({.name = "N", .form = {}, .writable = false, .known = {scalar::i32, 1, 6}});
      text = definition(made, "", roll_.below(made.changes_outside ? 2 : 4) + (made.is_template ? 1 : 0));
    }
    names_.callables.push_back(made);
    return declaring(statement(made.is_template ? "template <int N, class T> $" : "$", {text}), made.number);
  }

  node overload_set() {
    using enum scalar;
    callable made = any_signature(names_, 1, false);
    made.result = {expressions_.any_type()};
    std::vector<node> definitions;
    for (const scalar type : {roll_.pick({boolean, i8, u8, i16, u16}), roll_.pick({i32, i32, u32}),
                              roll_.is_narrow ? f32 : roll_.pick({i64, u64, f32, f64, f64})}) {
      made.parameters = {{{type}, roll_.one_in(4) ? passing::constant_reference : passing::value}};
      made.overloads.push_back(type);
      definitions.push_back(definition(made, "", 0));
    }
    names_.callables.push_back(made);
    return declaring(statement("$", {joined(definitions)}), made.number);
  }

  node structure() {
    record made{.name = "s" + std::to_string(names_.records.size()),
                .number = names_.new_number(),
                .fields = {},
                .constructor = {}};
    if (!names_.records.empty() && roll_.one_in(2)) made.base = &names_.records.back();
    std::vector<node> members;
    std::vector<callable> functions;
    {
      const scope::block inner(names_);
      members.push_back(fields(made));
      if (!made.base && roll_.one_in(3)) members.push_back(constructor(made));
      const record& whole = names_.records.emplace_back(made);
      for (int count = roll_.below(3); count > 0; --count) members.push_back(member_function(whole, functions));
    }
    names_.callables.insert(names_.callables.end(), functions.begin(), functions.end());
    const node text =
        statement("struct " + made.name + (made.base ? " : " + made.base->name : "") + " {\n$};\n", {joined(members)});
    return declaring(using_record(text, {.parts = made.base}), made.number);
  }

  node fields(record& made) {
    if (made.base) names_.variables.insert(names_.variables.end(), made.base->fields.begin(), made.base->fields.end());
    std::vector<node> list;
    for (int count = roll_.between(made.base ? 1 : 2, 3); count > 0; --count) {
      variable& field = names_.declare(any_shape(names_, true));
      field.is_field = true;
      const node first = field.form.is_scalar() ? node{" = $", {literal(roll_, field.form.type)}} : node{"{}"};
      list.push_back(
          declaring(using_record({declarator(field.form, field.name) + "$;\n", {first}}, field.form), field.number));
    }
    made.fields.assign(names_.variables.begin() + static_cast<std::ptrdiff_t>(names_.block_start()),
                       names_.variables.end());
    return joined(list);
  }

  /// The fields are still unusable here, so none is read before it is initialised.
  node constructor(record& made) {
    const scope::block inner(names_);
    made.has_constructor = true;
    made.constructor = {{{expressions_.any_type()}}, {{expressions_.any_type()}}};
    const node parameters = function_writer(names_, {}, false).parameter_list(made.constructor);
    std::vector<node> list;
    for (const variable& field : made.fields)
      if (field.form.is_scalar())
        list.push_back({field.name + "($)", {expressions_.initializer(field.form, 1, effects::none)}});
    ++names_.function_count;
    return {made.name + "() = default;\n" + made.name + (list.empty() ? "($)$ {}\n" : "($) : $ {}\n"),
            {parameters, joined(list, ", ")}};
  }

  node member_function(const record& whole, std::vector<callable>& functions) {
    const bool changes = roll_.one_in(2);
    callable made = any_signature(names_, functions.empty() ? 1 : 2, changes);
    made.object = &whole;
    made.changes_outside = changes;
    if (functions.empty() && roll_.one_in(2))
      made.name = changes ? "operator*=" : roll_.pick({"operator+", "operator()"});
    for (std::size_t i = names_.block_start(); i < names_.variables.size(); ++i) {
      names_.variables[i].usable = true;
      names_.variables[i].writable = changes;
    }
    functions.push_back(made);
    return declaring(statement("$", {definition(made, changes ? "" : "const ", roll_.below(3))}), made.number);
  }

  /// A use of each function, so that none is written in vain. It first declares what a reference needs.
  node calls() {
    std::vector<node> list;
    for (const callable& each : std::vector(names_.callables)) {
      std::vector<shape> needed;
      if (each.object && each.changes_outside) needed.push_back({.parts = each.object});
      for (const parameter& taken : each.parameters)
        if (taken.mode == passing::reference && taken.form.type != scalar::generic) needed.push_back(taken.form);
      for (const shape& form : needed)
        if (!expressions_.place(form, true, 0)) list.push_back(variable_from(form, nullptr));
      list.push_back(variable_from(each.result.type == scalar::generic ? shape{} : each.result, &each));
    }
    return joined(list);
  }

  node variable_from(const shape& form, const callable* called) {
    variable& made = names_.declare(form);
    std::optional<node> first = called ? expressions_.call(form.parts, 2, effects::allowed, called) : std::nullopt;
    if (!first) first = expressions_.initializer(form, 1, effects::none);
    made.usable = made.changed = true;
    return declaring(using_record(statement(declarator(form, made.name) + " = $;\n", {*first}), form), made.number);
  }

  node tested_function() {
    const scope::block inner(names_);
    std::vector<parameter> parameters;
    for (int count = roll_.between(2, 4); count > 0; --count) {
      made_.inputs.push_back(expressions_.any_type());
      parameters.push_back({{made_.inputs.back()}});
    }
    function_writer writer(names_, {roll_.allowed(scalar::u64)}, true);
    const node list = writer.parameter_list(parameters);
    const node opening = calls();
    return {"u64 run($) $\n", {list, writer.body(roll_.between(2, names_.callables.empty() ? 7 : 4), opening)}};
  }

  node chain() {
    made_.inputs = {expressions_.any_type()};
    shape input{made_.inputs[0]};
    std::vector<node> stages;
    for (int count = roll_.between(2, 3); count > 0; --count) {
      const shape result = count == 1 ? shape{roll_.allowed(scalar::u64)} : any_shape(names_, false);
      stages.push_back(stage(input, result));
      input = result;
    }
    return joined(stages);
  }

  node stage(shape input, const shape& result) {
    const scope::block inner(names_);
    std::string head;
    std::vector<parameter> parameters;
    const auto offer = [&](const std::string& text, const shape& form) {
      names_.variables.push_back({text, form, 0, false});
    };
    if (roll_.one_in(3)) {
      head = "sheen::index<1> at, ";
      offer("at.x", {scalar::i32});
    }
    if (roll_.one_in(5)) {
      head += "sheen::window<" + name_of(input) + ", 2, 1> w, ";
      for (const char* neighbour : {"w[-2]", "w[0]", "w[1]"}) offer(neighbour, input);
    } else {
      // An element converts to the type of the parameter.
      if (input.is_scalar() && !is_float(input.type) && !roll_.one_in(4))
        input.type = roll_.one_in(2) ? expressions_.any_type() : roll_.pick({scalar::i8, scalar::u8, scalar::i16});
      parameters.push_back({input, roll_.one_in(4) ? passing::constant_reference : passing::value});
    }
    std::vector<node> arguments;
    for (int count = roll_.between(parameters.empty(), 2); count > 0; --count) {
      parameters.push_back({{expressions_.any_type()}});
      arguments.push_back(literal(roll_, parameters.back().form.type));
    }
    return using_record(stage_definition(names_, made_, head, parameters, joined(arguments, ", "), result), input);
  }

  scope names_;
  dice& roll_ = names_.roll;
  expression_writer expressions_{names_};
  program made_;
};

}  // namespace

node stage_definition(scope& names, program& whole, const std::string& head, const std::vector<parameter>& parameters,
                      const node& arguments, const shape& result) {
  const std::string name = "stage" + std::to_string(whole.stage_arguments.size());
  const std::string bound_values = render(arguments);
  whole.stage_arguments.push_back(bound_values.substr(0, bound_values.find('\n')));
  function_writer writer(names, result, true);
  const node list = writer.parameter_list(parameters);
  for (variable* each : names.visible([](const variable&) { return true; })) each->changed = true;
  const node text{"[[=sheen::stage]] " + name_of(result) + " " + name + "(" + head + "$) $\n",
                  {list, writer.body(names.roll.between(whole.grid_rank > 0 ? 0 : 1, 3))}};
  return using_record(text, result);
}

program make_program(std::uint64_t seed) { return program_writer(seed).write(false); }
program make_narrow_program(std::uint64_t seed) { return program_writer(seed).write(true); }

}  // namespace random_programs
