// What is left of a kernel's generation in the binary: its record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>
#include <span>

#include <sheen/detail/compile/batches.hpp>
#include <sheen/detail/runtime/kernel_entry.hpp>

namespace sheen::detail {

template <class Record> consteval Record record_of(const generator::built_kernel& kernel) {
  const kernel_abi::record_writer& written = kernel.record;
  Record made{{{.size = sizeof made, .size_complement = ~std::uint32_t{sizeof made}},
               std::uint32_t(written.word_count),
               std::uint32_t(written.text_size),
               std::uint32_t(written.first_member)},
              {},
              {}};
  if (kernel.module_size == 0) made.header.mark.magic[0] = 0;  // No tool need find it.
  const std::uint32_t* words = written.words;
  const char* text = written.text;
  for (int i = 0, count = written.word_count; i < count; ++i) made.words[i] = words[i];
  for (int i = 0, count = written.text_size; i < count; ++i) made.text[i] = text[i];
  return made;
}

/// A class, so that a file gets this error once however many kernels it has.
template <bool HasIndex> struct scanner_check {
  static_assert(HasIndex,
                "sheen: this file is compiled without Sheen's scanner, so its stages cannot be read\n"
                "  help: compile it with GCC, and link sheen::sheen or use all of `pkg-config --cflags sheen`; both "
                "give the option -B, which names the scanner's folder");
};

/// What reaches the binary.
template <class Plan> struct [[gnu::visibility("hidden")]] compiled {
  static constexpr const outcome& made = outcome_of<Plan>;
  static_assert(sizeof(scanner_check<!made.lacks_index>) > 0);
  static_assert(made.is_built || made.lacks_index, made);

  static constexpr auto record =
      record_of<kernel_abi::kernel_record<made.kernel.record.word_count, made.kernel.record.text_size>>(made.kernel);
};

/// An ordinary function, so that the generator runs at the end of the translation unit and sees all its declarations.
/// It can wait for some more rounds of instantiations, in which others may ask for kernels and join its batch.
template <class Plan, int Delay = 0> const kernel_abi::kernel_description& describe() {
  if constexpr (Delay > 0) {
    return describe<Plan, Delay - 1>();
  } else {
    // A static with a dynamic initialiser would have a guard, which GCC shares between plugins even if that is hidden.
    static constinit const kernel_abi::kernel_description* kept = nullptr;
    return intern(compiled<Plan>::record.header, kept);
  }
}

/// A record's description as a constant. It points into the record, which a linker therefore keeps with it.
template <class Compiled> struct [[gnu::visibility("hidden")]] constant_description {
  struct lists {
    kernel_abi::kernel_parameter parameters[Compiled::made.kernel.parameter_count + 1]{};
    kernel_abi::feature_use features[Compiled::made.kernel.feature_count + 1]{};
    kernel_abi::check_site checks[Compiled::made.kernel.check_count + 1]{};
    kernel_abi::print_site prints[Compiled::made.kernel.print_count + 1]{};
    kernel_abi::kernel_description kernel;

    constexpr auto* room_for(std::span<const kernel_abi::kernel_parameter> /*list*/, std::size_t /*count*/) {
      return parameters;
    }
    constexpr auto* room_for(std::span<const kernel_abi::feature_use> /*list*/, std::size_t /*count*/) {
      return features;
    }
    constexpr auto* room_for(std::span<const kernel_abi::check_site> /*list*/, std::size_t /*count*/) { return checks; }
    constexpr auto* room_for(std::span<const kernel_abi::print_site> /*list*/, std::size_t /*count*/) { return prints; }

    consteval lists() {
      const auto& record = Compiled::record;
      kernel_abi::record_reader({record.words, record.header.word_count}, {record.text, record.header.text_size},
                                record.header.first_member, *this)
          .read_all(kernel);
    }
  };

  static constexpr lists value{};
};

}  // namespace sheen::detail
