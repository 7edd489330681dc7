#include "replay.hpp"

#include <sheen/generator/front/front_end.hpp>

#include <memory>

#include "transcript_oracle.hpp"

namespace sheen::generator::testing {

void read_sample(const sample& which, source_index& texts, reading& to) {
  transcript_oracle host(to.ir.types, which.notes);
  front_end front(to.ir, host, texts);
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
  const auto image = std::make_unique<kernel::kernel_image>();
  build_sample(made.ir, texts, made.stage, *image);
  return {image->words, image->words + image->word_count};
}

}  // namespace sheen::generator::testing
