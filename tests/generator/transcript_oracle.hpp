// An oracle that writes down another's answers, or that gives them again where there is no compiler to ask.
//
// Types are written by their structure, so that the questions may come in any order. Each question has one function
// for both directions, in which `exchange` writes a value when recording and reads it when replaying.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "transcript.hpp"

namespace sheen::generator::testing {

/// Thrown for a question that was not recorded, and that has no harmless answer.
struct unanswered {};

class transcript_oracle final : public oracle {
 public:
  constexpr transcript_oracle(oracle& host, transcript& notes)
      : oracle(host.types), host_(&host), written_(&notes), notes_(notes) {
    copy_entities();
  }

  constexpr transcript_oracle(type_table& table, const transcript& notes) : oracle(table), notes_(notes) {
    for (int i = 0; i < notes.entities.size; ++i) entity_pool.add(notes.entities.items[i]);
    for (int i = 0; i < notes.answers.size; ++i) answers_[notes.answers.items[i].question] = i + 1;
  }

  constexpr ~transcript_oracle() override = default;

  /// The questions that had no recorded answer. Their names count as undeclared, and their substitutions as failures.
  int misses = 0;

  constexpr void find(entity_id scope, name word, int sketch, list<entity_id>& found) override {
    list<entity_id> members;
    if (host_) host_->find(scope, word, sketch, members);
    if (ask("find"_n, scope, word)) exchange(members);
    for (const entity_id member : members) found.push(member);
  }

  constexpr location locate(entity_id what) override {
    location where = host_ ? host_->locate(what) : location{};
    if (require("locate"_n, what)) exchange(where.file_name, where.line, where.column, where.path);
    return where;
  }

  constexpr type_id type_of(entity_id what) override {
    type_id type = host_ ? host_->type_of(what) : no_type;
    if (require("type"_n, what)) exchange(type);
    return type;
  }

  constexpr function_traits traits_of_function(entity_id function) override {
    function_traits traits = host_ ? host_->traits_of_function(function) : function_traits{};
    if (require("function"_n, function)) exchange(traits);
    return traits;
  }

  constexpr function_marks marks_of(entity_id function) override {
    function_marks marks = host_ ? host_->marks_of(function) : function_marks{};
    if (ask("marks"_n, function)) exchange(marks);
    return marks;
  }

  constexpr bool describe_class(type_id type, class_traits& traits, list<part>& parts) override {
    bool is_complete = host_ && host_->describe_class(type, traits, parts);
    if (require("class"_n, type)) exchange(is_complete, traits, parts);
    return is_complete;
  }

  constexpr void template_arguments_of(entity_id instance, list<type_id>& arguments) override {
    list<type_id> own;
    if (host_) host_->template_arguments_of(instance, own);
    if (require("arguments"_n, instance)) exchange(own);
    for (const type_id argument : own) arguments.push(argument);
  }

  constexpr entity_id substitute(entity_id pattern, const list<type_id>& arguments) override {
    entity_id instance = host_ ? host_->substitute(pattern, arguments) : entity_id{};
    if (ask("substitute"_n, pattern, arguments)) exchange(instance);
    return instance;
  }

  constexpr bool evaluate(entity_id what, const list<type_id>& arguments, pool<std::uint32_t>& words) override {
    const int first = words.size();
    bool is_constant = host_ && host_->evaluate(what, arguments, words);
    list<std::uint32_t> value;
    for (int i = first; i < words.size(); ++i) value.push(words[i]);
    if (ask("evaluate"_n, what, arguments)) exchange(is_constant, value);
    if (!host_) add_all(words, value);
    return is_constant;
  }

  constexpr entity_id object_with(type_id type, const list<std::uint32_t>& bytes) override {
    entity_id object = host_ ? host_->object_with(type, bytes) : entity_id{};
    if (ask("object"_n, type, bytes)) exchange(object);
    return object;
  }

  constexpr entity_id function_in(entity_id constant) override {
    entity_id function = host_ ? host_->function_in(constant) : entity_id{};
    if (ask("pointer"_n, constant)) exchange(function);
    return function;
  }

  constexpr bool is_convertible(type_id from, type_id to) override {
    bool converts = host_ && host_->is_convertible(from, to);
    if (ask("converts"_n, from, to)) exchange(converts);
    return converts;
  }

  constexpr int tuple_size_of(type_id type) override {
    int size = host_ ? host_->tuple_size_of(type) : -1;
    if (ask("tuple"_n, type)) exchange(size);
    return size;
  }

  constexpr type_id tuple_element_of(type_id type, int index) override {
    type_id element = host_ ? host_->tuple_element_of(type, index) : no_type;
    if (require("element"_n, type, index)) exchange(element);
    return element;
  }

  constexpr type_id deduce_class(type_id template_name, const list<type_id>& arguments, bool is_braced) override {
    type_id deduced = host_ ? host_->deduce_class(template_name, arguments, is_braced) : no_type;
    if (ask("deduce"_n, template_name, arguments, is_braced)) exchange(deduced);
    return deduced;
  }

  constexpr type_id declare_class(std::string_view label, entity_id space, bool is_union,
                                  const list<local_member>& members) override {
    type_id declared = host_ ? host_->declare_class(label, space, is_union, members) : no_type;
    if (require("declare"_n, ++declarations_)) exchange(declared);
    return declared;
  }

  constexpr type_id declare_enumeration(std::string_view label, entity_id space, type_id underlying,
                                        bool is_scoped) override {
    type_id declared = host_ ? host_->declare_enumeration(label, space, underlying, is_scoped) : no_type;
    if (require("declare"_n, ++declarations_)) exchange(declared);
    return declared;
  }

  constexpr void introduce_closure(type_id closure, closure_traits traits) override {
    if (host_) host_->introduce_closure(closure, traits);
  }

 private:
  enum class form : std::uint8_t { fundamental, named, unnamed, derived, compound };

  constexpr void copy_entities() {
    while (entity_pool.size() < host_->entity_pool.size())
      written_->entities.add(entities[entity_pool.add(host_->entities[entity_pool.size()])]);
  }

  /// Says whether there is an answer to exchange: a new one to write, or an old one to read.
  constexpr bool ask(name question, const auto&... subjects) {
    (mix(question, subjects), ...);
    int& answer = answers_[question];
    if (host_) {
      copy_entities();
      if (answer) return false;
      answer = 1 + written_->answers.add({question, notes_.words.size});
    }
    misses += !answer;
    if (answer) next_word_ = notes_.answers.items[answer - 1].first_word;
    return answer;
  }

  constexpr bool require(name question, const auto&... subjects) {
    const bool has_answer = ask(question, subjects...);
    if (!has_answer && !host_) throw unanswered{};
    return has_answer;
  }

  [[nodiscard]] constexpr form form_of(type_id id) const {
    const type& facts = types[id];
    if (plain(id) <= non_deduced_type) return form::fundamental;
    if (facts.entity) return form::named;
    if (facts.kind == type_kind::record || facts.kind == type_kind::enumeration) return form::unnamed;
    return facts.arguments.first ? form::compound : form::derived;
  }

  /// The types that the front end makes, such as closures, are known by the order in which it mentions them.
  constexpr int number_of_unnamed(type_id id) {
    if (!unnamed_.contains(plain(id))) unnamed_.push(plain(id));
    int number = 0;
    while (unnamed_[number] != plain(id)) ++number;
    return number;
  }

  static constexpr void mix(name& digest, std::uint64_t number) {
    digest = (digest ^ (digest >> 29) ^ number) * name_factor;
  }

  template <class Item> constexpr void mix(name& digest, const list<Item>& items) {
    for (const Item item : items) mix(digest, item);
  }

  constexpr void mix(name& digest, type_id id) {
    const type& facts = types[id];
    const form shape = form_of(id);
    mix(digest, (static_cast<int>(facts.kind) << 8) + (static_cast<int>(shape) << 1) + is_const(id));
    if (shape == form::fundamental) return mix(digest, int{id});
    if (shape == form::named) return mix(digest, facts.entity);
    if (shape == form::unnamed) return mix(digest, number_of_unnamed(id));
    mix(digest, facts.target);
    mix(digest, shape == form::derived ? facts.bits : facts.arguments.count);
    for (int i = 0; i < facts.arguments.count; ++i) mix(digest, types.arguments[facts.arguments.first + i]);
  }

  template <class... Values>
    requires(sizeof...(Values) > 1)
  constexpr void exchange(Values&... values) {
    (exchange(values), ...);
  }

  template <class Value> constexpr void exchange(Value& value) {
    if constexpr (std::is_array_v<Value>) {
      for (auto& element : value) exchange(element);
    } else if constexpr (std::is_class_v<Value>) {
      auto& [... members] = value;
      (exchange(members), ...);
    } else if (host_) {
      written_->words.add(static_cast<std::uint64_t>(value));
    } else {
      value = static_cast<Value>(notes_.words.items[next_word_++]);
    }
  }

  template <class Item> constexpr void exchange(list<Item>& items) {
    int count = items.size();
    exchange(count);
    while (items.size() < count) items.push({});
    for (Item& item : items) exchange(item);
  }

  constexpr void exchange(std::string_view& text) {
    int number = host_ ? written_->strings.add(text) : 0;
    exchange(number);
    text = notes_.strings.items[number];
  }

  constexpr void exchange(const char*& text) {
    // The length is left out, since it is dear to find during compilation.
    std::string_view start(text, text);
    exchange(start);
    text = start.data();
  }

  constexpr void exchange(type_id& id) {
    form shape = form_of(id);
    bool is_constant = is_const(id);
    type facts = types[id];
    int number = shape == form::unnamed ? number_of_unnamed(id) : id;
    list<type_id> arguments;
    for (int i = 0; i < facts.arguments.count; ++i) arguments.push(types.arguments[facts.arguments.first + i]);

    exchange(shape, is_constant, facts.kind);
    switch (shape) {
      case form::fundamental:
      case form::unnamed:
        exchange(number);
        id = shape == form::unnamed ? unnamed_[number] : type_id(number);
        break;
      case form::named: id = exchange_named(id, facts); break;
      case form::derived:
        exchange(facts.target, facts.bits);
        id = types.derived(facts.kind, facts.target, facts.bits);
        break;
      case form::compound: exchange(facts.target, arguments); id = types.compound(facts.kind, facts.target, arguments);
    }
    id = with_const(id, is_constant);
  }

  /// Only what an oracle sets: a record's layout is for the front end to fill in.
  constexpr type_id exchange_named(type_id id, type& facts) {
    type named{};
    named.kind = facts.kind;
    if (facts.kind == type_kind::enumeration) {
      named = facts;
      exchange(named.target, named.length, named.size, named.alignment, named.is_signed);
    }
    exchange(named.entity = facts.entity, named.label = facts.label);
    if (host_) return id;
    type_id& known = named_[named.entity];
    if (!known) types[known = types.add(named.kind)] = named;
    return known;
  }

  oracle* host_ = nullptr;
  transcript* written_ = nullptr;
  const transcript& notes_;
  int next_word_ = 0, declarations_ = 0;
  table<int> answers_;
  table<type_id> named_;
  list<type_id> unnamed_;
};

}  // namespace sheen::generator::testing
