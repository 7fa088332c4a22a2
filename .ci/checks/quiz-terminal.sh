#!/usr/bin/env bash
# Uses the quiz in a real terminal: an exam and a lesson survive a kill, and each way of leaving gives the terminal back as it was.
cd "$(dirname "$0")/../.."
source .ci/lib.sh
need_apt tmux

work=$(mktemp -d)
export LANG=C.UTF-8 QUEUELAB_HOME=$work/home
term() { tmux -u -f /dev/null -S "$work/socket" "$@"; }
trap 'term kill-server 2>/dev/null || true; rm -rf "$work"' EXIT
go build -o "$work/quiz" ./cmd/quiz

cat >"$work/bank.md" <<'BANK'
Question: คิวใดรับประกันลำดับ?
- [x] เซสชัน
- [ ] None of these

Question: ผู้รับใดทำข้อความหาย?
- [x] Receive-and-delete
- [ ] None of these
BANK

fail() {
  term capture-pane -p >&2
  echo "quiz-terminal: $1" >&2
  exit 1
}

see() {
  for _ in {1..300}; do
    [[ $(term capture-pane -p) == *"$1"* ]] && return
    sleep 0.1
  done
  fail "the screen never showed: $1"
}

# start COMMAND runs it with its process id in the file pid.
start() {
  term send-keys "clear; stty -g >before; sh -c 'echo \$\$ >pid; exec env $1'; code=\$?; stty -g >after; echo \"exit \$code.\"" Enter
}

ended() {
  see "exit $1."
  cmp -s "$work/before" "$work/after" || fail "the terminal's modes were not restored"
  [[ $(term display -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}') == "0 1 0" ]] ||
    fail "the screen, the cursor or the mouse was not restored"
}

coloured() { [[ $(term capture-pane -p -e) =~ $'\e'\[([0-9]+;)*(3[0-8]|9[0-7])[m\;] ]]; }

term new-session -d -x 80 -y 24 -c "$work" "env -u NO_COLOR bash --norc"

start "./quiz exam --bank bank.md"
see "2 questions"
term send-keys Enter
see "question 1 of 2"
coloured || fail "there is no colour"
term resize-window -x 1 -y 1
term resize-window -x 80 -y 24
term send-keys a Enter
see "question 2 of 2"
kill -KILL "$(cat "$work/pid")"
# Nothing can restore a terminal after that signal, so the exam goes on in another.
term new-window -c "$work" "env -u NO_COLOR bash --norc"

start "./quiz exam --bank bank.md"
see "1 of 2 answered"
term send-keys Enter
see "question 2 of 2"
kill -TERM "$(cat "$work/pid")"
ended 130
see "exam paused"

start "NO_COLOR=1 ./quiz exam --bank bank.md"
see "Resuming your exam"
term send-keys Enter
see "question 2 of 2"
! coloured || fail "NO_COLOR is ignored"
term send-keys b Enter
see "2 of 2 answered"
term send-keys f
see "1 of 2 points"
term send-keys Enter
see "Wrong 1 of 1"
term send-keys Enter
ended 0

start "./quiz practice --bank bank.md --seed 1"
see "question 1 of 2"
term send-keys Tab
see "question 2 of 2"
[[ $(term capture-pane -p) =~ คิวใดรับประกันลำดับ|ผู้รับใดทำข้อความหาย ]] || fail "Thai text lost its marks"
term send-keys C-c
ended 0

start "./quiz"
see "Lesson 1: Why a queue"
term send-keys Enter
see "The situation"
term send-keys Enter Enter Enter
see "Next command: create queue orders"
term send-keys Enter
see "The queue orders is created."
kill -KILL "$(cat "$work/pid")"
term new-window -c "$work" "env -u NO_COLOR bash --norc"

start "./quiz learn"
see "resumed where you stopped"
see "orders   waiting none"
term send-keys Escape
ended 0

start "./quiz sandbox --language python"
see "Python · clock 0:00"
term send-keys "cre" Tab "queue q lockDuration=10s" Enter "send q สวัสดี" Enter "receive q" Enter "wait 11s" Enter "complete 1" Enter
see "MessageLockLost"
see "complete_message"
term send-keys C-d
ended 0

echo "An exam and a lesson survived a kill, and the terminal was restored each time."
