#!/usr/bin/env bash
# Runs Microsoft's .NET libraries, unmodified, against simulate serve. An argument is a regular expression that picks tests.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
source .ci/sdks/tally.sh
source .ci/sdks/dotnet/lib.sh
need_dotnet

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/simulate" ./cmd/simulate
build_dotnet .ci/sdks/dotnet/Checks.csproj "$scratch"

checks=(dotnet "$scratch/bin/Checks.dll")
serve_tests "$scratch" --no-throttle -- "${checks[@]}" standard "${1:-.}"
serve_tests "$scratch" --no-throttle --queue unused --set servicebus.tier=premium -- "${checks[@]}" premium "${1:-.}"
serve_tests "$scratch" -- "${checks[@]}" throttled "${1:-.}"
serve_tests "$scratch" .ci/sdks/faults.yaml -- "${checks[@]}" faulty "${1:-.}"
tally "$scratch"
