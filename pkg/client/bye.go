package client

import (
	"context"
	"errors"

	"github.com/foyer/foyer/pkg/protocol"
)

// Bye leaves everything at once, with no reconnect window, and closes the
// client. It closes the client even if it fails.
func (c *Client) Bye(ctx context.Context) error {
	defer c.close(nil)
	c.mu.Lock()
	c.leaving = true
	c.mu.Unlock()
	err := c.do(ctx, &protocol.Bye{})
	if errors.Is(err, errLeft) {
		return nil
	}
	return err
}
