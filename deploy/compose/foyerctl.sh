#!/bin/sh
# Runs foyerctl with the cluster's config and secrets, as in: foyerctl.sh status
# It has a container of its own, so it works whichever gateways are down.
exec "$(dirname "$0")/compose.sh" run --rm --no-deps -T gateway foyerctl "$@"
