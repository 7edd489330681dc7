#!/usr/bin/env bash
# usage: links.sh PAGE...
# Each link of a page must lead to a file, and to one of its headings. The first page is the index of the others.
set -euo pipefail

status=0
fail() {
  echo "FAILED: $*" >&2
  status=1
}

prose() { awk '/^```/ { is_code = !is_code; next } !is_code' "$1"; }
links() { prose "$1" | sed "s/\`[^\`]*\`//g" | grep -oE '\]\([^)]+\)' | sed -E 's/^..|.$//g' | grep -v '://'; }
anchors() { prose "$1" | sed -nE 's/^#+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'; }

for page in "$@"; do
  [[ $page == "$1" || $(links "$1") == *"/${page##*/}"* ]] || fail "$1 does not link to $page"
  while IFS='#' read -r file anchor; do
    target=$(dirname "$page")/${file:-${page##*/}}
    if [[ ! -e $target ]]; then
      fail "$page links to $file, which is missing"
    elif [[ -n $anchor ]] && ! grep -qxF "$anchor" <(anchors "$target"); then
      fail "$page links to $file#$anchor, which is no heading"
    fi
  done < <(links "$page")
done
exit $status
