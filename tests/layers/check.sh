#!/usr/bin/env bash
# usage: check.sh ROOT
# Fails on an include that goes against layers.txt, and on a file of the product that the table does not place.
set -euo pipefail
table=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/layers.txt
cd "$1"

# shellcheck disable=SC2016 # The dollars are awk's.
find include generator runtime backends tools -name '*.[ch]pp' -print0 | xargs -0 awk '
  function folder_of(path,    each, found) {
    for (each in allowed) if (index(path, each) == 1 && length(each) > length(found)) found = each
    return found
  }
  function may_use(user, used,    words, count, i) {
    count = split(allowed[user], words, " ")
    for (i = 1; i <= count; ++i) if (words[i] == used || (sub(/\*$/, "", words[i]) && index(used, words[i]) == 1)) return 1
    return user == used
  }
  function fault(text) { print FILENAME ":" FNR ": " text; failed = 1 }

  NR == FNR { if ($1 ~ /:$/) { name = substr($1, 1, length($1) - 1); $1 = ""; allowed[name] = $0 }; next }
  FNR == 1 && !(own = folder_of(FILENAME)) { fault("is in no layer") }
  /^#include [<"](sheen|runtime|cpu|vulkan|checked|mpi|inspect)\/.*pp[>"]/ && !/<vulkan\/|scanner_digest/ {
    path = substr($2, 2, length($2) - 2)
    if (!sub(/^sheen\/generator/, "generator", path)) path = (path ~ /^sheen/ ? "include/" : path ~ /^runtime/ ? "" : path ~ /^inspect/ ? "tools/" : "backends/") path
    ++seen
    if (!may_use(own, folder_of(path))) fault(own " may not include " path)
  }
  own ~ /^generator/ && own !~ /reflect/ && /^#include <meta>/ { fault("only generator/reflect may use reflection") }
  own ~ /^generator/ && own !~ /spirv/ && /^#include <spirv\// { fault("only generator/spirv may name an opcode") }
  END { if (!seen) fault("no include was found"); exit failed }
' "$table"
