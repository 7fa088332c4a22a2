#!/usr/bin/env bash
# Every benchmark runs once, and every peer is run and checked to do the same work. No timing is judged.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

need_apt g++ pkg-config libns3-dev
need_conda simpy python=3.13 simpy

go test -run '^$' -bench . -benchtime 1x ./...
go test -C bench/peers ./...
go run -C bench/peers . -quick -require-all

# The profiles can be remade, and the compiler finds the hot calls in them.
remade=$(mktemp -d)
trap 'rm -rf "$remade"' EXIT
go run -C bench/peers ./pgo -time 1s -o "$remade"
calls() { go tool preprofile -i "$remade/$1/default.pgo"; }
grep -q queuelab/sim/engine <<<"$(calls cmd/simulate)"
grep -q container/heap <<<"$(calls bench/peers/models/heap)"
