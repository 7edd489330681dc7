// Adds the nodes that start, test and end a loop.
#pragma once

#include <meta>

#include <sheen/detail/graph/operand_stack.hpp>

namespace sheen::detail {

/// One `repeat`, from before its condition until after its body. The bundle on top goes round.
class loop_nodes {
 public:
  /// `identity` tells it from loops whose values its own may be mixed with.
  consteval loop_nodes(typed_graph& graph, operand_stack& stack, int step, std::meta::info identity)
      : graph_(graph),
        stack_(stack),
        step_(step),
        before_(stack.types()),
        start(add_end(node_kind::repeat, identity)) {}

  /// Takes the condition's value off the stack.
  consteval void add_test() {
    const graph_value given = stack_.only_array();
    if (given.type.rank != 0 || !std::meta::is_constructible_type(^^bool, {
                                                                              given.type.element})) {
      refuse({"the condition of sheen::repeat_while must give one bool, not an array of ", given.type.element,
              " with rank ", given.type.rank, "; reduce it, as with sheen::any_of"});
    }
    const bool is_carried = given.node >= start && given.node < start + before_.size();
    if (given.type.element != (^^bool) || !(is_carried || graph_.shape[given.node].kind == node_kind::stage))
      stack_.replace_top(add_own_stage(graph_, {&given, 1}, "repeat_while",
                                       {std::meta::substitute(^^kernels::convert, {
                                                                                      ^^bool, given.type.element})}));
    test_ = stack_.add_reader({.planned = {{.kind = node_kind::loop_test, .step = step_}}}).node;
    stack_.pop();
  }

  consteval void close() {
    if (before_.size() == 1) stack_.pack();
    if (before_.size() > 1 && stack_.holds_tuples()) stack_.take_apart();
    stack_.give_elements();
    const item_types after = stack_.types();
    if (after.size() != before_.size())
      refuse({"the body of sheen::repeat must give what it takes, but it turns ", before_.size(), " arrays into ",
              after.size()});
    for (int i = 0; i < before_.size(); ++i) {
      if (after[i].element == before_[i].element && after[i].rank == before_[i].rank) continue;
      refuse({"the body of sheen::repeat must give what it takes, but it turns ", before_[i].element, " with rank ",
              before_[i].rank, " into ", after[i].element, " with rank ", after[i].rank});
    }
    if (test_ != 0) guard_stages();
    const int end = add_end(node_kind::end_repeat, {});
    graph_.shape[start].partner = end;
    graph_.shape[end].partner = start;
    stack_.is_apart() = after.size() > 1;
  }

 private:
  /// Passes the bundle through it.
  consteval int add_end(node_kind kind, std::meta::info identity) {
    const std::span<graph_value> values = stack_.top();
    const int count = static_cast<int>(values.size());
    const bool has_test = kind == node_kind::end_repeat && test_ != 0;
    const graph_value first = stack_.add_reader(
        {.planned = {{.kind = kind, .step = step_, .argument_count = has_test ? 1 : 0, .further_outputs = count - 1}},
         .type = values[0].type,
         .function = identity});
    if (has_test) graph_.join({test_});
    for (int output = 1; output < count; ++output) {
      values[output] = graph_.add(
          {.planned = {{.kind = node_kind::output, .input_count = 1}}, .type = values[output].type, .output = output});
      graph_.join(first);
    }
    return (values[0] = first).node;
  }

  /// A trip may be enqueued before the host knows that the test has failed. The user's stages must then not run, and
  /// the stage that gives the test must give false again.
  consteval void guard_stages() {
    int source = graph_.shape.edge_of(test_).node;
    if (source < start + before_.size() && source >= start) source = stack_.top()[source - start].node;
    bool may_run_ahead = graph_.shape[source].kind == node_kind::stage;
    graph_.shape[source].is_guarded = may_run_ahead;
    for (int at = start; at < graph_.shape.nodes.size(); ++at) {
      kernel_abi::node& it = graph_.shape[at];
      if (it.kind == node_kind::stage)
        it.is_guarded = it.is_guarded || it.is_user_code;
      else if (it.kind == node_kind::kernel || it.is_user_code || (it.kind == node_kind::loop_test && at != test_))
        may_run_ahead = false;
    }
    graph_.shape[test_].may_run_ahead = may_run_ahead;
  }

  typed_graph& graph_;
  operand_stack& stack_;
  int step_, test_ = 0;
  item_types before_;

 public:
  const int start;
};

}  // namespace sheen::detail
