#!/usr/bin/env bash
# Plays simulated and served runs in a real terminal. It checks the pacing, and that each way of leaving gives the terminal
# back as it was.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
need_apt tmux
need_python_sdks

work=$(mktemp -d)
export LANG=C.UTF-8
term() { tmux -u -f /dev/null -S "$work/socket" "$@"; }
trap 'term kill-server 2>/dev/null || true; rm -rf "$work"' EXIT
go build -o "$work/simulate" ./cmd/simulate

fail() {
  term capture-pane -p >&2
  echo "watch: $1" >&2
  exit 1
}

see() {
  for _ in {1..600}; do
    [[ $(term capture-pane -p) == *"$1"* ]] && return
    sleep 0.2
  done
  fail "the screen never showed: $1"
}

start() {
  term send-keys "clear; stty -g >before; $1; code=\$?; stty -g >after; echo \"exit \$code.\"" Enter
}

ended() {
  see "exit $1."
  cmp -s "$work/before" "$work/after" || fail "the terminal's modes were not restored"
  [[ $(term display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}') == "0 1 1" ]] || fail "the screen was not restored"
}

coloured() { [[ $(term capture-pane -p -e) =~ $'\e'\[([0-9]+;)*(3[0-8]|9[0-7])[m\;] ]]; }

on_loopback LANG=$LANG PYTHONPYCACHEPREFIX="$CI_CACHE/sdk-python/pycache" \
  tmux -u -f /dev/null -S "$work/socket" new-session -d -x 80 -y 24 -c "$work" "bash --norc"

start "./simulate watch receive-modes --paused --at 1m2s"
see "DOWN for"
coloured || fail "there is no colour"
term resize-window -x 1 -y 1
term resize-window -x 20 -y 6
see "small"
term resize-window -x 80 -y 24
see "DOWN for"
term send-keys s Enter
see "Lost. In peek-lock"
see "Try: simulate run receive-modes"
term send-keys q
see "DOWN for"
term send-keys q
ended 0

start "NO_COLOR=1 ./simulate watch - <<<'{queues: {q: {}}, producers: {p: {to: q, count: 3}}, title: คิวสั่งซื้อ}'"
see "3 sent"
see " คิวสั่งซื้อ "
! coloured || fail "NO_COLOR is ignored"
term send-keys C-c
ended 130

# Left alone, it opens on the problem and its fix, and slows down for the deliveries.
start "./simulate watch dead-letter"
see "Problem: storage"
see "Fix: service-bus"
see "Following old-till-1"
see "delivery 10 of 10"
see "MaxDeliveryCountExceeded"
term send-keys +
see "Your speed"
term send-keys q
ended 0

start "./simulate watch fifo --variant sessions,storage --message bank-9"
see "Following bank-9"
[[ $(term capture-pane -p) == *"─ sessions "*"─ storage "* ]] || fail "--variant did not choose the sides"
term send-keys q
ended 0

# A file with no focus and no descriptions gets its pair from the runs, and its variants' settings.
cat >"$work/own.yaml" <<'YAML'
queues: {q: {lockDuration: 10s}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 15s, maxAutoLockRenewalDuration: 0s}}
variants: {brief: {}, long: {set: {queues.q.lockDuration: 1m}}}
YAML
start "./simulate watch own.yaml --paused"
see "brief has queues.q.lockDuration=10s."
see "long has queues.q.lockDuration=1m."
term send-keys q
ended 0

# Here the event that matters is too far ahead to be planned for.
start "./simulate watch large-backlog"
see "Going ahead until"
see "▶ The send of cameras-1310721" # 80 GB holds 1,310,720 messages of 64 KB
term send-keys e
see "ended "
see "1,310,720"
term send-keys q
ended 0

# A long run or explain shows progress, and leaves none of it behind.
for command in run explain; do
  start "./simulate $command - <<<'{queues: {q: {}}, producers: {p: {to: q, rate: 400/s, for: 1000h}}, consumers: {w: {from: q, concurrency: 64}}}'"
  see "simulated: "
  term send-keys C-c
  ended 130
  [[ $(term capture-pane -p) != *"simulated: "* ]] || fail "the line of progress was not cleared"
done

# A real consumer loses its lock in a skip. It prints a body that would hide the cursor and clear the screen.
cat >"$work/consumer.py" <<'PYTHON'
import os

from azure.servicebus import ServiceBusClient, ServiceBusMessage

client = ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"])
client.get_queue_sender("orders").send_messages(
    ServiceBusMessage("tea\x1b[?25l\x1b[2J", message_id="order-1", application_properties={"region": "north"})
)
receiver = client.get_queue_receiver("orders")
message = next(receiver)
input(f"{message}? ")
receiver.complete_message(message)
PYTHON
start "./simulate serve --queue orders --set queues.orders.lockDuration=4m --watch --trace run.jsonl -- python consumer.py"
see "lock 3m"
see 'tea\x1b[?25l\x1b[2J?'
term send-keys m Enter
see "region  north (string)"
term resize-window -x 20 -y 6
see "small"
term resize-window -x 80 -y 24
term send-keys Escape
see "Enter open"
term send-keys Escape
see "─ Events"
term send-keys T
see "LOCK LOST"
term send-keys s yes Enter
see "client 2 cannot complete order-1"
see "The command failed with exit code 1."
term send-keys q
ended 1
[[ $(term capture-pane -p -S -) == *'tea\x1b[?25l\x1b[2J? yes'*MessageLockLostError*"Stopped after"*"explain --trace run.jsonl"* ]] ||
  fail "the command's output and the summary do not follow the screen"

# With no command it shows the connection strings, each as one line to copy.
start "NO_COLOR=1 ./simulate serve --queue orders --watch"
see "Waiting for a client"
[[ $(term capture-pane -p -J) == *"SharedAccessKey=SAS_KEY_VALUE;"* ]] || fail "a connection string cannot be copied"
! coloured || fail "NO_COLOR is ignored"
term send-keys r r
see "The services are reset"
term send-keys C-c
ended 0
see "No message was sent"

# A window that closes sends two signals. A command that will not stop is still killed, and the report is written.
cat >"$work/stubborn.sh" <<'SHELL'
trap '' TERM
echo $$ >command.pid
kill -HUP $PPID
sleep 0.5
kill -HUP $PPID
exec sleep 300
SHELL
start "./simulate serve --queue orders --watch -o report.txt -- sh stubborn.sh"
ended 0
[[ -s $work/report.txt ]] || fail "a second signal lost the report"
[[ ! -e /proc/$(cat "$work/command.pid") ]] || fail "the command was left running"

# The picture in the README can still be made.
docs/images/watch.sh "$work/watch.svg"
grep -q "lost:" "$work/watch.svg"
