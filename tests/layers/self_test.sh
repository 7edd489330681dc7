#!/usr/bin/env bash
# The check must notice an include that goes backwards, and one between two back ends.
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"

mkdir -p "$scratch"/{include,generator/ir,runtime,backends/cpu,tools}
echo '#include <sheen/generator/front/reader.hpp>' >"$scratch/generator/ir/backwards.hpp"
echo '#include "vulkan/memory.hpp"' >"$scratch/backends/cpu/sideways.cpp"
! "$root/tests/layers/check.sh" "$scratch" >"$scratch/faults" || fail "the check passes a wrong tree"
[[ $(grep -c 'may not include' "$scratch/faults") == 2 ]] || fail "the check gives: $(cat "$scratch/faults")"
