#!/usr/bin/env bash
# Uses quiz code as a learner does, with the real .NET SDK and Python. It takes three exercises or, with the argument all, every one.
# exercise-judges.sh checks the judges themselves, on every exercise.
cd "$(dirname "$0")/../.."

if [[ ${1:-} != --isolated ]]; then
  source .ci/lib.sh
  source .ci/sdks/dotnet/lib.sh
  need_apt tmux procps
  need_dotnet
  need_python_sdks
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  go build -o "$work/bin/quiz" ./cmd/quiz
  make_nuget_feed "$work"
  on_loopback PATH="$work/bin:$PATH" LANG=C.UTF-8 PYTHONPYCACHEPREFIX="$CI_CACHE/sdk-python/pycache" \
    DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true \
    bash .ci/checks/exercises.sh --isolated "$work" "${1:-}"
  exit
fi

set -euo pipefail
cd "$2"
scope=$3
term() { tmux -u -f /dev/null -S socket "$@"; }
trap 'term kill-server 2>/dev/null || true' EXIT

fail() {
  echo "exercises: $1" >&2
  exit 1
}

# gives CODE PATTERN COMMAND... requires that exit code, and a line of the output that matches.
gives() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  if ((status != $1)) || ! grep -qE -- "$2" <<<"$output"; then
    fail "${*:3} gave exit code $status. Expected: $1, and a line like: $2"$'\n'"$output"
  fi
}

# solution PROGRAM prints one as an editor on Windows saves it, with a byte order mark and CRLF.
solution() {
  printf '\xef\xbb\xbf'
  quiz code "$1" --solution | sed 's/$/\r/'
}

# try LANGUAGE FILE EMPTY_PROGRAM
try() {
  local program
  gives 0 '^Wrote [0-9]+ exercises' quiz code init "$1" --language "$1"
  gives 1 '^missed  Each line of the input is one message' quiz code "$1" --once
  # One that sends, one that is killed, and one on Storage.
  for program in "$1"/*-{send-and-receive,settle-after-work,pop-receipt}/"$2"; do
    solution "$program" >"$program.new"
    touch -d yesterday "$program.new" # An old file that is put back must be built too.
    mv "$program.new" "$program"
    # A learner's own variables must not lead the program elsewhere. Nothing listens on that port.
    SERVICEBUS_CONNECTION_STRING=mine AZURE_STORAGE_CONNECTION_STRING=mine http_proxy=http://127.0.0.1:9 \
      gives 0 '^Solved' quiz code "$program" --once
  done
  echo 'not ( a program' >"$1/01-send-and-receive/$2"
  gives 1 'error CS[0-9]+|SyntaxError' quiz code "$1" 1 --once
  gives 0 'You have solved 3 of' quiz code "$1" --list
  [[ $scope == all ]] || return 0

  gives 0 '^Wrote' quiz code init "all-$1" --language "$1"
  gives 1 '^0 of [0-9]+ programs pass' quiz code "all-$1" --all
  for program in "all-$1"/*/"$2"; do echo "$3" >"$program"; done
  gives 1 '^0 of [0-9]+ programs pass' quiz code "all-$1" --all
  for program in "all-$1"/*/"$2"; do solution "$program" >"$program"; done
  gives 0 '^([0-9]+) of \1 programs pass' quiz code "all-$1" --all
}

try csharp Program.cs 'return;' &
csharp=$!
try python main.py '' &
python=$!
failed=0
wait $csharp || failed=1
wait $python || failed=1
((failed == 0))

export QUEUELAB_HOME=$PWD/another-learner

mkdir -p no-packages/nuget-feed
cp nuget.config no-packages
gives 0 '^Wrote' quiz code init no-packages/csharp --language csharp
NUGET_PACKAGES=$PWD/no-packages/cache gives 2 'NuGet could not restore' quiz code --once
python -m venv --without-pip no-packages/venv
gives 0 'pip install -r requirements.txt' env PATH="$PWD/bin:$PWD/no-packages/venv/bin" quiz code init no-packages/python --language python

see() {
  for _ in {1..1200}; do
    [[ $(term capture-pane -p) == *"$1"* ]] && return
    sleep 0.1
  done
  fail "the screen never showed: $1"$'\n'"$(term capture-pane -p)"
}

# hang PROGRAM saves one that never ends, and waits for it to start.
hang() {
  echo 'File.WriteAllText("started", ""); Thread.Sleep(-1);' >"$1"
  for _ in {1..1200}; do
    rm "$(dirname "$1")/started" 2>/dev/null && return
    sleep 0.1
  done
  fail "a save did not start the program"$'\n'"$(term capture-pane -p)"
}

# The network namespace has only the processes of this check.
no_dotnet() { ! pgrep --ns $$ --nslist net --runstates D,R,S --full --list-full 'dotnet|VBCSCompiler' >left; }

gives 0 '^Wrote' quiz code init watched --language csharp
program=watched/01-send-and-receive/Program.cs
term new-session -d -x 80 -y 24 -c "$PWD/watched" 'quiz code; echo "exit $?."; sleep 600'
see "Save your file, and it runs again."
echo 'Console.WriteLine(typo);' >"$program"
see "error CS0103"
hang "$program"
solution "$program" >"$program.new"
mv "$program.new" "$program"
see "Press n for the next exercise."
term send-keys n
see "Exercise 2"
hang watched/02-settle-after-work/Program.cs
term send-keys C-c
see "exit 0."
see "Summary: 1 of"
for _ in {1..100}; do
  no_dotnet && break
  sleep 0.1
done
no_dotnet || fail "processes were left behind: $(cat left)"

echo "In both languages, given and empty programs failed and solutions passed. Each save ran again, and Ctrl-C left no process."
