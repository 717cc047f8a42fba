package gateway

import (
	"crypto/tls"
	"net"
	"time"
)

// SecureListener puts TLS on the public port's listener. It offers only HTTP/1.1, which is
// what a WebSocket upgrades from.
func (g *Gateway) SecureListener(listener net.Listener, secure *tls.Config) net.Listener {
	secure = secure.Clone()
	secure.NextProtos = []string{"http/1.1"}
	return tls.NewListener(handshakeListener{listener, g}, secure)
}

// handshakeListener lies below TLS. It drops the connections of an address that starts too many
// handshakes, before they cost a signature, and gives the others a [meter].
type handshakeListener struct {
	net.Listener
	gateway *Gateway
}

func (l handshakeListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		peer := peerAddress(conn.RemoteAddr().String())
		// A proxy speaks for many clients, who are told apart only after the handshake.
		if isProxy(peer, l.gateway.settings.Load().TrustedProxies) || l.gateway.handshakes.take(peer, time.Now()) <= 0 {
			return &meter{Conn: conn}, nil
		}
		_ = conn.Close()
	}
}
