// Templates through which the host compiler evaluates constants and gives their bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <meta>
#include <optional>
#include <type_traits>
#include <utility>

#include <sheen/generator/reflect/member_index.hpp>
#include <sheen/generator/support/long_doubles.hpp>

namespace sheen::generator {

#ifdef __SIZEOF_FLOAT128__
using host_float128 = __float128;
#else
struct host_float128 {};
#endif

/// Whether every byte belongs to a number, so that `std::bit_cast` can read them all.
consteval bool is_dense(std::meta::info type) {
  type = remove_all_extents(type);
  if (is_pointer_type(type) || is_reference_type(type) || is_union_type(type) || is_member_pointer_type(type))
    return false;
  if (remove_cv(type) == dealias(^^host_float128)) return false;
  if (!is_class_type(type)) return !is_null_pointer_type(type) && remove_cv(type) != ^^long double;
  std::size_t size = 0;
  for (const std::meta::info part : subobjects_of(type, all_access)) {
    if (!is_dense(type_of(part)) || is_bit_field(part)) return false;
    size += size_of(type_of(part));
  }
  return size == size_of(type) && is_trivially_copyable_type(type);
}

template <class T, std::size_t Size> struct plain_array {
  T items[Size];
};

/// False if the value holds something other than numbers.
template <class T> constexpr bool store_constant(const T& value, std::size_t offset, std::uint32_t* words) {
  if constexpr (is_dense(^^T)) {
    const auto bytes = std::bit_cast<plain_array<unsigned char, sizeof(T)>>(value);
    for (std::size_t i = 0; i < sizeof(T); ++i, ++offset)
      words[offset / 4] |= std::uint32_t{bytes.items[i]} << (offset % 4 * 8);
    return true;
  } else if constexpr (std::is_same_v<T, long double>) {
    for (const std::uint32_t word : words_of_long_double(value).items) words[(offset += 4) / 4 - 1] = word;
    return true;
  } else if constexpr (std::is_array_v<T>) {
    for (std::size_t i = 0; i < std::extent_v<T>; ++i)
      if (!store_constant(value[i], offset + (i * sizeof value[0]), words)) return false;
    return true;
  } else if constexpr (has_template_arguments(^^T) && template_of(^^T) == ^^std::optional) {
    return !value || (store_constant(*value, offset, words) && store_constant(true, offset + sizeof *value, words));
  } else if constexpr (std::is_class_v<T>) {
    bool stored = true;
    template for (constexpr std::meta::info part : std::define_static_array(subobjects_of(^^T, all_access))) {
      if constexpr (is_bit_field(part) || is_reference_type(type_of(part)) || is_mutable_member(part)) {
        stored = false;
      } else {
        stored =
            stored && store_constant(value.[:part:], offset + static_cast<std::size_t>(offset_of(part).bytes), words);
      }
    }
    return stored;
  } else {
    return false;
  }
}

/// The last word says whether the others are right.
template <class T> constexpr auto words_of(const T& value) {
  plain_array<std::uint32_t, ((sizeof(T) + 3) / 4) + 1> words{};
  if constexpr (sizeof(T) % 4 == 0 && is_dense(^^T)) {
    const auto whole = std::bit_cast<plain_array<std::uint32_t, sizeof(T) / 4>>(value);
    for (std::size_t i = 0; i < sizeof(T) / 4; ++i) words.items[i] = whole.items[i];
    words.items[sizeof(T) / 4] = 1;
  } else {
    words.items[(sizeof(T) + 3) / 4] = store_constant(value, 0, words.items);
  }
  return words;
}

struct host_words {
  const std::uint32_t* first;
  std::size_t count;
};

template <class Words> constexpr host_words view_of(const Words& words) { return {words.items, sizeof words / 4}; }

// Through these concepts, a value that is not constant is a failed substitution instead of an error.
template <auto> struct is_constant {};

template <std::meta::info What>
concept constant_entity = requires { typename is_constant<(words_of([:What:]), 0)>; };

template <std::meta::info Function, auto... Arguments>
concept constant_static_call = requires { typename is_constant<(words_of([:Function:](Arguments...)), 0)>; };

template <class Class, std::meta::info Function, auto... Arguments>
concept constant_member_call = requires { typename is_constant<(words_of(Class{}.[:Function:](Arguments...)), 0)>; };

template <std::meta::info What> inline constexpr auto entity_value = words_of([:What:]);
template <std::meta::info What> inline constexpr host_words entity_words = view_of(entity_value<What>);

template <std::meta::info Function, auto... Arguments> inline constexpr auto static_call_value =
    words_of([:Function:](Arguments...));
template <std::meta::info Function, auto... Arguments> inline constexpr host_words static_call_words =
    view_of(static_call_value<Function, Arguments...>);

template <class Class, std::meta::info Function, auto... Arguments> inline constexpr auto member_call_value =
    words_of(Class{}.[:Function:](Arguments...));
template <class Class, std::meta::info Function, auto... Arguments> inline constexpr host_words member_call_words =
    view_of(member_call_value<Class, Function, Arguments...>);

template <class T, std::uint64_t Bits> consteval T from_bits() {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(Bits));
  } else {
    return static_cast<T>(Bits);
  }
}

template <class T, std::uint64_t Bits> inline constexpr T scalar_constant = from_bits<T, Bits>();

template <class T, std::uint32_t... Bytes> inline constexpr T object_constant =
    std::bit_cast<T>(plain_array<unsigned char, sizeof(T)>{{Bytes...}});

template <std::meta::info What>
concept constant_function_pointer = requires { typename is_constant<([:What:] != nullptr)>; };

template <std::meta::info What> inline constexpr std::meta::info pointed_function =
    std::meta::reflect_function(*[:What:]);

// Unary plus could be overloaded.
template <class Enumeration> using promoted_enumeration = decltype(true ? Enumeration{} : 0);

template <std::meta::info Template, class... Arguments> using deduced_from_braces =
    decltype(typename[:Template:]{std::declval<Arguments>()...});

template <std::meta::info Template, class... Arguments> using deduced_from_parentheses =
    decltype(typename[:Template:](std::declval<Arguments>()...));

template <class Result, class... Parameters> using function_type = Result(Parameters...);

template <class Function> inline constexpr std::meta::info const_function{};
template <class Result, class... Parameters> inline constexpr std::meta::info const_function<Result(Parameters...)> =
    ^^Result(Parameters...) const;

template <class Member, class Class> using member_pointer = Member Class::*;
template <class Pointer> inline constexpr std::meta::info member_of_pointer{};
template <class Pointer> inline constexpr std::meta::info class_of_pointer{};
template <class Member, class Class> inline constexpr std::meta::info member_of_pointer<Member Class::*> = ^^Member;
template <class Member, class Class> inline constexpr std::meta::info class_of_pointer<Member Class::*> = ^^Class;
template <std::meta::info Member> inline constexpr auto pointer_to_member = &[:Member:];

template <class Vector> using vector_lane = std::remove_cvref_t<decltype(std::declval<Vector&>()[0])>;
template <class Lane, int Size> struct vector_holder {
  using type [[gnu::vector_size(Size)]] = Lane;
};

// These stand for the types that device code declares.
template <int Id, bool IsUnion, std::meta::info... Members> struct class_holder {
  struct type;
  consteval {
    define_aggregate(^^type, {
                                 Members...});
  }
};
template <int Id, std::meta::info... Members> struct class_holder<Id, true, Members...> {
  union type;
  consteval {
    define_aggregate(^^type, {
                                 Members...});
  }
};
template <int Id, bool IsScoped, class Underlying> struct enumeration_holder {
  enum type : Underlying {};
};
template <int Id, class Underlying> struct enumeration_holder<Id, true, Underlying> {
  enum class type : Underlying {};
};

template <int Size, int Alignment> struct capture_bytes {
  alignas(Alignment) unsigned char bytes[Size];
};
template <int Alignment> struct capture_bytes<0, Alignment> {};

/// Stands for a closure of device code, which the host compiler has under a type that nothing names. `Id` is negative
/// if the size is only a guess.
template <int Id, int Size, int Alignment, class Signature> struct closure_stand_in {
  [[no_unique_address]] capture_bytes<Size, Alignment> captures;
  void operator()(closure_stand_in*) const = delete;
};

template <int Id, int Size, int Alignment, class Result, class... Parameters>
struct closure_stand_in<Id, Size, Alignment, Result(Parameters...)> {
  [[no_unique_address]] capture_bytes<Size, Alignment> captures;
  Result operator()(Parameters...) const { __builtin_unreachable(); }
};

template <class... Calls> struct known_calls {};

template <class Argument, class... Calls> struct result_for {};
template <class Argument, class First, class... Calls> struct result_for<Argument, First, Calls...>
    : result_for<Argument, Calls...> {};
template <class Argument, class Result, class... Calls> struct result_for<Argument, Result(Argument), Calls...> {
  using type = Result;
};

/// A generic lambda takes just the arguments that it has been tried with.
template <int Id, int Size, int Alignment, class... Calls>
struct closure_stand_in<Id, Size, Alignment, known_calls<Calls...>> {
  [[no_unique_address]] capture_bytes<Size, Alignment> captures;
  template <class Argument> result_for<Argument&&, Calls...>::type operator()(Argument&& /*given*/) const {
    __builtin_unreachable();
  }
};

}  // namespace sheen::generator
