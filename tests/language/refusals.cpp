// Each stage here gets exactly one error. refusals.txt has the whole text of each, so add new stages at the end.
#include <sheen/sheen.hpp>

#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "library_header.hpp"
#define NOTHING_BUT(...) __VA_ARGS__
// clang-format off
namespace refused {

int spins(int n) { for (int i = 0; i < n; i += spins(n - 1)) {} return n + 1; }
[[=sheen::stage]] int recursion_in_step(int x) { return spins(x); }

int wide_frames(int n) {
  int kept[2000] = {n};
  return n ? wide_frames(n - 1) + kept[n] : 0; }
[[=sheen::stage]] int large_recursion(int x) { return wide_frames(x); }

[[=sheen::stage]] int allocation(int x) { return *new int(x); }
[[=sheen::stage]] int container(int x) { return std::vector<int>(4, x)[0]; }
[[=sheen::stage]] int text(int x) { std::string name; return x; }
[[=sheen::stage]] int type_erasure(int x) { std::function<int(int)> f = spins; return f(x); }

[[=sheen::stage]] int assembly(int x) { asm("incl %0" : "+r"(x)); return x; }
[[=sheen::stage]] int catching(int x) { try { return x; } catch (...) { return 0; } }

struct shape { virtual int sides() const { return 0; } };
[[=sheen::stage]] int virtual_call(int x) { return shape().sides() + x; }

int scale = 2;
struct filter { int operator()(int x) const { return x * scale; } };
template <class F> int twice(F f, int x) { return f(f(x)); }
[[=sheen::stage]] int mutable_global(int x) {
  const auto apply = [](int y) { return twice(filter{}, y); };
  return apply(x);
}

struct registry { static inline int count = 0; };
[[=sheen::stage]] int mutable_static_member(int x) { return x + registry::count; }
[[=sheen::stage]] int static_local(int x) { static int calls = 0; return x + calls++; }

int elsewhere(int x);
extern const int offset;
[[=sheen::stage]] int no_body(int x) { return elsewhere(x); }
[[=sheen::stage]] int no_value(int x) { return x + offset; }
[[=sheen::stage]] int system_function(int x) { return x + std::rand(); }

[[=sheen::stage]] int in_header(int x) { return library_helper(x); }
[[=sheen::stage]] int in_macro(int x) { return 1 + LIBRARY_SCALE(x); }
[[=sheen::stage]] int in_macro_argument(int x) { return NOTHING_BUT(x + scale); }
[[=sheen::stage]] int embedded_data(int x) {
  const unsigned char bytes[] = {
#embed "library_header.hpp"
  };
  return bytes[x];
}
[[=sheen::stage]] int clock_of_the_build(int x) { return __TIME__[7] + x; }
extern "C" float clamp(float, float, float);
[[=sheen::stage]] int c_function_with_standard_name(int x) { return clamp(x, 0, 1); }
constexpr auto twins = NOTHING_BUT(std::pair([](int x) { return x; }, [](int x) { return -x; }));
[[=sheen::stage]] int lambdas_of_one_macro(int x) { return decltype(twins.second)()(x); }

int advance(int& x) { return ++x; }
[[=sheen::stage]] int unspecified_order(int x) { return x + advance(x); }

#define NEST_4(x) ((((x))))
#define NEST_16(x) NEST_4(NEST_4(NEST_4(NEST_4(x))))
#define NEST_64(x) NEST_16(NEST_16(NEST_16(NEST_16(x))))
[[=sheen::stage]] int deep_nesting(int x) { return NEST_64(NEST_64(NEST_64(NEST_64(x)))); }

#define SUM_8(x) x + x + x + x + x + x + x + x
[[=sheen::stage]] int long_chain(int x) { return SUM_8(SUM_8(SUM_8(x))); }

[[=sheen::stage]] int too_wide(int x) { long double wide = x; return wide; }
[[=sheen::stage]] int number_as_pointer(int x) { return *reinterpret_cast<int*>(long(x)); }
[[=sheen::stage]] int jump_back(int x) { again: if (++x < 9) goto again; return x; }
[[=sheen::stage]] int case_in_loop(int x) { switch (x) { case 0: while (x < 9) { case 1: x += 2; } } return x; }

[[=sheen::stage]] int jump_into_block(int x) { if (x) goto inside; if (x < 3) { inside: ++x; } return x; }
[[=sheen::stage]] int pointer_as_number(int x) { return std::size_t(&x) >> 8; }

[[=sheen::stage]] int not_ascii(int x) { /* ± é */ return x * scale; }

[[=sheen::stage]] int static_from_argument(int x) { const int copy = x; static const int first = copy; return first; }
[[=sheen::stage]] int static_from_capture(int x) { return [x] { static const int first = x; return first; }(); }
[[=sheen::stage]] int folded_order(int x) { return -advance(x) + advance(x); }

class secret { int hidden = 0; };
template <class T> bool has_hidden(T value) { return requires { value.hidden; }; }
[[=sheen::stage]] int private_in_requirement(int) { return has_hidden(secret()); }

template <class F> bool holds_nothing(F) { return std::is_empty_v<F>; }
[[=sheen::stage]] int trait_of_lambda(int) { return holds_nothing([] {}); }

struct key { int value; };
}  // namespace refused
template <> struct std::less<refused::key> { bool operator()(refused::key, refused::key) const { return true; } };
namespace refused {
[[=sheen::stage]] int specialised_in_std(int x) { return std::less<key>()(key{x}, key{0}); }

[[=sheen::stage]] int local_type_with_base(int x) { struct pair : key { int b; }; return pair{{x}, x}.b; }
[[=sheen::stage]] int declared_in_parentheses(int x) { { int(x) = 0; } return x; }

enum flag : bool { off, on };
[[=sheen::stage]] int to_enumeration_of_bool(int x) { return flag(x); }

struct boxed { boxed(int) {} };
int widest(long double x) { return x; }
int widest(boxed) { return 2; }
[[=sheen::stage]] int unsupported_overload(int x) { return widest(x); }

struct left : key {};
struct right : key {};
struct diamond : left, right {};
[[=sheen::stage]] int repeated_base(int x) { return diamond{{x}, {0}}.right::value; }

int shared_table[2] = {1, 2};
[[=sheen::stage]] int table_of_other_files(int x) { return shared_table[x]; }

static int tuned[2] = {1, 2}; void tune() { tuned[0] = 3; }
[[=sheen::stage]] int table_that_is_written(int x) { return tuned[x]; }

constexpr int gain = 1;
void in_local_class() {
  constexpr int gain = 2;
  struct local { [[=sheen::stage]] static int amplify(int x) { return x * gain; } };
  (sheen::array<int>() | sheen::step<local::amplify>()).run();
}
void hidden_by_local_enumeration() {
  typedef enum { gain = 3 } gains;
  (sheen::array<int>() | sheen::step<[] [[=sheen::stage]] (int x) { return x * gain; }>()).run();
}

template <class T> std::enable_if_t<sizeof(T) == 1, int> twin(T);
int twin(long) { return 1; }
[[=sheen::stage]] int later_twin(int x) { return twin(x); }
template <class T> std::enable_if_t<sizeof(T) == 4, int> twin(T) { return 2; }

[[=sheen::stage]] int rare_intrinsic(int x) { return __builtin_ia32_rdtsc() + x; }

using group = sheen::group<8>;
using ints = std::span<int>;
void bump(int& x) { ++x; }
[[=sheen::kernel]] void breaks_out(group g, ints out) { for (auto t : g.threads()) { if (out[t]) break; } }
[[=sheen::kernel]] void returns_early(group g, ints out) { for (auto t : g.threads()) { if (out[t]) return; } }
[[=sheen::kernel]] void assigns(group g, ints out) { int n = 0; for (auto t : g.threads()) n += t; out[0] = n; }
[[=sheen::kernel]] void assigns_by_call(group g, ints out) { int n = 0; for (auto t : g.threads()) bump(n); out[0] = n; }
[[=sheen::kernel]] void assigns_by_reference(group g, ints out) {
  int n[2] = {};
  for (auto t : g.threads()) { int& own = n[t % 2]; own = t; }
  out[0] = n[0];
}
[[=sheen::kernel]] void nests(group g, ints out) { for (auto t : g.threads()) for (auto u : g.threads()) out[t] = u; }
[[=sheen::kernel]] void shares_late(group g, ints out) { for (auto t : g.threads()) { sheen::shared<int> x; *x = t; } }
[[=sheen::kernel]] void iterates(group g, ints out) { out[0] = *g.threads().begin(); }
[[=sheen::kernel]] void votes_alone(group g, ints out) {
  sheen::per_thread<bool> vote;
  for (auto s : g.subgroups()) for (auto t : s.threads()) out[t] = s.any(vote);
}
[[=sheen::kernel]] void atomic_local(group g, ints out) { int n = 0; out[0] = std::atomic_ref(n)++; }
[[=sheen::stage]] int shares_in_a_stage(int x) { sheen::shared<int> kept; return *kept = x; }

[[=sheen::stage]] int host_predicate(int x) pre(std::getchar() > x) { return x; }
[[=sheen::stage]] int chosen_string(int x) { sheen::print("{}", x > 0 ? "yes" : "nay"); return x; }
template <class T> T either(T x) pre(x > 0);
template <class U> U either(U x) { return x; }
template <class V> requires (sizeof(V) > 8) V either(V x) { return -x; }
[[=sheen::stage]] int unclear_contracts(int x) { return either(x); }

template <class F> constexpr auto bytes = sizeof(F);
template <class F> concept small = sizeof(F) <= 4;
template <class F> struct sized { static constexpr int size = sizeof(F); };
template <class F> struct padded { char room[sizeof(F)]; };
[[=sheen::stage]] int closure_size(int x) { auto f = [=] { return x; }; return sizeof f; }
[[=sheen::stage]] int closure_in_variable(int x) { auto f = [=] { return x; }; return bytes<decltype(f)>; }
[[=sheen::stage]] int closure_in_concept(int x) { auto f = [&] { return x; }; return small<decltype(f)>; }
[[=sheen::stage]] int closure_in_member(int x) { auto f = [&] { return x; }; return sized<decltype(f)>::size; }
[[=sheen::stage]] int closure_in_layout(int x) { auto f = [&] { return x; }; return sizeof padded<decltype(f)>().room; }

int seven() { return 7; }
extern const int late, circular;
int twice_late() { return 2 * late; }
int from_circular() { return circular + 1; }
const int direct = late + 1;
const int indirect = twice_late();
const int* const to_late = &late;
const int pointed = *to_late;
const int late = seven();
const int circular = from_circular();
template <class T> const T unordered = seven();
template <class T> const T unordered_reader = late;
const int from_unordered = unordered<int>;
[[=sheen::stage]] int read_too_early(int x) { return x + direct; }
[[=sheen::stage]] int read_too_early_in_call(int x) { return twice_late() + indirect; }
[[=sheen::stage]] int read_too_early_by_pointer(int x) { return x + pointed; }
[[=sheen::stage]] int read_by_itself(int x) { return x + circular; }
[[=sheen::stage]] int read_of_instance(int x) { return x + from_unordered; }
[[=sheen::stage]] int read_by_instance(int x) { return x + unordered_reader<int>; }

constexpr int asked(float x) { return int(x) + std::is_constant_evaluated(); }
constexpr int cells[2] = {1, 2};
constexpr const int* chosen() { return cells + asked(0); }
consteval int immediate(int x) { return x; }
template <class T> constexpr int escalated(T x) { return immediate(x) + asked(0); }
const float half = 0.5f;
const float from_half = asked(half);
[[=sheen::stage]] int manifest_pointer(int x) { constexpr const int* at = chosen(); return *at; }
[[=sheen::stage]] int doubtful_constant(int x) { const float y = 2; const int z = asked(y); return z; }
[[=sheen::stage]] int doubtful_global(int x) { return from_half; }
[[=sheen::stage]] int escalation(int x) { return escalated(1); }

struct tally { int copies = 0; tally() {} tally(const tally& other) : copies(other.copies + 1) {} };
tally hidden_return() { tally x; if (false) { tally x; return x; } return x; }
tally aligned_return() { alignas(64) tally x; return x; }
[[=sheen::stage]] int unread_return(int x) { return hidden_return().copies; }
[[=sheen::stage]] int aligned_local(int x) { return aligned_return().copies; }

}  // namespace refused
// clang-format on

// clang-format off
namespace sheen {
int added(int x) { return x; }
struct added_type { int value; ~added_type() { value = 0; } };
int operator^(index<1>, long) { return 1; }
}
struct holds_added { sheen::added_type inner; };
int operator^(sheen::index<1>, double) { return 2; }

namespace refused {
[[=sheen::stage]] int function_in_sheen(int x) { return sheen::added(x); }
[[=sheen::stage]] int type_in_sheen(int x) { return holds_added{{x}}.inner.value; }
[[=sheen::stage]] int operator_in_sheen(int x) { return sheen::index<1>{x} ^ 1l; }
[[=sheen::stage]] int large_local(int x) { char cells[128][129]; cells[x][x] = 1; return cells[0][x]; }
template <int> int scratch(int x) { int cells[16000]; cells[x] = 1; return cells[x / 2]; }
[[=sheen::stage]] int many_locals(int x) { return scratch<0>(x) + scratch<1>(x) + scratch<2>(x) + scratch<3>(x) + scratch<4>(x); }
constexpr int vast[1000][1000] = {};
[[=sheen::stage]] int large_constant(int x) { return vast[x][x]; }
template <int N> int doubling(int x) { if constexpr (N == 0) return x * x; else return doubling<N - 1>(doubling<N - 1>(x)); }
[[=sheen::stage]] int too_many_calls(int x) { return doubling<40>(x); }
struct gapped { char tag; int count; };
[[=sheen::stage]] int padding(int x) { gapped kept; long bits = x; __builtin_memcpy(&kept, &bits, 8); __builtin_memcpy(&bits, &kept, 8); return bits; }
[[=sheen::stage]] int padding_by_index(int x) { gapped kept; __builtin_memset(&kept, 1, 8); return ((char*)&kept)[x]; }
#pragma pack(push, 1)
[[=sheen::stage]] int packed_local(int x) { struct both { char tag; int count; }; return sizeof(both); }
#pragma pack(pop)
[[=sheen::stage]] int beyond_radius(sheen::window<int, 1, 1> w) { return w[-2]; }
[[=sheen::kernel]] void shifts_in_place(group g, ints out) { for (auto t : g.threads()) out[t] = out[t + 1]; }
[[=sheen::kernel]] void adds_to_one(group g, ints out) { for (auto t : g.threads()) out[g.x] += t; }
template <class... Terms> auto adding(Terms... terms) { return sheen::map([=](int x) { return (x + ... + terms); }); }
#line 5 "grammar.y"
[[=sheen::stage]] int renumbered(int x) { return x * scale; }
}
// clang-format on

consteval std::vector<std::meta::info> stages() {
  auto members = members_of(^^refused, std::meta::access_context::unchecked());
  std::erase_if(members, [](std::meta::info each) { return !is_function(each) || annotations_of(each).empty(); });
  return members;
}

void generate_each() {
  template for (constexpr std::meta::info stage : std::define_static_array(stages())) {
    (sheen::array<int>() | sheen::step<&[:stage:]>()).run();
  }
  (sheen::array<int>() | refused::adding(1, 2)).run();
}
