#!/usr/bin/env bash
# Runs each scenario in .ci/twins/scenarios twice: simulated, and with Microsoft's .NET library on the served brokers.
# Arguments name the twins to run, and have their events printed.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
source .ci/sdks/dotnet/lib.sh
need_dotnet

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go vet ./.ci/twins # The pattern ./... leaves out folders that start with a dot.
go test ./.ci/twins
go build -o "$scratch/twins" ./.ci/twins
build_dotnet .ci/twins/client/Twin.csproj "$scratch"

options=() files=(.ci/twins/scenarios/*.yaml)
if (($#)); then
  options=(-v) files=("${@/#/.ci/twins/scenarios/}")
  files=("${files[@]/%/.yaml}")
fi
on_loopback "$scratch/twins" "${options[@]}" "$scratch/bin/Twin.dll" "${files[@]}"
