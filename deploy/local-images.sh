#!/bin/sh
# For a Linux machine with no registry: makes the base images out of its own Go,
# Redis and HAProxy, and prints the variables that choose them.
#
#     export $(deploy/local-images.sh) && make up
set -eu
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin
export CGO_ENABLED=0

# Prints the paths of programs, and of the libraries that they load.
programs() {
	for program; do
		path=$(command -v "$program") || { echo "$program is not installed" >&2; exit 1; }
		echo "$path"
		ldd "$path" | grep -o '/[^ ]*' || true # a static program has none
	done
}

# Usage: image VARIABLE NAME FILES [docker import's flags]
image() {
	variable=$1 name=foyer-local-$2 files=$3
	shift 3
	echo "$files" | sed 's|^/||' | sort -u |
		tar -C / -chf - --exclude testdata --exclude '*_test.go' --exclude src/cmd -T - |
		docker import -c "LABEL foyer.base=local" -c "ENV PATH=$PATH" "$@" - "$name" >/dev/null
	echo "$variable=$name"
}

files=$(programs redis-server redis-cli redis-check-rdb sh cat mkdir mv rm)
image REDIS_IMAGE redis "$files"
files=$(programs haproxy)
image HAPROXY_IMAGE haproxy "$files"

# The Go image has the modules, since it cannot fetch them, and this machine's
# compiled packages, without which each build would start from nothing.
root=$(go env GOROOT) cache=$(go env GOCACHE)
modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}' ./cmd/... | sort -u)
compiled=$(go list -trimpath -buildvcs=false -export -deps -f '{{.Export}}' ./cmd/...)
files=$(
	programs /bin/sh
	printf '%s\n' /etc/ssl/certs/ca-certificates.crt "$root/VERSION" "$root/go.env" "$root/bin" "$root/pkg" "$root/src" "$compiled"
	echo "$modules" | xargs go mod download -json | sed -nE 's/.*"(Info|GoMod|Zip)": "(.*)",/\2/p'
	find "$cache" -name '*-a' -exec grep -lF "$(echo "$compiled" | sed 's|.*/||; s/-d$//')" {} + || true
)
image GO_IMAGE go "$files" -c "ENV PATH=$root/bin:$PATH GOCACHE=$cache GOPATH=/go GOTMPDIR=/src GOPROXY=file://$(go env GOMODCACHE)/cache/download"
