#!/usr/bin/env bash
# Runs one live test against fresh services: run-one.sh SCRATCH PACKAGE TEST. It must be in namespaces of its own.
set -euo pipefail
scratch=$1 package=$2 test=$3
here=$(cd "$(dirname "$0")" && pwd)
own=$(mktemp -d -p "$scratch")
exec >"$scratch/$package.$test.log" 2>&1

ip link set lo up
# This test requires that 1 MB takes more than 20 ms to arrive. That is so on a network, but only sometimes on loopback.
if [[ $test == TestReceiveWithDifferentWaitTime ]]; then
  tc qdisc add dev lo root tbf rate 80mbit burst 128kb latency 1s || echo "The link's speed is not limited, so this can fail by chance."
fi
# One test expects 127.0.0.1:5671 to refuse, so the services are on other addresses.
standard=standard.servicebus.windows.net premium=premium.servicebus.windows.net account=queuelab
printf '%s\n' "127.0.0.1 localhost" "127.0.0.2 $standard" "127.0.0.3 $premium" "127.0.0.4 $account.queue.core.windows.net" >"$own/hosts"
mount --bind "$own/hosts" /etc/hosts

key=$(head -c 32 /dev/urandom | base64)
cat >"$own/keys.yaml" <<END
rules:
  - {name: RootManageSharedAccessKey, rights: [Manage], key: "$key"}
  - {name: NoManage, rights: [Send, Listen], key: "$key"}
  - {name: SendOnly, rights: [Send], key: "$key"}
  - {name: ListenOnly, rights: [Listen], key: "$key"}
storage: {account: $account, key: "$key"}
END

trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
serve() { # ADDRESS NAME ARGUMENT...
  "$scratch/simulate" serve --host "$1" --tls-name "$2" --keys "$own/keys.yaml" --ca-file "$own/$1.pem" "${@:3}" >"$own/$1.out" &
  until [[ -s $own/$1.pem ]]; do
    kill -0 $! || exit 0 # The log then has no result, which counts as a failure.
    sleep 0.05
  done
}
if [[ $package == azqueue ]]; then
  serve 127.0.0.4 "$account.queue.core.windows.net" --storage-port 443
else
  serve 127.0.0.2 "$standard" --port 5671 --admin-port 443 "$here/standard.yaml"
  serve 127.0.0.3 "$premium" --port 5671 --admin-port 443 "$here/premium.yaml"
fi
cat "$own"/127.*.pem >"$own/trusted.pem"

connection() { echo "Endpoint=sb://$1/;SharedAccessKeyName=$2;SharedAccessKey=$key"; }
cd "$scratch/$package"
# The skipped subtests call Microsoft's login host.
env AZURE_RECORD_MODE=live AZURE_TOKEN_CREDENTIALS=AzureCLICredential SSL_CERT_FILE="$own/trusted.pem" PROXY_MANUAL_START=true \
  AZURE_STORAGE_ACCOUNT_NAME=$account AZURE_STORAGE_ACCOUNT_KEY="$key" \
  SERVICEBUS_ENDPOINT=$standard SERVICEBUS_ENDPOINT_PREMIUM=$premium \
  SERVICEBUS_CONNECTION_STRING="$(connection $standard RootManageSharedAccessKey)" \
  SERVICEBUS_CONNECTION_STRING_PREMIUM="$(connection $premium RootManageSharedAccessKey)" \
  SERVICEBUS_CONNECTION_STRING_NO_MANAGE="$(connection $standard NoManage)" \
  SERVICEBUS_CONNECTION_STRING_SEND_ONLY="$(connection $standard SendOnly)" \
  SERVICEBUS_CONNECTION_STRING_LISTEN_ONLY="$(connection $standard ListenOnly)" \
  "$scratch/$package.test" -test.v -test.timeout 5m -test.run "^$test\$" -test.skip 'UnauthorizedCreds/invalid_identity_creds' || true
