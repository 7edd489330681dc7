// Gives a kernel's element function the form of lanes/program.hpp, in which each scalar that it reads is an input.
#pragma once

#include <sheen/generator/kernel/element_function.hpp>
#include <sheen/generator/lanes/straightener.hpp>

namespace sheen::generator::kernel {

constexpr lanes::input input_for(const inputs& read, const tap& each) {
  const neighbour& near = read.neighbours[each.neighbour];
  const input& it = read.arrays[near.input];
  lanes::input made{it.array, each.scalar.offset, each.scalar.form->size};
  for (int axis = 0; axis < it.shape.rank; ++axis) made.distance[3 - it.shape.rank + axis] = near.distance[axis];
  return made;
}

/// Whether a scalar fills one of the planes of an array of `whole`.
constexpr bool has_plane(const layout& whole, const lower::part& scalar) {
  const int size = scalar.form->size;
  return size >= 4 && whole.size == whole.scalars * size && scalar.offset % size == 0;
}

/// Copies the steps that `outputs` need, with their inputs. Gives false if one is unknown, or they are too many.
constexpr bool keep_needed(const pool<lanes::step>& steps, const list<lanes::input>& sources,
                           const list<lanes::output>& outputs, lanes::program& kept) {
  list<int> numbers;  // Zero for a step that is not needed.
  for (int i = 0; i < steps.size(); ++i) numbers.push(0);
  for (const lanes::output& each : outputs) numbers[each.step] = 1;
  for (int i = steps.size() - 1; i >= 0; --i) {
    const lanes::step& it = steps[i];
    if (numbers[i] && it.what == lanes::code::unknown) return false;
    if (numbers[i] && it.what > lanes::code::input) numbers[it.a] = numbers[it.b] = numbers[it.c] = 1;
  }
  for (int i = 1; i < steps.size(); ++i) {
    if (!numbers[i]) continue;
    if (kept.steps.size == lanes::step_limit || kept.inputs.size == lanes::input_limit) return false;
    const lanes::step& it = steps[i];
    const std::uint64_t bits = it.what == lanes::code::input ? kept.inputs.add(sources[int(it.bits)]) : it.bits;
    numbers[i] = kept.steps.add({it.what, it.size, it.operand_size, numbers[it.a], numbers[it.b], numbers[it.c], bits});
  }
  for (const lanes::output& each : outputs) kept.outputs.add({numbers[each.step], each.offset, each.size});
  return true;
}

/// Call once the module is written. It leaves `straight` without outputs if the function has no such form.
constexpr void straighten(lower::memory& store, const inputs& read, const element_function& element,
                          lanes::program& straight) {
  lanes::straightener steps(store.code);
  list<lanes::input> sources;
  table<int> numbers;
  for (int axis = 0; axis < 3; ++axis) {
    if (read.own.coordinates[axis]) steps.bind(read.own.coordinates[axis], sources.size(), 4);
    sources.push({0, axis});
  }
  for (const list<tap>* taps : {&read.taps, &read.loaded_in_place}) {
    for (const tap& each : *taps) {
      const input& it = read.arrays[read.neighbours[each.neighbour].input];
      if (it.is_produced || !has_plane(*it.stored, each.scalar)) return;
      int& number = numbers[each.scalar.offset, each.neighbour];
      if (!number) {
        number = sources.size();
        sources.push(input_for(read, each));
      }
      steps.bind(each.parameter, number, each.scalar.form->size);
    }
  }
  const int result = steps.call(element.code, nullptr);

  const layout& form = *element.result;
  const lower::part* parts = store.forms.parts_of(form);
  list<lanes::output> outputs;
  for (int i = 0; i < form.scalars; ++i) {
    if (!has_plane(form, parts[i])) return;
    outputs.push({form.scalars == 1 ? result : steps.member(result, i), parts[i].offset, parts[i].form->size});
  }
  if (!steps.has_failed) keep_needed(steps.steps, sources, outputs, straight);
}

}  // namespace sheen::generator::kernel
