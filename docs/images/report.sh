#!/usr/bin/env bash
# Makes report.png: the situation, the finding and the first two charts of a real report. Needs Chromium.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go run ./cmd/simulate run receive-modes -o "$work/report.html"
cat >>"$work/report.html" <<'CSS'
<style>
  body { padding: 1rem 1.5rem; }
  footer, h2, .note, h2:nth-of-type(3) ~ *, figure:nth-of-type(3) { display: none; }
  figure { margin-bottom: 0; }
</style>
CSS
chromium --headless --no-sandbox --disable-gpu --hide-scrollbars --window-size=980,1140 \
  --screenshot=docs/images/report.png "file://$work/report.html"
