#!/usr/bin/env bash
# Tests simulate serve with Azure's Python SDKs and with Qpid Proton. Arguments go to pytest, such as -k session.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
need_python_sdks

pytest=(PYTHONPYCACHEPREFIX="$CI_CACHE/sdk-python/pycache" python -m pytest --quiet "$@")

# With arguments, it is no failure if they pick no test of one of the two runs. Pytest's exit code for that is 5.
picking=$#
allow_none() { "$@" || (($? == 5 && picking > 0)); }

# The tests mostly wait, so several run at once. A fault reaches every client, so its tests run one at a time.
allow_none with_services "${pytest[@]}" --numprocesses 6 .ci/sdks/python
allow_none with_faults "${pytest[@]}" .ci/sdks/python/faults.py
