#!/usr/bin/env bash
# Tests simulate serve with Azure's JavaScript SDKs. Arguments go to node --test, such as --test-name-pattern=session.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
need_python_sdks # One test exchanges messages with Python's SDK.
need_conda node22 nodejs=22

prefix=$CI_CACHE/sdk-javascript
if ! cmp -s .ci/sdks/javascript/package-lock.json "$prefix/.installed"; then
  mkdir -p "$prefix"
  cp .ci/sdks/javascript/package{,-lock}.json "$prefix"
  npm ci --prefix "$prefix" --no-audit --no-fund --ignore-scripts --loglevel=error
  cp "$prefix/package-lock.json" "$prefix/.installed"
fi

# Node looks for packages beside the file that imports them.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp .ci/sdks/javascript/* "$scratch"
ln -s "$prefix/node_modules" "$scratch"
with_services PYTHONPYCACHEPREFIX="$CI_CACHE/sdk-python/pycache" \
  node --test --test-reporter=spec --test-timeout=120000 --test-concurrency=4 "$@" "$scratch"/*.test.js
with_faults node --test --test-reporter=spec --test-timeout=120000 "$@" "$scratch/faults.js"
