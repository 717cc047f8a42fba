#!/bin/sh
# Usage: deploy/dist.sh VERSION OS/ARCH...
# Puts an archive for each platform in dist/, and their checksums.
set -eu
cd "$(dirname "$0")/.."
version=${1:?give a version}
shift

case $* in *windows/*)
	command -v zip >/dev/null || { echo "an archive for Windows needs zip: install it, or set PLATFORMS" >&2; exit 1; }
esac

# What an archive has beside the programs, under the same paths as here, so that the guides work in both.
shipped='LICENSE README.md CONTRIBUTING.md docs
	examples/configs examples/rulesets/*.yaml
	clients/js/LICENSE clients/js/README.md clients/js/package.json clients/js/src clients/js/types
	clients/csharp/LICENSE clients/csharp/package.json clients/csharp/*.csproj clients/csharp/Runtime
	clients/godot/addons
	deploy/k8s deploy/secrets.sh deploy/monitoring/alerts.yaml deploy/monitoring/dashboard.json'

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
dist=$PWD/dist
mkdir -p "$dist"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=foyer_${version}_${os}_$arch
	GOOS=$os GOARCH=$arch deploy/build.sh "$version" "$stage/$name"
	tar -cf - $shipped | tar -C "$stage/$name" -xf -
	if [ "$os" = linux ]; then
		cp -R deploy/one-box "$stage/$name"
		cp deploy/secrets.sh "$stage/$name/one-box"
	fi
	if [ "$os" = windows ]; then
		rm -f "$dist/$name.zip" # zip would add to it
		(cd "$stage" && zip -qr "$dist/$name.zip" "$name")
	else
		tar -C "$stage" -czf "$dist/$name.tar.gz" "$name"
	fi
done

cd "$dist"
if command -v sha256sum >/dev/null; then sum=sha256sum; else sum='shasum -a 256'; fi
$sum "foyer_${version}_"* >SHA256SUMS
cat SHA256SUMS
