// Package ice gives players their STUN and TURN servers.
package ice

import (
	"crypto/hmac"
	"crypto/sha1" // TURN servers take nothing else, and HMAC does not rest on collisions
	"encoding/base64"
	"fmt"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/signing"
	"github.com/foyer/foyer/pkg/protocol"
)

// Hook returns a realm's ICEServers hook, given a valid config.
func Hook(cfg config.ICE, realm string, now func() time.Time) func(playerID string) []protocol.ICEServer {
	nameKeys := signing.Ring{Configured: cfg.TURN.Secret}.For("TURN user in " + realm)
	return func(playerID string) (servers []protocol.ICEServer) {
		if len(cfg.STUN) > 0 {
			servers = append(servers, protocol.ICEServer{URLs: cfg.STUN})
		}
		if turn := cfg.TURN; len(turn.URLs) > 0 {
			// The id is hashed because TURN sends a username in the clear, and coturn refuses
			// some, such as those with a space. It stays the same so that quotas hold.
			username := fmt.Sprintf("%d:%.12x", now().Add(turn.Lifetime).Unix(), sign(nameKeys[0], playerID))
			credential := base64.StdEncoding.EncodeToString(sign([]byte(turn.Secret[0]), username))
			servers = append(servers, protocol.ICEServer{URLs: turn.URLs, Username: username, Credential: credential})
		}
		return servers
	}
}

func sign(key []byte, text string) []byte {
	mac := hmac.New(sha1.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}
