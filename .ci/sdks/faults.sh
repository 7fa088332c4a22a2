# shellcheck shell=bash
# For the tests of faults and skips. Source .ci/lib.sh first.

# with_faults [NAME=VALUE]... COMMAND... runs a command under a server of its own, on loopback, with Azure's limits.
with_faults() {
  local folder status=0
  folder=$(mktemp -d)
  go build -o "$folder/simulate" ./cmd/simulate
  on_loopback "$folder/simulate" serve .ci/sdks/faults.yaml -- env "$@" 2>"$folder/stderr" || status=$?
  ((status == 0)) || cat "$folder/stderr" >&2
  rm -rf "$folder"
  return "$status"
}
