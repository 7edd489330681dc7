// Runs the whole generator on a stage inside the compiler, and keeps a transcript.
#pragma once

#include <sheen/generator/oracle/reflected_program.hpp>

#include <meta>

#include "sample.hpp"
#include "transcript_oracle.hpp"

namespace sheen::generator::testing {

consteval transcript record(std::meta::info stage) {
  transcript notes;
  program ir;
  source_index texts(find_index());
  reflection_oracle host(ir.types, ^^void);
  notes.stage = host.names.entity_of(stage);
  transcript_oracle recorder(host, notes);
  front_end front(ir, recorder, texts);

  kernel::kernel_image image;
  try {
    build_sample(ir, texts, front.read_stage(notes.stage), image);
  } catch (const refusal& what) {
    notes.refusal = std::define_static_string(front.explain(what));
  }
  for (int i = 0; i < image.word_count; ++i) notes.module.add(image.words[i]);
  return notes;
}

template <std::meta::info Stage> inline constexpr transcript transcript_of = record(Stage);

}  // namespace sheen::generator::testing
