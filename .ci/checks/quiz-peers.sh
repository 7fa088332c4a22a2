#!/usr/bin/env bash
# Checks the quiz against other people's programs: ts-fsrs for the schedule, a GIFT parser for that export,
# and a JSON Schema validator for the bank's schema.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

packages=(ts-fsrs@6.0.1 gift-pegjs@1.0.2 markdown-it@15.2.2 entities@9.0.0 ajv@8.20.0 yaml@2.9.1)
prefix=$CI_CACHE/quiz-peers
need_conda node22 nodejs=22
if [[ $(cat "$prefix/.installed" 2>/dev/null) != "${packages[*]}" ]]; then
  npm install --prefix "$prefix" --no-audit --no-fund --ignore-scripts --loglevel=error "${packages[@]}"
  echo "${packages[*]}" >"$prefix/.installed"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$prefix/node_modules" "$scratch/node_modules"
cp quiz/internal/progress/testdata/fsrs.mjs quiz/internal/bank/testdata/*.mjs "$scratch"
go build -o "$scratch/quiz" ./cmd/quiz

node "$scratch/fsrs.mjs" | diff quiz/internal/progress/testdata/fsrs.txt -
echo "The table that the schedule is tested against is what ts-fsrs gives."

for bank in quiz/internal/bank/questions quiz/internal/bank/testdata/*.yaml quiz/testdata/formats.yaml; do
  for format in gift json; do
    "$scratch/quiz" export --bank "$bank" --format "$format" >"$scratch/bank.$format"
  done
  node "$scratch/gift.mjs" "$scratch/bank.gift" "$scratch/bank.json"
done

"$scratch/quiz" schema >"$scratch/schema.json"
node "$scratch/schema.mjs" "$scratch/schema.json" quiz/internal/bank/questions/{,lessons/}*.yaml \
  quiz/internal/bank/testdata/awkward.yaml quiz/testdata/formats.yaml
