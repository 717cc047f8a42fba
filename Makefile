# Flags for go test, as in: make test TESTFLAGS='-race -count=1'
TESTFLAGS ?=

.PHONY: help run test build lint

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-6s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: ## Start a gateway with embedded Redis, a matcher and bots
	go run ./cmd/gateway --dev

# Tests note what they skip in FOYER_SKIP_LOG; see internal/testenv.
test: ## Run every test that this machine can, and list the rest
	@log=$$(mktemp) || exit; trap 'rm -f "$$log"' EXIT; \
	echo go test $(TESTFLAGS) ./...; \
	FOYER_SKIP_LOG=$$log go test $(TESTFLAGS) ./... || exit; \
	if [ -s "$$log" ]; then echo 'Skipped:'; sort -u "$$log" | sed 's/^/  /'; \
	else echo 'Nothing was skipped.'; fi

build: ## Put gateway, matcher and foyerctl in bin/
	go build -trimpath -o bin/ ./cmd/...

lint: ## Run golangci-lint and go vet, and check that go.mod is tidy
	go tool -modfile=tools/go.mod golangci-lint run ./...
	go vet ./...
	go mod tidy -diff
