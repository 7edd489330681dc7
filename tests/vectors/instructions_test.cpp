// Each vector instruction on each of the machine's instruction sets, against the interpreter. It needs neither the
// library nor GoogleTest, so that it can be built for another processor.
#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <sheen/detail/simd/targets.hpp>

#include "cpu/interpreter.cpp"  // NOLINT(bugprone-suspicious-include): the library does not export it.

namespace {

namespace abi = sheen::vector_abi;
using abi::form;
using abi::opcode;
using enum abi::form;

constexpr int input_size = 8192, result_size = 1024;

/// Every result is stored in a place of its own. The input has bytes, then floats, then doubles.
struct listing {
  std::array<abi::instruction, 900> code{};
  std::array<int, 400> cases{};
  int size = 0, slots = 1, results = 0;
  int input = 0, output = 0;

  /// An instruction has up to four results.
  static constexpr int slot(int made) { return 4 * made; }

  constexpr int put(opcode what, form of, form from, int a = 0, int b = 0, int c = 0, std::int64_t bits = 0,
                    int variant = 0) {
    code.at(size) = {what, of, from, static_cast<std::uint8_t>(variant), slot(size), slot(a), slot(b), slot(c), 0,
                     0,    0,  bits};
    slots = slot(size + 1);
    return size++;
  }

  static constexpr int start_of(form of) { return input_size * (of == varying_f32 ? 1 : of == varying_f64 ? 2 : 0); }

  constexpr int given(form of, int which) {
    return put(opcode::load, of, u32, input, 0, 0, start_of(of) + (264 * which));
  }

  constexpr int store(opcode how, int stored, int tested, int variant = 0) {
    cases.at(results) = tested == 0 ? size : tested;
    return put(how, code.at(stored).of, u32, output, 0, stored, std::int64_t{result_size} * results++, variant);
  }

  constexpr void keep(int made, int count = 1) {
    for (int i = 0; i < count; ++i) code.at(store(opcode::store, made, made)).c += i;
  }

  constexpr void arithmetic(form of) {
    using enum opcode;
    const int a = given(of, 0), b = given(of, 1);
    const form whole = abi::in_lanes(abi::integer_form(abi::form_sizes[of]));
    for (const opcode each : {negate, absolute, add, subtract, multiply, divide, minimum, maximum, reverse})
      keep(put(each, of, of, a, b));
    for (const opcode each : {equal, not_equal, less, less_equal}) keep(put(each, whole, of, a, b));
    keep(put(select, of, of, put(less, whole, of, b, a), a, b));
    if (of >= varying_f32) {
      for (const opcode each : {floor, ceiling, truncate, round}) keep(put(each, of, of, a));
      keep(put(fused_multiply_add, of, of, a, b, a));
      keep(put(root, of, of, put(absolute, of, of, a)));
      return;
    }
    for (const opcode each :
         {signed_divide, and_not, bit_xor, signed_minimum, signed_maximum, signed_less, signed_less_equal})
      keep(put(each, of, of, a, b));
    const int counts = put(bit_and, of, of, b, put(constant, of, of, 0, 0, 0, 15)),
              seven = put(constant, abi::alone(of), u32, 0, 0, 0, 7);
    for (const opcode each : {shift_left, shift_right, signed_shift_right}) keep(put(each, of, of, a, counts));
    for (const opcode each : {shift_left, shift_right, signed_shift_right, divide, signed_divide})
      keep(put(each, of, of, a, seven, 0, 0, 1));
    if (of != varying_u32) return;
    for (const opcode each : {highest_bit, lowest_bit, bit_count, multiply_high, shuffle})
      keep(put(each, of, of, a, b));
    keep(put(ramp, of, u32, seven, 0, 0, -3));
  }

  constexpr void conversions(form from) {
    const int any = given(from, 2), positive = from >= varying_f32 ? put(opcode::absolute, from, from, any) : any;
    for (const form to : {varying_u8, varying_u16, varying_u32, varying_u64, varying_f32, varying_f64}) {
      if (to == from || (to < varying_u32 && from >= varying_f32) || (from < varying_u32 && to >= varying_f32))
        continue;
      keep(put(opcode::convert, to, from, positive));
      keep(put(opcode::signed_convert, to, from, any));
    }
  }

  constexpr int indexed(int made, int index, int scale, int mask) {
    abi::instruction& it = code.at(made);
    it.from = index == 0 ? u32 : varying_u32;
    it.b = slot(index);
    it.scale = it.stride = scale;
    it.mask = slot(mask);
    return made;
  }

  constexpr void accesses(form of, int index, int mask) {
    const int start = start_of(of), bytes = abi::form_sizes[of];
    for (const int count : {2, 3, 4}) {
      const int first = put(opcode::load_fields, of, u32, input, 0, 0, start, count);
      keep(first, count);
      store(opcode::store_fields, first, 0, count);
    }
    keep(indexed(put(opcode::gather, of, u32, input, 0, 0, start), index, 3 * bytes, 0));
    const int some = indexed(put(opcode::load_masked, of, u32, input, 0, 0, start), 0, 0, mask);
    indexed(store(opcode::store_masked, some, 0), 0, 0, mask);
    indexed(store(opcode::scatter, some, 0), index, bytes, mask);
    if (bytes != 4) return;
    keep(indexed(put(opcode::load_quad, of, u32, input, 0, 0, start, 2), index, 12, 0), 2);
    const int quads = indexed(put(opcode::load_quad, of, u32, input, 0, 0, start, 4), index, 20, 0);
    keep(quads, 4);
    indexed(store(opcode::store_quad, quads, 0), 0, 20, mask);
  }
};

constexpr listing whole = [] {
  listing made;
  made.put(opcode::block, u32, u32);
  const int call = made.put(opcode::call_address, u64, u32);
  made.input = made.put(opcode::load, u64, u32, call, 0, 0, offsetof(abi::call, block));
  made.output = made.put(opcode::load, u64, u32, call, 0, 0, offsetof(abi::call, shared));
  const int words = made.given(varying_u32, 3);
  const int index = made.put(opcode::bit_and, varying_u32, varying_u32, words,
                             made.put(opcode::constant, varying_u32, u32, 0, 0, 0, 127));
  const int mask = made.put(opcode::signed_less, varying_u32, varying_u32, words, index);
  made.keep(made.put(opcode::lane_bits, u32, varying_u32, mask));
  for (const form of : {varying_u16, varying_u32, varying_u64, varying_f32, varying_f64}) made.arithmetic(of);
  for (const form of : {varying_u8, varying_u16, varying_u32, varying_u64, varying_f32, varying_f64})
    made.conversions(of);
  for (const form of : {varying_u8, varying_u16, varying_f32, varying_f64}) made.accesses(of, index, mask);
  made.code[0].to = made.size;
  made.put(opcode::end, u32, u32);
  return made;
}();

struct program {
  static constexpr const abi::instruction* code = whole.code.data();
  static constexpr abi::requirements needs{.slots = whole.slots};
};

struct inputs {
  std::array<std::uint32_t, input_size / 4> bytes;
  std::array<float, input_size / 4> floats;
  std::array<double, input_size / 8> doubles;
};

/// Gives the number of instructions that differ.
int compare(abi::entry_point compiled, int bits, int lanes) {
  static inputs given;
  static std::array<std::byte, std::size_t{result_size} * whole.results> got, wanted;
  std::uint64_t state = 1;
  const auto next = [&] { return static_cast<std::uint32_t>((state = (state * 6364136223846793005) + 1) >> 32); };
  int faults = 0;
  for (int trial = 0; trial < 50 && faults == 0; ++trial) {
    for (std::uint32_t& each : given.bytes) each = next() % 4 == 0 ? (next() % 3) - 1 : next();
    for (float& each : given.floats) each = static_cast<float>(static_cast<int>(next()) >> (next() % 32) | 1) / 2;
    for (double& each : given.doubles) each = (static_cast<int>(next()) >> (next() % 32) | 1) / 2.0;
    got = wanted = {};
    abi::call work{};
    work.block = reinterpret_cast<const std::byte*>(&given);
    work.shared = got.data();
    compiled(work);
    work.shared = wanted.data();
    sheen::detail::cpu::interpreter({.needs = program::needs, .code = whole.code}, lanes).run(work);
    for (std::size_t i = 0; i < whole.results; ++i) {
      if (std::memcmp(&got.at(i * result_size), &wanted.at(i * result_size), result_size) == 0) continue;
      const abi::instruction& it = whole.code.at(whole.cases.at(i));
      std::printf("opcode %d differs, of form %d from %d, with variant %d\n", static_cast<int>(it.code), it.of, it.from,
                  it.variant);
      ++faults;
    }
  }
  std::printf("%d lanes in %d bits: %d of %d results differ\n", lanes, bits, faults, whole.results);
  return faults;
}

}  // namespace

int main() {
  using namespace sheen::detail::simd;
  int faults = compare(&bits_128::expansion<program, 4>::function<0>, 128, 4);
  faults += compare(&bits_128::expansion<program, 16>::function<0>, 128, 16);
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v3")) faults += compare(&bits_256::expansion<program, 32>::function<0>, 256, 32);
  if (__builtin_cpu_supports("x86-64-v4")) faults += compare(&bits_512::expansion<program, 32>::function<0>, 512, 32);
#else
  faults += compare(&bits_128::expansion<program, 8>::function<0>, 128, 8);
#endif
  return faults == 0 ? 0 : 1;
}
