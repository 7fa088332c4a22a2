#!/usr/bin/env bash
# The simulator's tests that are too slow or too large for go test: more random scenarios, and the limits on memory.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

go test ./sim -count=1 -run 'RandomScenarios($|Keep)' -first 401 -scenarios 2600
go test ./sim/internal/service -count=1 -run Random -seeds 1500
go test ./sim/internal/world -count=1 -run SkippingIdle -scenarios 2000
GOMEMLIMIT=2GiB go test ./sim -count=1 -run 'Limits|Loop' -large
go test ./sim -count=1 -run NineMillion -large
