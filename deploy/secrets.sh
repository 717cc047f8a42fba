#!/bin/sh
# Prints fresh secrets as an env file, for Compose or a Kubernetes Secret.
set -eu

random() { od -An -N32 -tx1 /dev/urandom | tr -d ' \n'; }

for name in JWT_SECRET ADMIN_KEY SIGNING_KEY REDIS_PASSWORD; do
	echo "$name=$(random)"
done
echo "WEBHOOK_SECRET=whsec_$(random)" # 64 hex digits are also the base64 of 48 bytes
