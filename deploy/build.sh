#!/bin/sh
# Usage: deploy/build.sh VERSION DIR
# Builds the static programs that archives and images hold, for GOOS and GOARCH.
set -eu
version=${1:?give a version} out=${2:?give a directory}

case $version in *[!A-Za-z0-9._+-]*)
	echo "a version has only letters, digits and ._+-, unlike \"$version\"" >&2
	exit 1
esac

CGO_ENABLED=0 go build -trimpath -buildvcs=false -o "$out/" \
	-ldflags "-s -w -X github.com/foyer/foyer/internal/program.version=$version" ./cmd/...
