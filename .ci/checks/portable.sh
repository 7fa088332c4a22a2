#!/usr/bin/env bash
# A seed gives the same bits on every processor, everything builds for Windows and macOS, and nothing races.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

need_apt qemu-user gcc

# same_bits ARCH [GO TEST FLAG...] fails if a package lacks the test, which go test alone would let pass.
same_bits() {
  local arch=$1 package output
  shift
  for package in ./sim/engine ./sim; do
    if ! output=$(GOARCH=$arch go test "$@" -count 1 -v -run '^TestSameBitsEverywhere$' "$package" 2>&1) ||
      [[ $output != *"--- PASS: TestSameBitsEverywhere "* ]]; then
      printf '%s\nTestSameBitsEverywhere did not pass in %s\n' "$output" "$package" >&2
      return 1
    fi
  done
}

echo "amd64"
GOAMD64=v1 same_bits amd64
echo "amd64 with fused multiply-add (GOAMD64=v3)"
GOAMD64=v3 same_bits amd64
echo "arm64 under qemu"
same_bits arm64 -exec qemu-aarch64
echo "arm64 with the profile of simulate, whose inlining could fuse more"
same_bits arm64 -exec qemu-aarch64 -pgo "$PWD/cmd/simulate/default.pgo"

for target in windows/amd64 darwin/arm64; do
  echo "build for $target"
  GOOS=${target%/*} GOARCH=${target#*/} go build -trimpath -pgo=off ./... # install.sh shares this build.
done

echo "race detector"
go test -race ./sim/study/... ./quiz/internal/progress/... ./sim/serve/...
