#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"

count=$root/scripts/count_lines.sh

cat >"$PWD/sample.cpp" <<'END'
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
cat >"$PWD/list" <<'END'
# A comment.
a first device sample.cpp twice shader
a first host sample.cpp prepare:large
a second host sample.cpp prepare
a second host sample.cpp twice_over
b second host sample.cpp
END
diff <("$count" "$PWD/list" "$PWD") - <<'END'
| Device + host lines | `first` | `second` |
|---|---|---|
| a | 5 + 3 | 8 |
| b |  | 13 |
END

echo "a first host sample.cpp thrice" >"$PWD/list"
if "$count" "$PWD/list" "$PWD" 2>"$PWD/message"; then exit 1; fi
grep -q "sample.cpp does not define thrice" "$PWD/message"

# The project's own list names only what exists.
"$count" "$root/bench/lines.txt" "$root"
