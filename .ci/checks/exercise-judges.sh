#!/usr/bin/env bash
# Judges programs for each exercise of quiz code, in C# and Python. The given program must miss the goal that it teaches, the
# solution must pass, and an empty program must not. Other right and wrong programs are in quiz/internal/code/testdata.
# An argument picks some, as in python/batches, and prints their verdicts.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
source .ci/sdks/dotnet/lib.sh
need_python_sdks
need_dotnet

scratch=$(mktemp -d)
compile=$PWD/.ci/sdks/dotnet/compile.sh
export COMPILER_PIPE=exercises-$$
trap '"$compile" --stop >/dev/null; rm -rf "$scratch"' EXIT
go test -c -o "$scratch/test" ./quiz/internal/code

# The SDKs are installed with no bytecode. This cache saves compiling them at each start.
PYTHONPYCACHEPREFIX=$scratch/bytecode python -c 'import azure.servicebus.aio, azure.servicebus.management, azure.storage.queue'

cd quiz/internal/code
on_loopback AZURE_DLLS="$AZURE_DLLS" COMPILER_PIPE="$COMPILER_PIPE" PYTHONPYCACHEPREFIX="$scratch/bytecode" \
  "$scratch/test" -test.run "^TestPrograms$/${1:-}" ${1:+-test.v} -test.parallel 6 -python python -csharp "$compile"
