package rig

import (
	"net/netip"
	"testing"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

const (
	redisPort = "6379/tcp"
	// containerSeconds is go test's default timeout. A container then ends and
	// removes itself, so even a run that is killed leaves none behind.
	containerSeconds = "600"
)

// Redis starts a container with an empty Redis, which is removed at cleanup,
// and returns its URL. It skips the test if the machine cannot run one.
func Redis(t *testing.T) string {
	t.Helper()
	image := needImage(t, redisImage)
	t.Logf("Redis runs from the image %s", image)

	redis, err := testcontainers.Run(t.Context(), image,
		testcontainers.WithEntrypoint("timeout", containerSeconds, "redis-server"),
		testcontainers.WithCmd("--save", "", "--protected-mode", "no"),
		testcontainers.WithExposedPorts(redisPort),
		testcontainers.WithHostConfigModifier(func(host *container.HostConfig) {
			host.AutoRemove = true
			// This Redis has no password, so it is published on loopback only.
			host.PortBindings = network.PortMap{
				network.MustParsePort(redisPort): {{HostIP: netip.MustParseAddr("127.0.0.1")}},
			}
		}),
		testcontainers.WithWaitStrategy(wait.ForLog("Ready to accept connections")),
	)
	testcontainers.CleanupContainer(t, redis, testcontainers.StopTimeout(0))
	Must(t, err)
	port, err := redis.MappedPort(t.Context(), redisPort)
	Must(t, err)
	return "redis://127.0.0.1:" + port.Port()
}
