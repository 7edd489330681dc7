// An existing compute shader as a step of a chain. docs/interop.md says what its interface must be.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <sheen/array.hpp>
#include <sheen/detail/runtime/shader_call.hpp>
#include <sheen/spirv_file.hpp>

#ifdef SHEEN_EDITOR
#include <sheen/editor/shader_step.hpp>
#else
#include <sheen/detail/steps/shader_step.hpp>
#endif

namespace sheen {

/// As an argument of a shader, the number of elements of the step's input, or its length along an axis.
struct input_size {};
struct input_extent {
  int axis;
};

namespace detail {

template <class Parameter> struct shader_type {
  using element = Parameter;
  static constexpr shader_role role = shader_role::value;
};

template <class T> struct shader_type<std::span<T>> {
  using element = std::remove_const_t<T>;
  static constexpr shader_role role = std::is_const_v<T> ? shader_role::view : shader_role::result;
};

template <class Parameter, class Argument> shader_argument bind_to_shader(Argument argument) {
  if constexpr (shader_type<Parameter>::role == shader_role::view) {
    constexpr bool fits = is_array<Argument> && requires {
      requires std::is_same_v<typename Argument::value_type, typename Parameter::value_type>;
    };
    static_assert(fits, "sheen: a shader's span takes a sheen::array of its elements");
    if constexpr (fits) return {.array = access::unwrap(std::move(argument))};
    std::unreachable();
  } else if constexpr (std::is_same_v<Argument, input_size> || std::is_same_v<Argument, input_extent>) {
    static_assert(std::is_integral_v<Parameter> && sizeof(Parameter) == sizeof(int),
                  "sheen: input_size and input_extent bind a 32-bit integer");
    if constexpr (std::is_same_v<Argument, input_size>)
      return {.input_axis = shader_argument::all_axes};
    else
      return {.input_axis = argument.axis < 0 ? max_rank : argument.axis};
  } else {
    const auto value = static_cast<Parameter>(argument);
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {.value = {bytes.begin(), bytes.end()}};
  }
}

}  // namespace detail

template <class Signature, int Rank = -1> class shader;

/// A compute shader, whose storage buffers are the spans of the signature, and whose push constants are the rest. The
/// one writable span is the step's result, and the first read-only span its input. With none, the input is updated in
/// place.
template <class... Parameters, int Rank> class shader<void(Parameters...), Rank> {
  using role = detail::shader_role;
  template <std::size_t At> using element = detail::shader_type<Parameters...[At]>::element;

  static constexpr std::array<role, sizeof...(Parameters)> roles = [] {
    std::array<role, sizeof...(Parameters)> each{detail::shader_type<Parameters>::role...};
    if (const auto first = std::ranges::find(each, role::view); first != each.end()) *first = role::input;
    return each;
  }();
  static_assert(std::ranges::count(roles, role::result) == 1, "sheen: a shader's signature has one writable std::span");
  static_assert(((detail::plain_data<typename detail::shader_type<Parameters>::element> &&
                  !std::is_pointer_v<Parameters>) &&
                 ...),
                "sheen: a shader's parameters are plain data, and std::spans of it");

  static constexpr bool updates_input = !std::ranges::contains(roles, role::input);
  static constexpr std::size_t result = std::ranges::find(roles, role::result) - roles.begin();
  static constexpr std::size_t input = updates_input ? result : std::ranges::find(roles, role::input) - roles.begin();
  static constexpr std::size_t bound_count = roles.size() - (updates_input ? 1 : 2);

 public:
  /// Throws an `error` unless the module is valid for Vulkan 1.2, and its interface is that of the signature.
  explicit shader(std::span<const std::uint32_t> words, std::string name = "shader") {
    std::size_t at = 0;
    const std::array<detail::shader_parameter, roles.size()> parameters{
        detail::shader_parameter{roles[at++], sizeof(typename detail::shader_type<Parameters>::element),
                                 detail::fields_of<typename detail::shader_type<Parameters>::element>()}...};
    call_.module = detail::load_shader(words, std::move(name), parameters);
  }

  /// The same shader, with a result of these extents instead of its input's.
  template <detail::extent... Extents> [[nodiscard]] auto over(Extents... extents) const {
    static_assert(!updates_input, "sheen: a shader that updates its input cannot have other extents");
    shader<void(Parameters...), sizeof...(Extents)> sized(call_);
    sized.call_.extents = detail::shape_of(extents...);
    return sized;
  }

  /// The same shader, dispatched with so many groups along each axis, slowest first, instead of enough for an
  /// invocation to each element of the result.
  template <detail::extent... Counts> [[nodiscard]] shader groups(Counts... counts) const {
    shader sized(call_);
    sized.call_.groups = detail::shape_of(counts...);
    return sized;
  }

  /// A step. The arguments bind the parameters other than the input and the result.
  template <class... Arguments> auto operator()(Arguments... arguments) const {
    static_assert(sizeof...(Arguments) == bound_count,
                  "sheen: a shader takes an argument for each parameter but its input and its result");
    detail::shader_call call = call_;
    call.arguments.resize(roles.size());
    if constexpr (sizeof...(Arguments) == bound_count)
      bind(call, std::index_sequence_for<Arguments...>(), std::move(arguments)...);
    return detail::shader_step<element<input>, element<result>, Rank>(std::move(call));
  }

 private:
  template <class, int> friend class shader;
  explicit shader(detail::shader_call call) : call_(std::move(call)) {}

  static constexpr std::size_t bound_place(std::size_t argument) {
    std::size_t at = 0;
    while (at == input || at == result || argument-- != 0) ++at;
    return at;
  }

  template <std::size_t... Which, class... Arguments>
  static void bind(detail::shader_call& call, std::index_sequence<Which...> /*numbers*/, Arguments... arguments) {
    ((call.arguments[bound_place(Which)] =
          detail::bind_to_shader<Parameters...[bound_place(Which)]>(std::move(arguments))),
     ...);
  }

  detail::shader_call call_;
};

}  // namespace sheen
