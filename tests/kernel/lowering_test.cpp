// Random programs of the tree are lowered at run time, and the device must agree with the interpreter.
// SHEEN_TEST_SEEDS=FIRST,COUNT runs other seeds than the usual ones.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <list>
#include <sstream>

#include <sheen/error.hpp>
#include <sheen/generator/source/diagnostics.hpp>

#include "interpreter.hpp"
#include "lowered_kernel.hpp"
#include "random_program.hpp"

// Drivers keep memory until the process ends.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }  // NOLINT: the sanitizer's own name.

namespace sheen::generator::testing {
namespace {

using word = interpreter::word;

/// The coordinate that a window reads, or -1 for zeros.
int within(int at, int extent, border edge) {
  while (at < 0 || at >= extent) {
    if (edge == border::zero) return -1;
    if (edge == border::clamp || extent == 1) return at < 0 ? 0 : extent - 1;
    at = edge == border::wrap ? at + (at < 0 ? extent : -extent) : at < 0 ? -at : (2 * extent) - 2 - at;
  }
  return at;
}

/// One run of a program's stage over an array.
class trial {
 public:
  trial(random_program& made, int longest_row) : made_(made), extents_{.rank = made.shape.rank} {
    for (int axis = 0; axis < extents_.rank; ++axis) {
      extents_.extents[axis] = 1 + made.below(axis == extents_.rank - 1 ? longest_row : 3);
    }
    output_extents_ = extents_;
    for (int axis = 0; axis < extents_.rank && made.is_cropped; ++axis) {
      output_extents_.extents[axis] -= made.below(std::min(extents_.extents[axis], 4));
    }
    input_ = made.any_bytes(made.element, static_cast<int>(extents_.count()));
    argument_ = made.any_bytes(made.argument, 1);
  }

  [[nodiscard]] int count() const { return static_cast<int>(output_extents_.count()); }

  /// Gives the number of elements that have a promised result.
  int check(const lowered_kernel& kernel, const device& target) {
    const std::vector<std::byte> output = kernel.run(target, input_, extents_, output_extents_, argument_);
    const std::size_t size = made_.tree.types[made_.result].size;
    int checked = 0;
    for (int i = 0; i < count(); ++i) {
      try {
        interpreter host(made_);
        const word wanted = compute(host, i);
        const word got = host.new_object(std::span(output).subspan(i * size, size));
        for (const leaf& each : made_.leaves_of(made_.result)) {
          if (host.load(got + each.offset, each.type) == host.load(wanted + each.offset, each.type)) continue;
          ADD_FAILURE() << "element " << i << " of " << count() << " differs at byte " << each.offset;
          return checked;
        }
        ++checked;
      } catch (const no_promise&) {
        continue;
      }
    }
    return checked;
  }

 private:
  /// Gives the place of the result.
  word compute(interpreter& host, int element) {
    std::array<int, 3> at{};
    for (int axis = extents_.rank - 1, rest = element; axis >= 0; rest /= output_extents_.extents[axis--]) {
      at[axis] = rest % output_extents_.extents[axis];
    }
    const word input = host.new_object(input_);
    const word zeros = host.allocate(made_.element);
    const int size = made_.tree.types[made_.element].size;
    host.read_window = [=, this](std::span<const word> distances) {
      int index = 0;
      for (int axis = 0; axis < extents_.rank; ++axis) {
        const int along =
            within(at[axis] + static_cast<int>(distances[axis]), extents_.extents[axis], made_.shape.edge);
        if (along < 0) return zeros;
        index = (index * extents_.extents[axis]) + along;
      }
      return input + (index * size);
    };

    std::vector<word> arguments{made_.has_window ? host.allocate(long_type) : host.read_window(std::array<word, 3>{}),
                                host.new_object(argument_)};
    if (made_.has_index) arguments.insert(arguments.begin(), host.new_object(std::as_bytes(std::span(at))));
    for (int i = made_.tree.functions[made_.stage].parameters.first; word& each : arguments) {
      const type_id taken = made_.tree.variables[i++].type;
      if (!made_.tree.types.is_reference(taken)) each = host.load(each, taken);
    }
    const word place = host.allocate(made_.result);
    host.store(place, made_.result, host.call(made_.stage, arguments));
    return place;
  }

  random_program& made_;
  detail::shape extents_, output_extents_;
  std::vector<std::byte> input_, argument_;
};

void check_programs(int size, int longest_row, unsigned count) {
  unsigned first = 1;
  char comma = 0;
  if (const char* seeds = std::getenv("SHEEN_TEST_SEEDS")) std::istringstream(seeds) >> first >> comma >> count;
  std::list<lowered_kernel> kernels;
  const device target = device::open("vulkan");
  int elements = 0;
  int checked = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    random_program made(seed, size);
    try {
      const lowered_kernel& kernel = kernels.emplace_back(made.tree, made.stage, made.shape.rank, made.is_cropped);
      for (const int row : {longest_row, 3}) {
        trial each(made, row);
        elements += each.count();
        checked += each.check(kernel, target);
      }
    } catch (const refusal& what) {
      // Calls that pass pointers, nested in loops, can outgrow the limit on inlining.
      EXPECT_TRUE(what.cause.starts_with("the kernel grows too large")) << what.cause;
    } catch (const error& what) {
      ADD_FAILURE() << what.what();
    }
  }
  EXPECT_GE(kernels.size(), count * 9 / 10);
  EXPECT_GT(checked, elements * 9 / 10);
}

TEST(lowering, keeps_the_meaning_of_control_flow_pointers_and_calls) { check_programs(24, 12, 16); }

// A cheap stage gets several elements to an invocation, which share their neighbours.
TEST(lowering, reads_and_writes_any_element_type_at_any_border) { check_programs(1, 50, 16); }

}  // namespace
}  // namespace sheen::generator::testing
