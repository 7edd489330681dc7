// Each misuse of the API gets one error, whose text is in the comment above it.
#include <sheen/fft.hpp>
#include <sheen/shader.hpp>
#include <sheen/sheen.hpp>

#include <string>
#include <vector>

using sheen::array;
using sheen::step;

int plain(int x) { return x; }
[[= sheen::stage]] int same(int x) { return x; }
[[= sheen::stage]] int add(int x, int amount) { return x + amount; }
[[= sheen::stage]] float widen(int x) { return float(x); }
[[= sheen::stage]] int place(sheen::index<2> at) { return at.x; }
[[= sheen::stage]] int late_index(int x, sheen::index<1> at) { return x + at; }
[[= sheen::stage]] int blur(sheen::window<int, 1> near) { return near[0, 1]; }
[[= sheen::stage]] int look_up(int x, std::span<const int> table) { return table[x]; }
[[= sheen::stage]] int follow(int x, const int* table) { return table[x]; }
[[= sheen::stage]] int scatter(int x, std::span<int> table) { return table[x]; }
[[= sheen::stage]] int modify(int& x) { return ++x; }
[[= sheen::stage]] void discard(int /*x*/) {}
[[= sheen::stage]] std::string spell(int x) { return std::to_string(x); }
[[ = sheen::stage, = sheen::sink ]] int both(int x) { return x; }
[[ = sheen::stage, = sheen::workers{2} ]] int crowded(int x) { return x; }

[[= sheen::source]] std::vector<array<int>> items() { return {}; }
[[= sheen::source]] std::vector<std::pair<array<int>, char>> tagged() { return {}; }
[[= sheen::source]] std::vector<int> numbers() { return {}; }
[[= sheen::host_stage]] int measure(array<int> item) { return int(item.size()); }
[[= sheen::host_stage]] std::pair<array<int>, int> label(array<int> item) { return {item, 0}; }
[[ = sheen::host_stage, = sheen::workers{0} ]] array<int> idle(array<int> item) { return item; }
[[= sheen::sink]] void take(array<int> /*item*/) {}
[[= sheen::sink]] void take_floats(array<float> /*item*/) {}
[[= sheen::sink]] void take_tagged(std::pair<array<int>, int> /*item*/) {}
[[= sheen::sink]] void take_number(int /*item*/) {}
[[= sheen::sink]] void count(array<int> /*item*/, int& total) { ++total; }
[[ = sheen::sink, = sheen::workers{2} ]] void race(array<int> /*item*/) {}

struct counter {
  int calls;
  [[= sheen::stage]] int operator()(int x) { return x + calls++; }
};

void functions(int number) {
  // error: <plain> 'plain' has no role; annotate it with [[=sheen::stage]], [[=sheen::kernel]], [[=sheen::source]],
  // [[=sheen::host_stage]] or [[=sheen::sink]]
  step<plain>();
  // error: <both> 'both' is annotated with more than one role
  step<both>();
  // error: <crowded> sheen::workers and sheen::unordered are for host stages and sinks, which 'crowded' is not
  step<crowded>();
  // error: <idle> 'idle' must have 1 to 256 workers
  step<idle>();
  // error: <race> sink 'race' has several workers, which cannot keep source order; add =sheen::unordered
  step<race>();
  // error: <discard> stage 'discard' must return its output element, or add to a parameter such as sheen::sums<float>
  step<discard>();
  // error: <spell> stage 'spell' uses 'std::__cxx11::basic_string<char>', which is or holds a host pointer that a
  // device cannot follow; pass the data as a sheen::array, to a std::span<const T> parameter
  step<spell>();
  // error: <modify> parameter 1 of stage 'modify' must be a value or a const reference
  step<modify>();
  // error: <scatter> parameter 2 of stage 'scatter' must be a std::span<const T>, or a std::mdspan<const T,
  // std::dims<N>> or <const T, std::dims<N, int>>
  step<scatter>(array<int>());
  // error: <operator> the call operator of 'counter' must be const, because copies of a chain share the object
  step(counter{});
  // error: <step> this lambda captures 'number' by reference, but it runs later, and on a device that cannot reach the
  // host's variables; capture by value, with [=] or [number]
  step([&number][[= sheen::stage]](int x) { return x + number; });
  // error: <step> a step is step<function>(arguments) or step(object, arguments), where the object has one call
  // operator and no 'auto' parameter
  step([][[= sheen::stage]](auto x) { return x; });
  // error: <numbers> source 'numbers' must return an input range of items, each a sheen::array, or a std::pair of one
  // and a tag
  step<numbers>();
  // error: <measure> host stage 'measure' must return a sheen::array, or a std::pair of one and a tag
  step<measure>();
  // error: <take_number> the first parameter of 'take_number' must be a sheen::array, or a std::pair of one and a tag
  step<take_number>();
}

void arguments(int number, const std::vector<int>& table) {
  // error: <same> stage 'same' has 1 parameter(s) and is given 1 bound argument(s), which leaves none for an input or
  // an index
  step<same>(1);
  // error: <add> an argument of type 'char [4]' does not convert to parameter 2 of 'add', of type 'int'; the arguments
  // of a step bind its last parameters
  step<add>("one");
  // error: <add> an argument of type 'std::vector<int>' does not convert to parameter 2 of 'add', of type 'int'; the
  // arguments of a step bind its last parameters
  step<add>(table);
  // error: <add> parameter 2 of stage 'add' takes a value of type 'int', or a sheen::array of that type with rank 0,
  // not 'sheen::array<int>'
  step<add>(array<int>());
  // error: <add> parameter 2 of stage 'add' takes a value of type 'int', or a sheen::array of that type with rank 0,
  // not an array of 'int' with rank 1
  (array<int>() | step<add>(step<same>())).run();
  // error: <look_up> parameter 2 of stage 'look_up' takes a sheen::array of 'int', not 'std::vector<int>'; a device
  // cannot follow a host pointer
  step<look_up>(table);
  // error: <follow> stage 'follow' uses 'const int*', which is or holds a host pointer that a device cannot follow;
  // pass the data as a sheen::array, to a std::span<const T> parameter
  step<follow>(&number);
  // error: <take> 'take' has 1 parameter(s), but is given an item and 1 bound argument(s)
  step<take>(1);
  // error: <count> parameter 2 of 'count' would refer to the step's own copy of its argument; pass std::ref(argument)
  step<count>(number);
}

void chains(const array<int>& row, const array<int, 2>& image) {
  // error: this is a fragment, which has no input to run on; start it with an array, sheen::indices or a source
  (step<same>() | step<same>()).run();
  // error: a chain that starts with a source must end with a sink
  (step<items>() | step<same>()).run();
  // error: <add> stage 'add' has 2 parameter(s), but is given 1 input(s) and 0 bound argument(s)
  (row | step<add>()).run();
  // error: <blur> parameter 1 of stage 'blur' has rank 2, but its input has rank 1
  (row | step<blur>()).run();
  // error: <late_index> a sheen::index must be the first parameter of stage 'late_index'
  (row | step<late_index>()).run();
  // error: <blur> parameter 1 of stage 'blur' reads 'int', but its input holds 'float'
  (array<float, 2>() | step<blur>()).run();
  // error: <place> stage 'place' takes an index of rank 2, but its output has rank 1
  (sheen::indices(3) | step<place>()).run();
  // error: <take> 'take' takes an array of 'int' with rank 1, but is given one of 'std::tuple<int, int>' with rank 1
  (sheen::zip(row, row) | step<take>()).run();
  // error: <same> the function given to over() for stage 'same' must take the input's 2 extent(s) as ints, and return
  // an integer or a std::array of them
  (image | step<same>().over([](int length) { return length; })).run();
  // error: the body of sheen::repeat must give what it takes, but it turns 'int' with rank 1 into 'float' with rank 1
  (row | sheen::repeat(2, step<widen>())).run();
  // error: <take_floats> 'take_floats' takes an array of 'float' with rank 1, but is given one of 'int' with rank 1
  (row | step<take_floats>()).run();
  // error: <label> 'label' returns a tag, which only a stream can carry
  (row | step<label>()).run();
  // error: <take_tagged> 'take_tagged' takes a tag, but its items have none
  (step<items>() | step<take_tagged>()).run();
  // error: <take_tagged> 'take_tagged' takes a tag of type 'int', but its items have one of type 'char'
  (step<tagged>() | step<take_tagged>()).run();
  // error: <plain> 'plain' has no role; annotate it with [[=sheen::stage]], [[=sheen::kernel]], [[=sheen::source]],
  // [[=sheen::host_stage]] or [[=sheen::sink]]
  (row | step<plain>(1) | step<same>()).run();
}

void structure(const array<int>& row, const std::vector<int>& table) {
  // error: an array, sheen::zip, sheen::indices or a source can only start a chain
  (void)(step<same>() | step<items>());
  // error: nothing can follow a sink
  (void)(step<take>() | step<same>());
  // error: over() applies to a single stage or kernel, as in step<f>().over(rows, columns)
  (void)(step<same>() | step<same>()).over(3);
  // error: the body of repeat is a fragment of device stages, with no input, host stage or sink
  (void)sheen::repeat(2, step<take>());
  // error: zip joins arrays, and chains that give an array; in a stream, bind the other array as an argument of the
  // stage
  (void)sheen::zip(row, step<items>());
  // error: zip joins sheen::arrays and chains; copy other ranges into a sheen::array first
  (void)sheen::zip(row, table);
  // error: zip joins 2 to 8 inputs
  (void)sheen::zip(row);
  // error: a chain cannot start with a range; copy it into a sheen::array first
  (void)(table | step<same>());
  // error: a function joins a chain as step<function>()
  (void)(row | same);
  // error: the span would outlive this temporary array; name the array
  (void)array<int>().host();
  // error: an array's elements must be plain data: not const, not pointers, trivial to copy and to destroy, and aligned
  // to at most 64 bytes
  (void)array<std::string>();
  // error: an array has 0 to 4 axes
  (void)array<int, 5>();
  // error: a window's radius cannot be negative
  (void)sizeof(sheen::window<int, -1>);
  // error: a window's radius is an integer, or a std::array with one for each axis
  (void)sizeof(sheen::window<int, std::array{1, 2, 3}>);
}

using group = sheen::group<8>;
using input = std::span<const int>;
using output = std::span<int>;

[[= sheen::kernel]] void copy(group /*g*/, input /*in*/, output /*out*/) {}
[[= sheen::kernel]] void no_group(output /*out*/) {}
[[= sheen::kernel]] void no_result(group /*g*/, input /*in*/) {}
[[= sheen::kernel]] void two_results(group /*g*/, output /*a*/, output /*b*/) {}

void kernels(const array<int>& row) {
  // error: <no_group> kernel 'no_group' must take a sheen::group first
  step<no_group>();
  // error: <no_result> kernel 'no_result' needs a writable view for its result, such as a std::span<float>
  step<no_result>();
  // error: over<I>() applies to a kernel that has a writable view I, or a stage that has an accumulator I, counted
  // from 0
  static_cast<void>(step<two_results>().over<2>(4));
  // error: sheen::unzip needs an array of tuples or pairs, not of 'int'
  (row | sheen::unzip()).run();
  // error: <copy> kernel 'copy' has 1 read-only view(s) besides its 0 bound argument(s), but is given 3 input(s)
  (sheen::zip(row, row, row) | step<copy>()).run();
  // error: <copy> parameter 2 of kernel 'copy' views 'int', but its input holds 'float'
  (array<float>() | step<copy>()).run();
  // error: <copy> the group of kernel 'copy' has 1 axes, so groups() must give it 1 count(s)
  (row | step<copy>().groups(2, 2)).run();
  // error: groups() applies to a single kernel, as in step<k>().groups(count)
  (void)step<same>().groups(2);
}

void levels(group g, input in, output out) {
  using namespace sheen::compose;
  const auto pieces = split<8>(view(in));
  // error: a push array is written by the workers of its own level; change its level with concat, or push at theirs
  force_into(g, push<level::grid>(view(in)), out);
  // error: a push array has no subscript; force it first
  push(g, view(in))[0];
  // error: this array's type does not bound its length; give the most that it can have, as in force<256>
  force(g, push(g, view(in)));
  // error: the grid's memory is the kernel's result; use force_into, and read it in the next step
  force(grid(g), push<level::grid>(view(in)));
  // error: pieces are joined one level up, or at any higher level if they are at the thread level
  concat<level::grid>(8, map(pieces, [](const auto& piece) { return push<level::subgroup>(piece); }));
}

void algorithms(const array<int>& row, const array<float, 2>& image, int limit) {
  // error: an algorithm takes a function as a template argument, as in sheen::reduce<f>(), or a function object as its
  // last argument
  (row | sheen::reduce(add)).run();
  // error: <filter> this lambda captures 'limit' by reference, but it runs later, and on a device that cannot reach the
  // host's variables; capture by value, with [=] or [limit]
  (row | sheen::filter([&](int x) { return x < limit; })).run();
  // error: <plain> reduce cannot call 'plain' with 'int', 'int'
  sheen::reduce<plain>(row).run();
  // error: <add> filter cannot call 'add' with 'int'
  (row | sheen::filter<add>()).run();
  // error: histogram needs integers as the bins, or else a lower and an upper limit, not 'float'
  sheen::histogram(image, 4).run();
  // error: transpose needs an array of rank 2, not 1
  sheen::transpose(row).run();
  // error: concatenate needs arrays of one type and rank, not of 'int' with rank 1 and of 'float' with rank 2
  sheen::concatenate(row, image).run();
  // error: this chain gives many elements, not one value; reduce it, as with sheen::all_of
  (void)bool(row == row);
}

struct link {
  int key;
  const link* next;
};

[[= sheen::stage]] int key_of(link each) { return each.key; }

void pointers(const array<int>& row, const array<link, 2>& links) {
  // error: <key_of> stage 'key_of' has elements of type 'link', which is or holds a host pointer that a device cannot
  // follow (the member at <next>); use an index
  (links | step<key_of>()).run();
  // error: <link> transpose has elements of type 'link', which is or holds a host pointer that a device cannot follow
  // (the member at <next>); use an index
  sheen::transpose(links).run();
  // error: <map> stage 'map' has elements of type 'link', which is or holds a host pointer that a device cannot follow
  // (the member at <next>); use an index
  (row | sheen::map([](auto x) { return link{x, nullptr}; })).run();
  // error: <link> an argument of type 'link' is or holds a host pointer that a device cannot follow (the member at
  // <next>); pass the data as a sheen::array
  (void)sheen::filter<plain>(link{});
}

struct whole {
  int operator()(int x) const { return x; }
};

struct overloaded : whole {
  using whole::operator();
  [[= sheen::stage]] float operator()(float x) const { return x; }
};

void inherited() {
  // error: <whole> a step is step<function>(arguments) or step(object, arguments), where the object has one call
  // operator and no 'auto' parameter
  step(overloaded{});
}

void shaders(const array<int>& row,
             const sheen::shader<void(std::span<const float>, std::span<int>, std::span<const int>)>& step) {
  // error: this shader reads 'float', but is given 'int'
  (row | step(row)).run();
  // error: a shader takes an argument for each parameter but its input and its result
  (void)step();
  // error: a shader's span takes a sheen::array of its elements
  (void)step(std::vector{1});
}

void stopping(const array<int>& row) {
  // error: only a stream, from a source to a sink, can be stopped or run over several devices or ranks
  (row | step<same>()).run(std::stop_token());
}

struct particle {
  float mass;
  [[nodiscard]] float weight() const { return 10 * mass; }
  void scale(const array<float>& all) const {
    // error: <map> this lambda captures 'this', a host pointer that a device cannot follow; capture the members by
    // value, as in [k = k], or the object with [*this]
    (all | sheen::map([this](float x) { return x * mass; })).run();
  }
};

struct node {
  array<int> children;
};

void captures(const array<int>& row, const std::vector<int>& table, const int* first) {
  // error: <map> this lambda captures 'table', of type 'const std::vector<int>', which is or holds a host pointer that
  // a device cannot follow; copy the data into a sheen::array, and capture that
  (row | sheen::map([table](int x) { return table[x]; })).run();
  // error: <map> this lambda captures 'first', of type 'const int*', which is or holds a host pointer that a device
  // cannot follow; copy the data into a sheen::array, and capture that
  (row | sheen::map([first](int x) { return first[x]; })).run();
  const auto total = sheen::sum(row);
  // error: <map> this lambda captures 'total', a chain that has not run; assign it to a sheen::array and capture that,
  // or bind it as an argument
  (row | sheen::map([total](int x) { return x + int(sizeof total); })).run();
  // error: an array's elements must be plain data: not const, not pointers, trivial to copy and to destroy, and aligned
  // to at most 64 bytes
  (void)array<node>();
}

[[= sheen::stage]] int deposit_and_return(int x, sheen::sums<int> totals) { return totals[0] += x, x; }
[[= sheen::stage]] void deposit(int x, sheen::sums<int, 2> totals) { totals[0, 0] += x; }

void accumulators(const array<int>& row) {
  // error: <deposit_and_return> stage 'deposit_and_return' gives the arrays that it adds to, so it must return void
  (row | step<deposit_and_return>().over(1)).run();
  // error: <deposit> parameter 2 of stage 'deposit' has rank 2, so over() must give it 2 extent(s)
  (row | step<deposit>().over(4)).run();
}

void values(array<float>& row, const array<float, 2>& image, const array<particle>& particles, const array<int>& keys) {
  // error: this chain gives an array of 'float' with rank 2, which cannot be assigned to one of 'float' with rank 1
  row = image + 1.0f;
  // error: this chain gives an array of 'float' with rank 2, which cannot be assigned to one of 'float' with rank 1
  row += image;
  // error: '+' cannot be applied to 'particle', 'float'
  (particles + 1.0f).run();
  // error: '+' cannot be applied to 'float', 'particle'
  (sheen::matmul(image, image) + particles).run();
  // error: 'sqrt' cannot be applied to 'particle'
  sqrt(particles).run();
  // error: reduce_by_key needs keys and values, or an array of tuples or pairs of them
  sheen::reduce_by_key(keys).run();
  // error: 'reduce_by_key' cannot be applied to 'particle', 'particle'
  sheen::reduce_by_key(keys, particles).run();
  // error: <particle> sort is given a member of 'particle', but its elements are 'int'
  sheen::sort_by(keys, &particle::mass).run();
  // error: an algorithm takes a member function as a template argument, as in sheen::sort_by<&particle::speed>()
  sheen::sort_by(particles, &particle::weight).run();
  // error: 'top_k' cannot be applied to 'particle', 'particle'
  sheen::top_k(particles, 3).run();
  // error: 'argmax' cannot be applied to 'particle', 'particle'
  sheen::argmax(particles).run();
  // error: scatter needs integers as positions, not 'float'
  sheen::scatter(row, row, 4, std::plus()).run();
  // error: an operator or a comparison cannot take a chain as a bound argument; assign the chain to a sheen::array, and
  // bind that
  sheen::sort(row, [](float a, float b, float c) { return a * c < b * c; }, sheen::sum(row)).run();
  // error: <particle> fft needs floats, doubles, integers or complex numbers, not 'particle'
  sheen::fft(particles).run();
  // error: fft2 needs an array of rank 2 or more, not 1
  sheen::fft2(row).run();
}

void loops(const array<int>& row) {
  // error: sheen::iteration() has a value only within the body or the condition of sheen::repeat
  (row | step<add>(sheen::iteration())).run();
  // error: <repeat> this function has 2 parameter(s), but sheen::repeat carries 1 array(s)
  (row | sheen::repeat(3, [](auto a, auto b) { return a + b; })).run();
  // error: the condition of sheen::repeat_while must give one bool, not an array of 'bool' with rank 1; reduce it, as
  // with sheen::any_of
  (row | sheen::repeat_while([](auto a) { return a > 0; }, 9, [](auto a) { return a - 1; })).run();
}
