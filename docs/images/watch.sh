#!/usr/bin/env bash
# Makes watch.svg from the real program. Run it at the top of the repository; it needs tmux and Python 3.
set -euo pipefail
out=${1:-docs/images/watch.svg}
work=$(mktemp -d)
export LANG=C.UTF-8
term() { tmux -u -f /dev/null -S "$work/socket" "$@"; }
trap 'term kill-server 2>/dev/null || true; rm -rf "$work"' EXIT

go build -o "$work/simulate" ./cmd/simulate
term new-session -d -x 112 -y 32 env -u NO_COLOR "$work/simulate" watch receive-modes
for _ in {1..300}; do
  if [[ $(term capture-pane -p) == *" is lost: "* ]]; then
    term capture-pane -p -e -N | python3 docs/images/terminal_to_svg.py >"$out"
    exit
  fi
  sleep 0.2
done
echo "watch did not show the loss" >&2
exit 1
