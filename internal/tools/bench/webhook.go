package main

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
)

// webhookURL is that of a start webhook which answers at once. It runs in this process, so its
// CPU counts as the load's.
var webhookURL = sync.OnceValue(func() string {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, `{"data":{"server":"192.0.2.9:7777"}}`)
	})).URL
})

// withWebhook returns the settings for guests whose games the webhook starts.
func withWebhook() string {
	return fmt.Sprintf("%s\nstart: {webhook: %q, secret: whsec_%s}", guests, webhookURL(), base64.StdEncoding.EncodeToString([]byte(rand.Text())))
}
