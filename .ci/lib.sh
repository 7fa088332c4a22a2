# shellcheck shell=bash
# What .ci/run and its checks share: strict mode, and installers that do nothing when the thing is there.
set -euo pipefail

CI_CACHE=${CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/queuelab-ci}
# Samples that may not be copied into the repository. Checks use them when the folder exists.
SHARED=${SHARED:-$PWD/../shared}
export CI_CACHE SHARED
mkdir -p "$CI_CACHE"

# one_at_a_time NAME COMMAND... keeps checks that run at once from installing the same thing twice. Command runs in a subshell.
one_at_a_time() (
  exec 9>"$CI_CACHE/$1.lock"
  flock 9
  "${@:2}"
)

# need_apt PACKAGE... installs the Debian packages that are missing.
need_apt() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == "install ok installed" ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  one_at_a_time apt "${as_root[@]}" apt-get update -qq
  one_at_a_time apt "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
}

# need_conda NAME SPEC... puts a conda-forge environment on PATH, making it anew when its specs change.
need_conda() {
  one_at_a_time conda install_conda "$CI_CACHE/$1" "${@:2}"
  export PATH=$CI_CACHE/$1/bin:$PATH
}

install_conda() {
  local prefix=$1
  shift
  [[ $(cat "$prefix/.specs" 2>/dev/null) != "$*" ]] || return 0
  command -v micromamba >/dev/null || {
    echo "micromamba is needed to install $*: see https://mamba.readthedocs.io" >&2
    return 1
  }
  rm -rf "$prefix"
  micromamba create -y -q -p "$prefix" -c conda-forge "$@"
  echo "$*" >"$prefix/.specs"
}

# install_once MARK COMMAND... runs the command, unless the file MARK says that it has been run.
install_once() {
  [[ $(cat "$1" 2>/dev/null) != "${*:2}" ]] || return 0
  "${@:2}"
  echo "${*:2}" >"$1"
}

# need_azurite puts Azurite, and the Node.js that it runs on, on PATH.
need_azurite() {
  local version=3.37.0
  local prefix=$CI_CACHE/azurite-$version
  need_conda node22 nodejs=22
  one_at_a_time azurite install_once "$prefix/.installed" \
    npm install --prefix "$prefix" --no-audit --no-fund --ignore-scripts --loglevel=error "azurite@$version"
  export PATH=$prefix/node_modules/.bin:$PATH
}

# on_loopback [NAME=VALUE]... COMMAND... runs a command in a network namespace of its own, where only loopback is up.
# Its environment is PATH, an empty HOME that is removed afterwards, and the given variables.
on_loopback() {
  local home status=0 isolate=(unshare --net)
  ((EUID == 0)) || isolate+=(--map-root-user)
  need_apt iproute2 >&2
  home=$(mktemp -d)
  "${isolate[@]}" sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec env -i "$@"' sh \
    PATH="$PATH" HOME="$home" "$@" || status=$?
  rm -rf "$home"
  return "$status"
}

# need_python NAME REQUIREMENT... puts a Python with those packages on PATH.
need_python() {
  need_conda "$1" python=3.13 pip
  one_at_a_time "$1" install_once "$CI_CACHE/$1/.pip" python -m pip install --quiet --no-compile --root-user-action=ignore "${@:2}"
}

need_az() { need_python az azure-cli==2.91.0; }

need_python_sdks() {
  local requirements
  mapfile -t requirements <.ci/sdks/python/requirements.txt
  need_apt gcc libc6-dev libssl-dev pkg-config # Qpid Proton is built from its source.
  need_python sdk-python "${requirements[@]}"
}

# under_serve ARGUMENT... runs simulate serve on loopback, with simulate on PATH. Standard error is shown only after a failure.
under_serve() {
  local folder status=0
  folder=$(mktemp -d)
  go build -o "$folder/simulate" ./cmd/simulate
  PATH=$folder:$PATH on_loopback simulate serve "$@" 2>"$folder/stderr" || status=$?
  ((status == 0)) || cat "$folder/stderr" >&2
  rm -rf "$folder"
  return "$status"
}

# with_services [NAME=VALUE]... COMMAND... runs a command under simulate serve, with no throttling.
# THROTTLED_CONNECTION_STRING leads to a second namespace, which has Azure's limits and the queue busy.
with_services() {
  # shellcheck disable=SC2016 # The inner shell expands the variable.
  under_serve --queue busy --port 0 --storage-port 0 -- \
    sh -c 'THROTTLED_CONNECTION_STRING=$SERVICEBUS_CONNECTION_STRING exec "$@"' sh \
    simulate serve --no-throttle .ci/sdks/entities.yaml -- env "$@"
}

# with_faults [NAME=VALUE]... COMMAND... runs tests of faults and skips under a server of their own, with Azure's limits.
with_faults() { under_serve .ci/sdks/faults.yaml -- env "$@"; }
