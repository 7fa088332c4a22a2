#!/usr/bin/env bash
# A short fuzzing run of what simulate import parses; then real projects' files must import, keep their values, run and be served.
cd "$(dirname "$0")/../.."
source .ci/lib.sh

go test ./scenarios/azurefiles/internal/arm -run '^$' -fuzz '^FuzzExpression$' -fuzztime 10000x -fuzzminimizetime 1x
go test ./scenarios/azurefiles/internal/terraform -run '^$' -fuzz '^FuzzExpression$' -fuzztime 10000x -fuzzminimizetime 1x
go test ./scenarios/azurefiles -run '^$' -fuzz '^FuzzImport$' -fuzztime 5000x -fuzzminimizetime 1x

if [[ ! -f $SHARED/configs/index.tsv ]]; then
  echo "NOTICE: $SHARED/configs is not here, so real projects' files were not imported."
  exit 0
fi
command -v python3 >/dev/null || need_apt python3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/simulate" ./cmd/simulate

# The values are read here a second time, by pattern, with none of the importer's code.
python3 - "$scratch/simulate" "$SHARED/configs" <<'PYTHON'
import collections, csv, json, pathlib, re, subprocess, sys
from collections.abc import Iterator

simulate, folder = sys.argv[1], pathlib.Path(sys.argv[2])

SAME_NAME = """lockDuration maxDeliveryCount requiresSession defaultMessageTimeToLive deadLetteringOnMessageExpiration
    deadLetteringOnFilterEvaluationExceptions requiresDuplicateDetection duplicateDetectionHistoryTimeWindow
    maxSizeInMegabytes enablePartitioning autoDeleteOnIdle status contentType batchSize newBatchThreshold maxPollingInterval
    visibilityTimeout maxDequeueCount messageEncoding functionTimeout prefetchCount maxConcurrentCalls
    maxConcurrentSessions sessionIdleTimeout maxMessageBatchSize enableCrossEntityTransactions"""
KEYS = {key: key for key in SAME_NAME.lower().split()} | {
    "autocomplete": "autocompletemessages", "maxautorenewduration": "maxautolockrenewalduration",
    "messagewaittimeout": "sessionidletimeout", "sqlexpression": "sql",
}
DURATIONS = [
    r"P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?",
    r"(?:(\d+)\.)?(\d+):(\d+):([\d.]+)",
    r"(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:([\d.]+)s)?",
]
# Prints the kind of each entity that the admin API lists.
LIST_ENTITIES = """
import base64, hmac, os, time, urllib.parse, urllib.request, xml.etree.ElementTree as xml
given = dict(part.split("=", 1) for part in os.environ["SERVICEBUS_CONNECTION_STRING"].split(";"))
root, expiry = given["Endpoint"].replace("sb://", "http://"), int(time.time()) + 60
resource = urllib.parse.quote_plus(root)
signature = base64.b64encode(hmac.digest(given["SharedAccessKey"].encode(), f"{resource}\\n{expiry}".encode(), "sha256"))
token = f"SharedAccessSignature sr={resource}&sig={urllib.parse.quote_plus(signature)}&se={expiry}&skn={given['SharedAccessKeyName']}"
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

def names(path: str) -> list[str]:
    reply = direct.open(urllib.request.Request(f"{root}/{path}?api-version=2021-05", headers={"Authorization": token}))
    return [title.text for title in xml.parse(reply).iterfind("{*}entry/{*}title")]

print("queues " * len(names("$Resources/Queues")))
for topic in names("$Resources/Topics"):
    print("topics", "subscriptions " * len(names(topic + "/Subscriptions")))
"""


def meaning(text):
    text = text.strip('"')
    for pattern in DURATIONS:
        if parts := re.fullmatch(pattern, text):
            seconds = sum(float(n or 0) * unit for n, unit in zip(parts.groups(), (86400, 3600, 60, 1)))
            return "never" if seconds > 1e11 else seconds
    return text


def given(source):
    source = re.sub(r"(?m)^\s*//.*", "", source)
    source = re.sub(r'"(eventHubs?|aggregator)"\s*:\s*\{[^}]*\}', "", source)  # Their keys have the same names.
    for key, text in re.findall(r'"(\w+)"\s*:\s*("[^"\[][^"]*"|\w+)', source):
        if key == "maxPollingInterval" and text.isdigit():  # Runtime 1 counts milliseconds.
            text = f"{int(text) / 1000}s"
        if key.lower() in KEYS:
            yield KEYS[key.lower()], meaning(text)


def kept(scenario):
    for key, text in re.findall(r'(?m)^ +(\w+): ("[^"]*"|\S+)', scenario):
        yield {"action": "sql"}.get(key, key.lower()), meaning(text)


def faults(row):
    path = folder / row["file"]
    imported = subprocess.run([simulate, "import", path], capture_output=True, text=True)
    if row["oddities"].startswith("NEGATIVE"):
        if imported.returncode != 2 or imported.stdout or "Event Hubs" not in imported.stderr:
            yield f"should be refused: {imported.stderr}"
        return
    run = subprocess.run([simulate, "run", "-", "--format", "json"], input=imported.stdout, capture_output=True, text=True)
    check = subprocess.run([simulate, "check", "-"], input=imported.stdout, capture_output=True, text=True)
    if imported.returncode or check.returncode or run.returncode:
        yield imported.stderr + check.stderr + run.stderr
        return
    values = collections.Counter(given(path.read_text(encoding="utf-8-sig")))
    totals["values"] += values.total()
    for key, value in values - collections.Counter(kept(imported.stdout)):
        yield f"{key} lost its value {value}"
    declared = sum(int(n) for n in re.findall(r"(?:^|, )(\d+) (?:queues|subscriptions),", row["declares"]))
    for variant in json.loads(run.stdout)["variants"]:
        busy = [name for name, figures in variant["entities"].items() if figures["enqueued"]]
        totals["entities"] += len(busy) * (variant["name"] == "steady")
        metrics = variant["metrics"]
        if declared and len(busy) != declared:
            yield f"{variant['name']}: {declared} queues and subscriptions are declared, and these got messages: {busy}"
        if not 0 < metrics["enqueued"] == metrics["completed"] or metrics["sendFailed"]:
            yield f"{variant['name']}: not every message was completed: {metrics}"


def serving_faults(row: dict[str, str]) -> Iterator[str]:
    path = folder / row["file"]
    served = subprocess.run(
        [simulate, "serve", "--port", "0", "--storage-port", "0", path, "--", sys.executable, "-c", LIST_ENTITIES],
        capture_output=True, text=True,
    )
    if served.returncode != (2 if row["oddities"].startswith("NEGATIVE") else 0):
        yield f"serve exits with {served.returncode}: {served.stderr}"
    if "invented" in served.stderr:
        yield f"serve speaks of invented things: {served.stderr}"
    if served.returncode:
        return
    found = collections.Counter(served.stdout.split())
    for kind in "queues", "topics", "subscriptions":
        declared = sum(int(n) for n in re.findall(rf"(?:^|, )(\d+) {kind}\b", row["declares"]))
        if found[kind] != declared:
            yield f"{declared} {kind} are declared, and the admin API lists {found[kind]}"


with open(folder / "index.tsv", encoding="utf-8") as index:
    rows = list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))
totals = collections.Counter()
wrong = [f"{row['file']}: {fault}" for row in rows for fault in [*faults(row), *serving_faults(row)]]
print(*wrong, f"{len(rows)} files, {totals['values']} values, {totals['entities']} queues and subscriptions: {len(wrong)} faults.", sep="\n")
sys.exit(1 if wrong or not rows else 0)
PYTHON
