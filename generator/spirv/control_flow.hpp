// Writes the IR's regions as SPIR-V's constructs. A block is a loop of one trip. SPIR-V leaves one loop at a time, so
// an exit that goes further notes where to in a variable, which is tested after each loop on the way.
#pragma once

#include <sheen/generator/spirv/declarations.hpp>

namespace sheen::generator::spirv {

/// An opener's `scratch` is its place among those that are open.
class control_flow {
 public:
  constexpr control_flow(ir::kernel& code, declarations& declared, sections& out)
      : at_(code.at), declared_(declared), out_(out) {}

  constexpr void write(ir::value each) {
    using ir::opcode;
    const ir::instruction& it = at_[each];
    const id condition = it.a ? declared_.id_of(it.a) : 0;
    switch (it.code) {
      case opcode::if_: return open_.push(begin_if(condition));
      case opcode::block:
      case opcode::loop: return begin_loop(each);
      case opcode::else_: return fall_to(open_.back().merge, code_.words[open_.back().false_label] = out_.bound++);
      case opcode::step: return fall_to(open_.back().step, open_.back().step);
      case opcode::end:
        return at_[it.region].code == opcode::if_ ? end_if(open_.pop()) : end_loop(at_[it.region], condition);
      case opcode::break_unless:
        code_.put(SpvOpBranchConditional, condition, out_.bound, open_[at_[it.region].scratch].merge);
        return code_.put(SpvOpLabel, out_.bound++);
      default: return leave((2 * at_[it.region].scratch) + (it.code == opcode::continue_ ? 2 : 1));
    }
  }

 private:
  struct construct {
    id merge = 0;
    int false_label = 0;  ///< Of an `if`: its place in the code.
    id header = 0, step = 0;
    int outer_loop = -1;
    id destination = 0;  ///< The variable.
    int start = 0;       ///< In `sections::insertions`.
    int first_crossing = 0;
  };

  constexpr construct begin_if(id condition) {
    const id first = out_.bound++, merge = out_.bound++;
    code_.put(SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    code_.put(SpvOpBranchConditional, condition, first, merge);
    code_.put(SpvOpLabel, first);
    return {merge, code_.size - 3};
  }

  constexpr void end_if(const construct& ended) { fall_to(ended.merge, ended.merge); }

  constexpr void begin_loop(ir::value opener) {
    const id header = out_.bound++, body = out_.bound++, step = out_.bound++, merge = out_.bound++;
    open_.push({merge, 0, header, step, inner_loop_, 0, out_.insertions.size(), crossings_.size()});
    at_[opener].scratch = inner_loop_ = open_.size() - 1;
    out_.insertions.push({code_.size, {}});
    fall_to(header, header);
    code_.put(SpvOpLoopMerge, merge, step, at_[opener].bits ? SpvLoopControlUnrollMask : SpvLoopControlMaskNone);
    fall_to(body, body);
  }

  constexpr void end_loop(const ir::instruction& opener, id again) {
    const construct ended = open_.pop();
    inner_loop_ = ended.outer_loop;
    if (opener.code == ir::opcode::block) fall_to(ended.merge, ended.step);
    again ? code_.put(SpvOpBranchConditional, again, ended.header, ended.merge) : code_.put(SpvOpBranch, ended.header);
    code_.put(SpvOpLabel, ended.merge);
    if (!ended.destination) return;

    list<int> exits;
    while (crossings_.size() > ended.first_crossing) {
      if (const int each = crossings_.pop(); !exits.contains(each)) exits.push(each);
    }
    for (const int each : exits) {
      const id noted = out_.bound++, is_this = out_.bound++;
      code_.put(SpvOpLoad, declared_.word, noted, ended.destination);
      code_.put(SpvOpIEqual, declared_.type_of(ir::boolean), is_this, noted, declared_.number(each));
      const construct onwards = begin_if(is_this);
      leave(each);
      end_if(onwards);
    }
  }

  /// An exit is twice the place of its target, plus one for its end or two for its step.
  constexpr void leave(int exit) {
    construct& inner = open_[inner_loop_];
    const bool crosses = (exit - 1) / 2 != inner_loop_;
    if (crosses) {
      if (!inner.destination) {
        inner.destination = declared_.variable(declared_.word);
        out_.insertions[inner.start].words = {out_.late.size, 3};
        out_.late.put(SpvOpStore, inner.destination, declared_.number(0));
      }
      crossings_.push(exit);
      code_.put(SpvOpStore, inner.destination, declared_.number(exit));
    }
    code_.put(SpvOpBranch, !crosses && exit % 2 == 0 ? inner.step : inner.merge);
    is_reachable_ = false;
  }

  /// Ends the block with a jump to `target`, unless it has ended, and starts the block `next`.
  constexpr void fall_to(id target, id next) {
    if (is_reachable_) code_.put(SpvOpBranch, target);
    code_.put(SpvOpLabel, next);
    is_reachable_ = true;
  }

  items_of<ir::instruction>& at_;
  declarations& declared_;
  sections& out_;
  section& code_ = out_.code;
  list<construct> open_;
  list<int> crossings_;  ///< The exits that go beyond the loops that are open.
  int inner_loop_ = -1;
  bool is_reachable_ = true;
};

}  // namespace sheen::generator::spirv
