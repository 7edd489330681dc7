#!/usr/bin/env bash
# usage: count_lines.sh LIST ROOT
# Prints a Markdown table of the lines of code that the list names. Blank lines, comments and includes do not count.
set -euo pipefail

list=$1 root=$2

# lines_of FILE [NAME...]: of the definitions at namespace scope that have these names, or else of the whole file.
# It relies on clang-format: a definition starts in the first column, and ends in a line that closes its brackets.
lines_of() {
  awk -v names="${*:2}" '
    BEGIN { wanted = split(names, name, " ") }
    /^[[:space:]]*($|\/\/)|^#(include|pragma once)/ || (!raw && /^(namespace .*\{|\}  \/\/ namespace.*)$/) { next }
    {
      ++count
      if (!in_body) head = head " " $0
      if (/[{;]$|[{=] /) in_body = 1
      if (/R"[a-z]+\($/) raw = 1
      if (/^\)[a-z]+";$/) raw = 0
      if (raw) next
      code = $0
      sub(/ *\/\/.*/, "", code)
      depth += gsub(/\{/, "{", code) - gsub(/\}/, "}", code)
      if (depth > 0 || code !~ /[;}]$/) next
      gsub(/\[\[[^]]*\]\]|\{.*| = .*/, "", head)
      taken = wanted == 0
      for (i = 1; i <= wanted; ++i) if (is_named(head, name[i])) taken = found[i] = 1
      if (taken) total += count
      count = in_body = 0
      head = ""
    }
    # `f` names a type, a variable or all overloads of a function, and `f:T` the overload whose first parameter is a T.
    function is_named(text, wanted_name, parts) {
      if (split(wanted_name, parts, ":") == 2) return index(text, " " parts[1] "(const " parts[2] "&") > 0
      gsub(/(alignas|__launch_bounds__)\([^)]*\)|<[^<>]*>/, "", text)
      sub(/ *(\(|\[| : ).*| *;? *$/, "", text)
      return text ~ ("[ *&]" wanted_name "$")
    }
    END {
      for (i = 1; i <= wanted; ++i) {
        if (found[i]) continue
        print "count_lines: " FILENAME " does not define " name[i] >"/dev/stderr"
        exit 1
      }
      print total + 0
    }' "$root/$1"
}

declare -A counts
workloads=() implementations=()
while read -r -a words; do
  [[ ${#words[@]} -gt 0 && ${words[0]} != \#* ]] || continue
  workload=${words[0]} implementation=${words[1]} side=${words[2]}
  [[ " ${workloads[*]} " == *" $workload "* ]] || workloads+=("$workload")
  [[ " ${implementations[*]} " == *" $implementation "* ]] || implementations+=("$implementation")
  lines=$(lines_of "${words[@]:3}")
  key="$workload $implementation $side"
  counts[$key]=$((${counts[$key]:-0} + lines))
done <"$list"

echo "| Device + host lines |$(printf " \`%s\` |" "${implementations[@]}")"
echo "|---|$(printf -- '---|%.0s' "${implementations[@]}")"
for workload in "${workloads[@]}"; do
  row="| $workload |"
  for implementation in "${implementations[@]}"; do
    device=${counts[$workload $implementation device]:-} host=${counts[$workload $implementation host]:-}
    row+=" $device${device:+${host:+ + }}$host |"
  done
  echo "$row"
done
