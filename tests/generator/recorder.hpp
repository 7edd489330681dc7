// Runs the whole generator on a stage inside the compiler, and keeps a transcript.
#pragma once

#include <sheen/generator/reflect/reflected_program.hpp>

#include <meta>

#include "sample.hpp"
#include "transcript_oracle.hpp"

namespace sheen::generator::testing {

consteval transcript record(std::meta::info stage) {
  transcript notes;
  program tree;
  source_index texts(find_index());
  reflection_oracle host(tree.types, texts, ^^void);
  notes.stage = host.names.entity_of(stage);
  transcript_oracle recorder(host, notes);
  front_end front(tree, recorder, texts);

  built_kernel made;
  try {
    build_sample(tree, texts, front.read_stage(notes.stage), made);
  } catch (const refusal& what) {
    notes.refusal = std::define_static_string(front.explain(what));
  }
  for (int i = 0; i < made.module_size; ++i) notes.module.add(made.record.words[i]);
  return notes;
}

template <std::meta::info Stage> inline constexpr transcript transcript_of = record(Stage);

}  // namespace sheen::generator::testing
