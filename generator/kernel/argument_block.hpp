// Lays out a kernel's argument block, and reads it: from the push constants, or from the buffer that they point to.
#pragma once

#include <sheen/generator/kernel/plan.hpp>
#include <sheen/generator/lower/memory.hpp>

namespace sheen::generator::kernel {

using lower::layout;
using lower::value;
using spirv::id;

/// What it reads is loaded once for each function, at the start.
class argument_block final : public lower::block_addresses {
 public:
  static constexpr int output = 0;

  constexpr argument_block(lower::memory& store, kernel_image& image, std::uint32_t header_size)
      : memory_(store), image_(image) {
    image.block_size = header_size;
    store.packed.block = this;
    if (store.written.may_be_used()) image.report_offset = add_address();
    if (store.packed.may_buffer_tables()) image.tables_offset = add_address();
  }

  constexpr id report_address(int which) override { return word(static_cast<int>(image_.report_offset / 4) + which); }

  constexpr id tables() override {
    return view_at(bases_[-2, code_.current.self], static_cast<int>(image_.tables_offset / 4), 1, false);
  }

  /// Adds a parameter, and gives its number. All are added before any is read.
  constexpr int add(parameter_kind kind, std::string_view label, const layout& form, int rank = 0) {
    const bool is_value = kind == parameter_kind::value;
    const std::uint32_t alignment = is_value && form.alignment < 8 ? 4 : 8;
    const std::uint32_t offset = (image_.block_size + alignment - 1) / alignment * alignment;
    parameters_.push({&form, static_cast<int>(offset)});
    image_.block_size = offset + (is_value ? (form.size + 3) / 4 * 4 : 8 + (4 * rank));
    return image_.parameters.add({kind, image_.add_text(label), offset, std::uint32_t(form.size), std::uint32_t(rank)});
  }

  constexpr void make_planar(int array) { image_.parameters.items[array].is_planar = true; }
  [[nodiscard]] constexpr bool is_planar(int array) const { return image_.parameters.items[array].is_planar; }

  /// Ends the block with the word that is added to an index along its slowest axis.
  constexpr void add_origin() { image_.block_size += 4; }
  constexpr id origin() { return word(static_cast<int>(image_.block_size / 4) - 1); }

  constexpr id first_invocation() { return word(0); }
  constexpr id element_count() { return memory_.compute.natural(word(1)); }
  constexpr id first_group(int axis) { return word(axis); }
  constexpr id group_count(int axis) { return memory_.compute.natural(word(3 + axis)); }
  constexpr id extent(int array, int axis) { return memory_.compute.natural(word(first_word(array) + 2 + axis)); }

  /// As `generator::plane_length` gives it.
  constexpr id plane_length(int array) {
    id& known = bases_[(array * 8) + 7, code_.current.self];
    if (known) return known;
    const spirv::insertion first(code_, code_.current.prologue);
    lower::arithmetic& compute = memory_.compute;
    return known = compute.merge(compute.mask(compute.plus(times_count(array, 1), 15), ~15U), code_.number(16));
  }

  /// An array's buffer, as vectors of `width` words.
  constexpr id base(int array, int width = 1) {
    return view_at(bases_[(array * 8) + width, code_.current.self], first_word(array), width, array == output);
  }

  /// The place of an array's first element.
  constexpr value elements(int array) {
    value& known = bases_[array * 8, code_.current.self];
    if (known) return known;
    const int mode = array == output ? lower::writable_buffer : 0;
    lower::object made{lower::storage::buffer, parameters_[array].form, 0, {}, mode, base(array)};
    if (memory_.ir.options.is_checked) made.size = times_count(array, parameters_[array].form->size);
    if (is_planar(array)) made.plane_length = plane_length(array);
    return known = memory_.places.add_object(made);
  }

  /// The place of a parameter that is a value. Push constants are copied, as they may not be indexed freely.
  constexpr value place_of(int parameter, const layout& form) {
    lower::pointers& places = memory_.places;
    if (is_in_buffer()) {
      const value block = places.add_object({lower::storage::buffer, &form, 0, {}, 0, spilled()});
      return places.offset_by(block, parameters_[parameter].offset);
    }
    list<id> bits;
    for (int byte = 0; byte < form.size; byte += 4) bits.push(word(first_word(parameter) + (byte / 4)));
    const value copy = memory_.local.make(form);
    const lower::part* parts = memory_.forms.parts_of(form);
    for (int i = 0; i < form.scalars; ++i) {
      const id scalar = memory_.packed.unpack(bits.begin(), parts[i].offset, *parts[i].form);
      memory_.store(places.offset_by(copy, parts[i].offset), *parts[i].form, scalar);
    }
    places.objects[places[copy].root].is_frozen = true;
    return copy;
  }

 private:
  [[nodiscard]] constexpr bool is_in_buffer() const { return image_.block_size > push_constant_limit; }
  [[nodiscard]] constexpr int first_word(int parameter) const { return parameters_[parameter].offset / 4; }

  constexpr std::uint32_t add_address() { return (image_.block_size += 8) - 8; }

  /// The buffer whose address starts at this word.
  constexpr id view_at(id& known, int first_word, int width, bool is_writable) {
    if (known) return known;
    const spirv::insertion first(code_, code_.current.prologue);
    const id low = word(first_word);
    return known = memory_.packed.view(low, word(first_word + 1), width, is_writable);
  }

  constexpr id times_count(int array, int factor) {
    const spirv::insertion first(code_, code_.current.prologue);
    id product = code_.number(factor);
    for (int axis = 0; axis < static_cast<int>(image_.parameters.items[array].rank); ++axis)
      product = memory_.compute.multiply(product, extent(array, axis));
    return product;
  }

  constexpr id word(int index) {
    id& known = words_[index, code_.current.self];
    if (known) return known;
    const spirv::insertion first(code_, code_.current.prologue);
    return known = is_in_buffer() ? memory_.packed.load(spilled(), code_.number(index)) : push_constant(index);
  }

  constexpr id spilled() {
    id& known = bases_[-1, code_.current.self];
    if (known) return known;
    const spirv::insertion first(code_, code_.current.prologue);
    const id low = push_constant(0);
    return known = memory_.packed.view(low, push_constant(1), 1, false);
  }

  constexpr id push_constant(int index) {
    if (!constants_) {
      const id array = code_.array_type(code_.word, is_in_buffer() ? 2 : static_cast<int>(image_.block_size / 4));
      code_.decorate(SpvOpDecorate, array, {SpvDecorationArrayStride, 4});
      const id type = code_.pointer_type(SpvStorageClassPushConstant, memory_.packed.block_of(array));
      constants_ = code_.declare(SpvOpVariable, type, {}, code_.literal(SpvStorageClassPushConstant));
    }
    const id type = code_.pointer_type(SpvStorageClassPushConstant, code_.word);
    const id member = code_.number(0);
    return code_.emit(SpvOpLoad, code_.word,
                      code_.emit(SpvOpAccessChain, type, constants_, member, code_.number(index)));
  }

  lower::memory& memory_;
  spirv::builder& code_ = memory_.code;
  kernel_image& image_;
  list<lower::part> parameters_;  ///< For an array, the form is that of an element.
  table<id> words_, bases_;
  id constants_{};
};

}  // namespace sheen::generator::kernel
