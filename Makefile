# Flags for go test, as in: make test TESTFLAGS='-race -count=1'
TESTFLAGS ?=

# What make race tests, and the names of tests that it leaves out, each followed by |.
RACE ?= ./pkg/lobby/... ./pkg/client ./pkg/store ./pkg/server ./internal/gateway ./internal/auth ./internal/tools/load ./cmd/gateway ./cmd/matcher
RACE_SKIP ?=

# The least that make soak does, its schedule, and how many faults come together.
FAULTS ?= 200
MATCHES ?= 20000
SEED ?= 1
BURST ?= 6

# What make dist and make image build.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
IMAGE ?= foyer:$(VERSION)

# Debian's, since the shipped declarations depend on the compiler's version.
ESLINT ?= /usr/bin/eslint
TSC ?= /usr/bin/tsc

.PHONY: help run test race soak bench build lint lint-js generate types up down image dist verify

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: ## Start a gateway with embedded Redis, a matcher and bots
	go run ./cmd/gateway --dev

# Tests note what they skip in FOYER_SKIP_LOG; see internal/testkit/testenv.
test: ## Run every test that this machine can, and list the rest
	@log=$$(mktemp) || exit; trap 'rm -f "$$log"' EXIT; \
	echo go test $(TESTFLAGS) ./...; \
	FOYER_SKIP_LOG=$$log go test $(TESTFLAGS) ./... || exit; \
	if [ -s "$$log" ]; then echo 'Skipped:'; sort -u "$$log" | sed 's/^/  /'; \
	else echo 'Nothing was skipped.'; fi

# The race detector makes the pure packages and the embedded Redis ten times slower,
# and has nothing to find in them. Nor can it keep up with the test of five realms,
# which runs on the real clock. go test takes the first pattern that could match, so /embedded,
# which could match below any test, comes last.
race: ## Run the concurrent packages' tests with the race detector
	CGO_ENABLED=1 go test -race -vet=off -count=1 -skip '$(RACE_SKIP)FiveRealms|Transcripts//embedded|RandomCommands//embedded|/embedded' $(RACE)

soak: ## Play 20,000 matches through 200 faults; SEED=N picks the schedule
	CI=true go test ./integration/faults -run '^TestSchedule$$' -count=1 -timeout 1h -v \
		-faults $(FAULTS) -matches $(MATCHES) -seed $(SEED) -burst $(BURST)

build: ## Put gateway, matcher and foyerctl in bin/
	go build -trimpath -o bin/ ./cmd/...

# Cases and flags, as in: make bench BENCH='tickets --for 10s'
bench: build ## Measure a local cluster on real Redis, in about 35 minutes
	go run ./internal/tools/bench $(BENCH)

lint: ## Run golangci-lint, which includes go vet, and check that go.mod is tidy
	go tool -modfile=tools/go.mod golangci-lint run ./...
	go mod tidy -diff

# Only Debian's own Node looks for modules where Debian puts them.
lint-js: export NODE_PATH := /usr/share/nodejs
lint-js: ## Run ESLint and tsc, and check that the client's declarations are current
	$(ESLINT) --ignore-path .gitignore --ext .js,.mjs,.cjs --max-warnings 0 --format unix .
	$(TSC) -p .
	@fresh=$$(mktemp -d) || exit; trap 'rm -rf "$$fresh"' EXIT; \
	$(TSC) -p clients/js --outDir "$$fresh" || exit; \
	diff -ru clients/js/types "$$fresh" || { echo 'The declarations are out of date: run make types.'; exit 1; }

generate: ## Write the clients' types and methods and the docs' tables from pkg/protocol
	go run ./internal/tools/gen
	@if command -v $(TSC) >/dev/null; then $(MAKE) --no-print-directory types; \
	else echo 'There is no $(TSC), so clients/js/types is unchanged. Run make types where there is one.'; fi

types: ## Write the JavaScript client's declarations from its JSDoc
	rm -rf clients/js/types
	$(TSC) -p clients/js

# Git's version would change the image, and so restart everything, with each edit of the config.
up: ## Start a balancer, two gateways, two matchers, Redis and PostgreSQL in Docker
	deploy/compose/up.sh

down: ## Stop them, and keep the data of Redis and PostgreSQL
	deploy/compose/compose.sh down

image: ## Build the container image; IMAGE=NAME names it
	docker build -f deploy/Dockerfile --build-arg VERSION='$(VERSION)' $(if $(GO_IMAGE),--build-arg GO_IMAGE='$(GO_IMAGE)') -t '$(IMAGE)' .

dist: ## Put archives for Linux, macOS and Windows in dist/
	deploy/dist.sh '$(VERSION)' $(PLATFORMS)

verify: ## Lint and run the tests of the guides, Compose, the manifests and the archive
	cd deploy/test && "$$(go tool -C ../.. -modfile=tools/go.mod -n golangci-lint)" run ./...
	go -C deploy/test mod tidy -diff
	go -C deploy/test test -vet=off -count=1 ./...
