// The front end, joined to the compiler that is running it.
#pragma once

#include <meta>
#include <string>

#include <sheen/generator/front/front_end.hpp>
#include <sheen/generator/reflect/embedded_index.hpp>
#include <sheen/generator/reflect/reflection_oracle.hpp>

namespace sheen::generator {

class reflected_program {
 public:
  /// Programs with one key share their view of each namespace, so they must be made at one point of the file.
  consteval reflected_program(index_bytes index, std::meta::info cache_key, check_options options = {})
      : texts_(index), host_(tree_.types, texts_, cache_key), front_(tree_, host_, texts_, true) {
    tree_.options = options;
  }

  /// Reads a function, and what it calls or else defers that.
  consteval function_id read_stage(std::meta::info function) {
    return front_.read_stage(host_.names.entity_of(function));
  }

  consteval type_id type_of(std::meta::info type) { return front_.usable(host_.names.type_from(type)); }
  consteval front_end& front() { return front_; }
  consteval program& tree() { return tree_; }
  consteval source_index& texts() { return texts_; }

 private:
  program tree_;
  source_index texts_;
  reflection_oracle host_;
  front_end front_;
};

}  // namespace sheen::generator
