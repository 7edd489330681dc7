// One pipeline of the program under study: it counts on lavapipe, and is then measured in the GPU's code.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "isa/driver.hpp"
#include "isa/gpus.hpp"

namespace bench::isa {

class kernel {
 public:
  kernel(words code, pipeline_settings settings, int lavapipe_lanes);

  [[nodiscard]] VkPipeline create_counting(VkDevice lavapipe, VkPipelineLayout layout) const;

  [[nodiscard]] compiled compile(const driver& compiler) const { return compiler.compile(module_.code, settings_); }

  /// If it has run, adds a line to the folder's `records.jsonl`, and writes its module and its listing beside that.
  void report(const driver& compiler, const gpu& model, const std::filesystem::path& folder) const;

  VkPipeline counting = nullptr;

 private:
  module module_;
  pipeline_settings settings_;
  int lavapipe_lanes_;
  std::vector<tally> storage_;
  std::span<tally> tallies_;
};

}  // namespace bench::isa
