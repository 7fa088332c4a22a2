#!/usr/bin/env bash
# A short run of each fuzzer for what scenarios are made of, for traces, and for what clients send to serve.
# Give a number of inputs, or a time such as 10m, to go further.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

for package in $(go list ./scenarios/... ./sim/filter/... ./sim/report ./sim/serve/...); do
  for target in $(go test "$package" -list '^Fuzz' | sed -n '/^Fuzz/p'); do
    echo "$package $target"
    go test "$package" -run '^$' -fuzz "^$target\$" -fuzztime "${1:-2000x}" -fuzzminimizetime 50x | tail -n 20
  done
done
