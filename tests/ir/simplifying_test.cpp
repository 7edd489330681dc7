// The passes that change no behaviour.
#include <sheen/generator/passes/passes.hpp>

#include "listing.hpp"

namespace sheen::generator::testing {
namespace {

using namespace passes;

/// The copies that stand for loads would only clutter the text.
std::string promoted(std::string_view text) {
  const listing before(text);
  listing changed(text);
  changed.after(promote_variables).after(merge_common_subexpressions);
  for (std::uint64_t given = 0; given < 9; ++given)
    EXPECT_EQ(changed.results_for({given}), before.results_for({given})) << given;
  EXPECT_EQ(changed.count("load"), 0);
  return changed.text();
}

TEST(promote_variables, gives_a_branch_a_result) {
  EXPECT_EQ(promoted(R"(function @0(%n i32) {
    %v = variable i32
    store %v, 7
    %c = less bool %n, 3
    if %c {
      store %v, %n
    }
    %x = load i32 %v
    return %x
  })"),
            printed(R"(function @0(%n i32) {
    %c = less bool %n, 3
    if %c {
      yield %x = %n
    } else {
      yield %x = 7
    }
    %x = result i32
    return %x
  })"));
}

TEST(promote_variables, carries_what_a_later_trip_loads) {
  EXPECT_EQ(promoted(R"(function @0(%n i32) {
    %v = variable i32
    store %v, 1
    %l = loop {
      %old = load i32 %v
      %new = multiply i32 %old, 2
      store %v, %new
      %again = less bool %new, %n
    } step {
    } while %again
    %x = load i32 %v
    return %x
  })"),
            printed(R"(function @0(%n i32) {
    yield %old = 1
    %l = loop {
      %old = carried i32
      %new = multiply i32 %old, 2
      %again = less bool %new, %n
    } step {
      yield %x = %new
      yield %old = %new
    } while %again
    %x = result i32
    return %x
  })"));
}

TEST(promote_variables, follows_every_way_out_of_nested_loops) {
  const std::string text = promoted(R"(function @0(%n i32) {
    %sum = variable i32
    %i = variable i32
    store %sum, 0
    store %i, 0
    %outer = block {
      %l = loop {
        %at = load i32 %i
        %within = less bool %at, %n
        break %l unless %within
        %is_two = equal bool %at, 2
        if %is_two {
          continue %l
        }
        %old = load i32 %sum
        %new = add i32 %old, %at
        store %sum, %new
        %is_large = greater bool %new, 10
        if %is_large {
          break %outer
        }
      } step {
        %last = load i32 %i
        %next = add i32 %last, 1
        store %i, %next
      }
      store %i, 100
    }
    %x = load i32 %sum
    %y = load i32 %i
    return %x, %y
  })");
  EXPECT_FALSE(text.contains("store"));
}

TEST(promote_variables, leaves_arrays_alone) {
  constexpr std::string_view text = R"(function @0(%n i32) {
    %v = variable i32 #4
    store %v[%n], 5
    %x = load i32 %v[1]
    return %x
  })";
  EXPECT_EQ(listing(text).after(promote_variables).text(), printed(text));
}

TEST(merge_common_subexpressions, reuses_only_what_is_in_scope_and_alike) {
  EXPECT_EQ(listing(R"(function @0(%n i32, %c bool) {
    %a = divide i32 %n, 3
    %b = divide.signed i32 %n, 3
    if %c {
      %same = divide i32 %n, 3
      %inner = add i32 %same, 1
    }
    %outer = add i32 %a, 1
    return %b, %outer
  })")
                .after(merge_common_subexpressions)
                .text(),
            printed(R"(function @0(%n i32, %c bool) {
    %a = divide i32 %n, 3
    %b = divide.signed i32 %n, 3
    if %c {
      %inner = add i32 %a, 1
    }
    %outer = add i32 %a, 1
    return %b, %outer
  })"));
}

TEST(merge_common_subexpressions, reads_an_input_once_and_an_output_each_time) {
  listing reads(R"(function @0(%n i32) {
    %in = memory array #1
    %out = memory array #0 writable
    %a = read f32 %in[%n * 4]
    %b = read f32 %in[%n * 4]
    %c = read i32 %out[%n * 4]
    %d = read i32 %out[%n * 4]
    return %a, %b, %c, %d
  })");
  reads.after(merge_common_subexpressions);
  EXPECT_EQ(reads.count("read f32"), 1);
  EXPECT_EQ(reads.count("read i32"), 2);
}

TEST(remove_dead_code, keeps_effects_and_what_they_need) {
  EXPECT_EQ(listing(R"(function @0(%n i32) {
    %twice = add i32 %n, %n
    return %twice
  }
  function @1(%n i32, %c bool) {
    %out = memory array #0 writable
    %unused = call i32 @0, %n
    if %c {
      %x = add i32 %n, 1
      yield %r = %x
    } else {
      yield %r = 0
    }
    %r = result i32
    %y = add i32 %n, 2
    %old = atomic.add i32 %out[0], %y
    return
  })")
                .after(remove_dead_code)
                .text(),
            R"(function @1(%1 i32, %2 bool) {
  %4 = memory array #0 writable
  %3 = add i32 %1, 2
  %5 = atomic.add i32 %4[0], %3
  return
}
)");
}

}  // namespace
}  // namespace sheen::generator::testing
