#!/usr/bin/env bash
# The last commit, installed in each of the ways that we offer, works in an empty folder with the checkout gone.
# Arguments name the targets to release besides this machine's. Without any there is one, to keep the check short.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

need_apt zip unzip

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
version=v0.0.0-check
native=$(go env GOHOSTOS)/$(go env GOHOSTARCH)
(($#)) || set -- windows/amd64

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# prints TEXT COMMAND... requires that the command succeeds and says the text.
prints() {
  local output
  if ! output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
    fail "${*:2} should print \"$1\", and gave: $output"
  fi
}

# refuses TEXT COMMAND... requires exit code 2 and the text.
refuses() {
  local output code=0
  output=$("${@:2}" 2>&1) || code=$?
  [[ $code == 2 && $output == *"$1"* ]] || fail "${*:2} should exit with 2 and say \"$1\", and gave $code: $output"
}

# works FOLDER gives the commands there their main jobs, as a new user with no Go and no files.
works() (
  bin=$1 home=$(mktemp -d "$scratch/home.XXXXXX")
  cd "$home"
  new_user() { env -i HOME="$home" PATH="$bin" "$@"; }
  prints receive-and-delete new_user simulate
  new_user simulate show fifo >mine.yaml
  prints '"outOfOrder"' new_user simulate run mine.yaml --format json
  new_user simulate report fifo -o reports >/dev/null 2>&1
  prints '<html' cat reports/index.html
  echo '{"version": "2.0", "extensions": {"queues": {"batchSize": 4}}}' >host.json
  new_user simulate import host.json -o imported.yaml
  prints crash new_user simulate run imported.yaml
  prints '"prompt"' new_user quiz export --format json
  printf 'a\n%.0s' {1..40} >answers
  new_user quiz practice --plain --seed 1 --count 3 <answers >/dev/null
  [[ -n $(find "$home" -ipath '*/queuelab/*' -type f -size +0) ]] || fail "quiz in $bin saved no progress"
)

git clone -q "file://$PWD" "$scratch/clone" 2>/dev/null
cd "$scratch/clone"
# These are the settings of a release, so that the three ways share what they compile.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS CGO_ENABLED=0
echo "go install, and the install script, from a clone"
GOBIN=$scratch/by-go go install ./cmd/...
prints "Installed simulate and quiz" .ci/install "$scratch/by-script"

echo "release"
refuses "a version is needed" .ci/release latest
refuses "there is no target plan9/386" .ci/release "$version" plan9/386
GOFLAGS="$GOFLAGS -pgo=off" .ci/release "$version" "$@" # They are not run here, and the profile would compile each twice.
.ci/release "$version" "$native"
cp -R "dist/$version" "$scratch/dist"
.ci/release "$version" "$native" >/dev/null
cmp "dist/$version/SHA256SUMS" "$scratch/dist/SHA256SUMS" || fail "a second build gave other bytes"
[[ -z $(git status --porcelain) ]] || fail "building changed the clone: $(git status --porcelain)"
cd "$scratch/dist"
rm -rf "$scratch/clone"

sha256sum --check --quiet SHA256SUMS
for target in "$native" "$@"; do
  name=queuelab-$version-${target/\//-} suffix=
  if [[ $target == windows/* ]]; then
    unzip -q -o "$name.zip"
    suffix=.exe
  else
    tar -x -z -f "$name.tar.gz"
  fi
  for command in simulate quiz; do
    prints "GOOS=${target%/*}" go version -m "$name/$command$suffix"
    prints "GOARCH=${target#*/}" go version -m "$name/$command$suffix"
  done
  prints "simulate import" cat "$name/docs/import.md"
  prints "github.com/spf13/cobra" cat "$name/THIRD-PARTY-NOTICES.txt"
done

echo "install from the archive"
install=$PWD/queuelab-$version-${native/\//-}/install
by_archive="$scratch/a user/.local/bin"
prints "not on your PATH" env HOME="$scratch/a user" "$install"
prints "Try: simulate" env PATH="$by_archive:$PATH" "$install" "$by_archive" # An upgrade.
mkdir "$scratch/taken"
echo "another program" >"$scratch/taken/quiz"
refuses "is not QueueLab's" "$install" "$scratch/taken"
[[ $(ls -A "$scratch/taken") == quiz ]] || fail "a refused install left files behind"
cd "$scratch"
rm -rf dist

for command in simulate quiz; do
  prints "$command version $version" "$by_archive/$command" --version
done
for bin in "$scratch/by-go" "$scratch/by-script" "$by_archive"; do
  works "$bin"
done
echo "All three installs work."
