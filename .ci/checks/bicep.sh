#!/usr/bin/env bash
# Imports Bicep files through Microsoft's compiler, with no network.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

need_conda bicep bicep=0.29.47 dotnet=8 # The package asks for any .NET, and starts only on 8.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go test -c -o "$scratch/azurefiles.test" ./scenarios/azurefiles

cd scenarios/azurefiles
on_loopback CONDA_PREFIX="$CI_CACHE/bicep" DOTNET_ROOT="$CI_CACHE/bicep/lib/dotnet" "$scratch/azurefiles.test" -test.run Bicep -bicep
