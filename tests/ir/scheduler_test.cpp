// The scheduler on graphs that are built by hand. tests/pipeline has whole chains.
#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include <sheen/generator/schedule/scheduler.hpp>

namespace sheen::generator::testing {
namespace {

using kernel_abi::node_kind;

constexpr kernel_abi::reading neighbours{.kind = kernel_abi::read_kind::window,
                                         .window = {.rank = 1, .radius = {1}, .edge = kernel_abi::border::clamp}};
constexpr kernel_abi::reading whole{.kind = kernel_abi::read_kind::gather};

/// A stage's code is the letter that stands for it.
class scheduler : public ::testing::Test {
 protected:
  int add(kernel_abi::node made, std::initializer_list<kernel_abi::edge> inputs) {
    made.input_count = static_cast<int>(inputs.size());
    const int number = chain_.add(made);
    for (const kernel_abi::edge& each : inputs) chain_.join(each);
    return number;
  }

  int array() { return add({.kind = node_kind::array}, {}); }
  int stage(char letter, std::initializer_list<kernel_abi::edge> inputs) {
    return add({.kind = node_kind::stage, .code = letter, .is_user_code = true}, inputs);
  }
  int part(char letter, int tuple) {
    return add({.kind = node_kind::stage, .code = letter, .is_part = true}, {{tuple}});
  }

  int end_loop(int start, int last) {
    return chain_[start].partner = add({.kind = node_kind::end_repeat, .partner = start}, {{last, whole}});
  }

  /// Each kernel's stages, with the stored ones as capitals, and brackets for loops.
  std::string kernels(std::initializer_list<kernel_abi::edge> results, bool stores_contested = false) {
    add({.kind = node_kind::result}, results);
    schedule::graph all;
    is_contested = schedule::schedule_graph(chain_, all, stores_contested);
    std::string text;
    for (int at = 1; at < all.nodes.size(); ++at) {
      if (all[at].kind == node_kind::repeat || all[at].kind == node_kind::end_repeat)
        text += all[at].kind == node_kind::repeat ? "( " : ") ";
      if (all[at].launched_by != at) continue;
      for (int each = all[at].first_fused; each != 0; each = all[each].next_fused) {
        text += static_cast<char>(all[each].code + (all[each].is_fused() ? 0 : 'A' - 'a'));
        if (all[each].fused_twin != 0) text += '?';
      }
      text += all[at].may_recompute ? "! " : " ";
    }
    return text;
  }

  bool is_contested = false;

 private:
  schedule::graph chain_;
};

TEST_F(scheduler, fuses_elements_and_stores_for_a_window) {
  const int a = stage('a', {{array()}});
  const int b = stage('b', {{a}});
  EXPECT_EQ(kernels({{stage('d', {{stage('c', {{b, neighbours}})}})}}), "aB cD! ");
}

TEST_F(scheduler, fuses_a_value_that_one_kernel_reads_twice) {
  const int a = stage('a', {{array()}});
  EXPECT_EQ(kernels({{stage('d', {{stage('b', {{a}})}, {stage('c', {{a}})}})}}), "abcD ");
}

TEST_F(scheduler, stores_a_value_that_two_kernels_read) {
  const int a = stage('a', {{array()}});
  EXPECT_EQ(kernels({{stage('c', {{a}, {stage('b', {{a}}), whole}})}}), "A B C ");
}

TEST_F(scheduler, gives_the_parts_of_a_tuple_one_kernel_and_drops_an_unused_one) {
  const int a = stage('a', {{array()}});
  const int x = part('x', a);
  part('y', a);
  const int z = part('z', a);
  EXPECT_EQ(kernels({{x}, {stage('b', {{z}})}}), "aXZ B ");
}

TEST_F(scheduler, lets_the_run_time_compare_twins_in_one_kernel) {
  EXPECT_EQ(kernels({{stage('b', {{stage('a', {{array()}})}, {stage('a', {{array()}})}})}}), "aa?B ");
  EXPECT_FALSE(is_contested);
}

TEST_F(scheduler, has_a_second_schedule_for_twins_in_two_kernels) {
  const auto branch = [&](char last) { return stage(last, {{stage('b', {{stage('a', {{array()}})}})}}); };
  EXPECT_EQ(kernels({{branch('c')}, {branch('d')}}, true), "aB C aB D ");
}

TEST_F(scheduler, rotates_a_loop_whose_body_starts_on_elements) {
  const int start = add({.kind = node_kind::repeat}, {{array(), whole}});
  const int last = stage('b', {{stage('a', {{start}}), neighbours}});
  EXPECT_EQ(kernels({{end_loop(start, last)}}), "( A ( bA ) B ) ");
}

}  // namespace
}  // namespace sheen::generator::testing
