#!/usr/bin/env bash
# Runs each twin twice: simulated, and with Microsoft's .NET library on the served brokers. Their counts and events must agree.
# Arguments are twins' names. With any, the events of both runs are printed.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
source .ci/sdks/dotnet/lib.sh
need_dotnet

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/twins" ./.ci/twins
build_dotnet .ci/twins/client/Twin.csproj "$scratch"

flags=() scenarios=(.ci/twins/scenarios/*.yaml)
if (($#)); then
  flags=(-v) scenarios=("${@/#/.ci/twins/scenarios/}")
  scenarios=("${scenarios[@]/%/.yaml}")
fi
on_loopback "$scratch/twins" "${flags[@]}" "$scratch/bin/Twin.dll" "${scenarios[@]}"
