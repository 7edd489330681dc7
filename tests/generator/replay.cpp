#include "replay.hpp"

#include <sheen/generator/front/front_end.hpp>
#include <sheen/generator/passes/verifying_observer.hpp>

#include <memory>

#include "transcript_oracle.hpp"

namespace sheen::generator::testing {

void read_sample(const sample& which, source_index& texts, reading& to) {
  transcript_oracle host(to.tree.types, which.notes);
  front_end front(to.tree, host, texts);
  try {
    to.stage = front.read_stage(which.notes.stage);
  } catch (const refusal& what) {
    to.result = reading::outcome::refused;
    to.refusal = front.explain(what);
  } catch (const unanswered&) {
    to.result = reading::outcome::unanswered;
  }
  to.misses = host.misses;
}

std::vector<std::uint32_t> generate_sample(const sample& which, source_index& texts) {
  reading made;
  read_sample(which, texts, made);
  if (!made.stage) return {};
  const auto built = std::make_unique<built_kernel>();
  passes::verifying_observer verifier;
  build_sample(made.tree, texts, made.stage, *built, &verifier);
  return {built->record.words, built->record.words + built->module_size};
}

}  // namespace sheen::generator::testing
