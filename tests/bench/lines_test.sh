#!/usr/bin/env bash
# usage: lines_test.sh ROOT
set -euo pipefail

count=$1/scripts/count_lines.sh
scratch=$(mktemp -d "${TMPDIR:-/tmp}/lines é XXXX")
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/sample.cpp" <<'END'
#include <vector>
namespace sample {

/// Not counted.
[[= sheen::stage]] int twice(int x) { return 2 * x; }

inline constexpr std::string_view shader = R"glsl(
void main() {

  // Not counted.
}
)glsl";

template <class T> struct twice_over
    : base {
  int twice(int x);
};

int prepare(const small& job) { return 1; }
int prepare(const large& job) {
  return twice(1);  // }
}

}  // namespace sample
END
cat >"$scratch/list" <<'END'
# A comment.
a first device sample.cpp twice shader
a first host sample.cpp prepare:large
a second host sample.cpp prepare
a second host sample.cpp twice_over
b second host sample.cpp
END
diff <("$count" "$scratch/list" "$scratch") - <<'END'
| Device + host lines | `first` | `second` |
|---|---|---|
| a | 5 + 3 | 8 |
| b |  | 13 |
END

echo "a first host sample.cpp thrice" >"$scratch/list"
if "$count" "$scratch/list" "$scratch" 2>"$scratch/message"; then exit 1; fi
grep -q "sample.cpp does not define thrice" "$scratch/message"

# The project's own list names only what exists.
"$count" "$1/bench/lines.txt" "$1"
