#!/usr/bin/env bash
# Runs real programs that each make one mistake, and right ones under faults, and checks what serve's summary tells them.
# An argument is a regular expression that picks programs, and shows their summaries.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
source .ci/sdks/dotnet/lib.sh
need_dotnet
need_conda node22 nodejs=22
need_python_sdks

scratch=$(mktemp -d)
export COMPILER_PIPE=mistakes-$$
trap '.ci/sdks/dotnet/compile.sh --stop >/dev/null; rm -rf "$scratch"' EXIT
go build -o "$scratch/simulate" ./cmd/simulate
.ci/sdks/dotnet/compile.sh .ci/mistakes/Program.cs "$scratch"

on_loopback PYTHONPYCACHEPREFIX="$CI_CACHE/sdk-python/pycache" python .ci/mistakes/judge.py "$scratch/simulate" "$scratch/program.dll" "$@"
