// Replaces each `print` by the code that appends its message to the report.
#pragma once

#include <sheen/generator/passes/report_writer.hpp>

namespace sheen::generator::passes {

constexpr void write_messages(ir::builder& out) {
  ir::kernel& code = out.code;
  report_writer report(out);
  for (ir::function& whole : code.functions) {
    if (!whole.has_prints) continue;
    const ir::editing edited(code, whole);
    for (ir::value each = whole.self; each != whole.last; each = code.at[each].next) {
      if (code.at[each].code != ir::opcode::print) continue;
      code.cursor = each;
      code.where = code.at[each].where;
      report.append(code.at[each]);
      code.remove(each);
    }
  }
}

}  // namespace sheen::generator::passes
