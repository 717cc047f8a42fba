#!/bin/sh
# Builds and starts the cluster, and waits until it serves.
set -eu
cd "$(dirname "$0")"

# The containers' user is not the one who owns these files. They hold no secret.
chmod a+rX config config/foyer.yaml haproxy.cfg

./compose.sh build
# Programs that run on an older config would hide a fault until they restart.
./foyerctl.sh check </dev/null
./compose.sh up --detach
players=$(./compose.sh port balancer 8080)
admin=$(./compose.sh port balancer 9090)

# Compose 1.29 has no --wait.
tries=60
while command -v curl >/dev/null && ! curl --noproxy '*' -fs -m 2 -o /dev/null "http://$players/readyz" -o /dev/null "http://$admin/readyz" --fail-early; do
	if [ $((tries -= 1)) = 0 ]; then
		./compose.sh logs --tail 5 gateway balancer >&2
		echo "The cluster did not become ready. Its last lines are above." >&2
		exit 1
	fi
	sleep 0.5
done

echo "Players:   ws://$players/v1/ws"
echo "Admin API: http://$admin, with ADMIN_KEY of deploy/compose/.env"
