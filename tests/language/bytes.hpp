// Objects that are reached through other types: casts of pointers, unions, bit-fields, and the functions of <cstring>.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <new>

#include "language/probe.hpp"

namespace language_test::bytes {

inline std::uint32_t hash(const void* data, int size) {
  const auto* at = static_cast<const unsigned char*>(data);
  std::uint32_t made = 2166136261;
  for (const unsigned char* end = at + size; at != end; ++at) made = (made ^ *at) * 16777619;
  return made;
}

template <class T> T read(const void* from) {
  T made;
  std::memcpy(&made, from, sizeof made);
  return made;
}

struct mixed {
  std::uint16_t tag;
  std::int8_t flags[2];
  float weight;
  std::uint64_t key;
};

struct context {
  int calls;
  const int* source;
  short history[4];
};

inline void callback(void* user, int slot) {
  auto* state = static_cast<context*>(user);
  state->history[slot] = short(*state->source + ++state->calls);
}

struct point {
  float x, y, z;
};

constexpr std::uint8_t secret[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 200};

[[= sheen::stage]] inline probe casts(probe p) {
  std::uint32_t words[3] = {p.u, ~p.u, 7};
  mixed record{std::uint16_t(p.a), {std::int8_t(p.b), -2}, p.x, p.w};
  SAME(hash(words, 5 + p.n)), SAME(hash(&record, sizeof record)), SAME(hash(&p.w, 8)), SAME(hash(secret, 2 * p.n));
  auto* raw = reinterpret_cast<unsigned char*>(words);
  raw[p.n] ^= 0x81;
  raw[9] = p.a;
  SAME(words[0]), SAME(words[1]), SAME(words[2]);
  SAME(read<std::uint16_t>(raw + p.n)), SAME(read<std::uint64_t>(raw + (p.n & 3))), SAME(read<int>(secret + p.n));
  ((unsigned char*)&record)[1] = p.b;
  ((unsigned char*)&record)[8 + p.n] += 3;
  SAME(record.tag), SAME(record.key), SAME(read<short>((char*)&record + 3));
  SAME(raw + 4 == (unsigned char*)&words[1]), SAME((char*)&words[p.n % 3] - (char*)words);
  SAME(reinterpret_cast<std::uintptr_t>(raw + p.n) & 3), SAME(std::size_t(words) % 4);

  context state{0, &p.a, {}};
  callback(&state, p.n & 3);
  callback(&state, 1);
  SAME(state.calls), SAME(state.history[p.n & 3] + state.history[1]);

  point corner{p.x, p.y, 3};
  SAME(reinterpret_cast<const float*>(&corner)[p.n % 3]);
  reinterpret_cast<std::array<float, 3>&>(corner)[p.n % 3] = 9;
  const point& fixed = corner;
  const_cast<point&>(fixed).z += 1;
  SAME(corner.x + corner.y * 2 + corner.z * 4);

  alignas(mixed) std::byte storage[2 * sizeof(mixed)];
  for (int i = 0; i < 2; ++i) new (storage + (i * sizeof(mixed))) mixed{1, {2, 3}, p.y + i, p.w};
  SAME(std::launder(reinterpret_cast<mixed*>(storage + ((p.n & 1) * sizeof(mixed))))->weight);
  return p;
}

struct digest {
  std::uint32_t state[2];
  std::uint8_t block[16];
  std::uint64_t length;
};

[[= sheen::stage]] inline probe copies(probe p) {
  digest one;
  std::memset(&one, 0, sizeof one);
  const std::uint32_t source[3] = {p.u, 0x01020304, std::uint32_t(p.a)};
  std::memcpy(one.block + p.n, source, 9 - p.n / 2);
  SAME(hash(&one, sizeof one));
  std::memmove(one.block + (p.n & 3), one.block + 2, 6 + (p.n & 1));
  std::memset(one.block + 10, p.a, p.n % 6);
  SAME(hash(one.block, 16)), SAME(read<std::uint32_t>(one.block + (4 * (p.n & 3))));
  std::memcpy(&one.length, one.state + 1, 8);
  SAME(one.length);
  float numbers[100] = {p.x, p.y, 3, 4, 5, 6, 7, 8};
  std::memmove(numbers + 1, numbers, p.n * sizeof(float));
  std::memcpy(numbers + 20, numbers + 2, 8);
  float spare[100];
  SAME(std::memcpy(spare, numbers, sizeof spare) == spare), SAME(spare[p.n] + spare[21]);
  context first{1, &p.b, {}}, second;
  std::memcpy(&second, &first, sizeof first);
  std::memset(&first, 0, sizeof first);
  SAME(*second.source + (first.source == nullptr));
  SAME(std::memcmp(source, &p.u, 4) == 0), SAME(std::memcmp(one.block, secret, p.n) < 0),
      SAME(std::strlen("seventeen" + p.n));
  return p;
}

union number {
  float real;
  std::uint32_t bits;
  std::uint8_t parts[4];
  struct {
    std::uint32_t fraction : 23, exponent : 8, sign : 1;
  } fields;
};

struct tagged {
  char kind;
  union {
    double real;
    int whole;
    point place;
  };
};

inline double value_of(const tagged& it) { return it.kind == 'r' ? it.real : it.kind == 'w' ? it.whole : it.place.z; }

[[= sheen::stage]] inline probe unions(probe p) {
  number one{p.x};
  SAME(one.bits), SAME(one.parts[p.n & 3]), SAME(one.fields.exponent + one.fields.sign);
  one.fields.exponent = 120 + p.n;
  one.parts[p.n & 1] = p.a;
  SAME(one.real);
  tagged all[3] = {{'r', {p.y}}, {.kind = 'w', .whole = p.a}, {.kind = 'p', .place = {1, 2, p.x}}};
  SAME(value_of(all[p.n % 3]));
  all[p.n % 3] = all[p.n & 1];
  all[p.n & 1].kind = 'w';
  all[p.n & 1].whole = p.b;
  SAME(value_of(all[0]) + value_of(all[1]) * 2 + value_of(all[2]) * 4);
  union {
    std::uint64_t wide;
    std::int16_t narrow[4];
  };
  wide = p.w;
  narrow[p.n & 3] = -1;
  SAME(wide), SAME(narrow[2]);
  return p;
}

enum class shade : std::uint8_t { dark, mid, light };

struct flags {
  unsigned low : 3 = 5;
  int offset : 7;
  bool is_set : 1;
  shade tone : 2;
  unsigned : 0;
  std::uint64_t serial : 45;
  std::int64_t delta : 19;
  char last;
};

[[= sheen::stage]] inline probe bit_fields(probe p) {
  flags one{.offset = p.a, .is_set = p.n > 2, .tone = shade(p.n % 3), .serial = p.w, .delta = int(p.u), .last = 'x'};
  SAME(+one.low), SAME(+one.offset), SAME(bool(one.is_set)), SAME(int(one.tone)), SAME(std::uint64_t(one.serial)),
      SAME(+one.delta);
  SAME(one.low - 6), SAME(+(one.low += p.n)), SAME(+one.offset++), SAME(+(one.offset = 100));
  (p.n & 1 ? one.offset : one.offset) -= 3;
  flags both[2] = {one, {}};
  both[p.n & 1].serial += p.u;
  both[p.n >> 2].delta = -p.b;
  const int& copy = one.offset;
  one.offset = 0;
  SAME(copy), SAME(both[0].serial + both[1].serial * 3 + 0UL),
      SAME(both[0].delta + both[1].delta * 3 + both[0].last + both[1].low);
  return p;
}

}  // namespace language_test::bytes
