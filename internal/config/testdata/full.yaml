# A deployment that uses every section.
realms: [eu, us]
auth:
  guests: true
  jwtSecret: a-test-secret-of-at-least-32-bytes
adminKey: a-test-admin-key-of-at-least-32-bytes
readyCheck: 10s
maxRoomPlayers: 10
connectsPerMinute: 1200
maxConnections: 20000
allowedOrigins:
  - https://game.example
  - https://*.game.example
trustedProxies: [10.0.0.0/8, 192.0.2.7]
start:
  webhook: https://backend.example/start?key=hidden
  secret: whsec_YS10ZXN0LXdlYmhvb2sta2V5LW9mLTMyLWJ5dGVzISE=
modes:
  - id: duel
    teamSize: 1
    readyCheck: 0s
    widenPerSecond: 2.5
    rating: {algorithm: elo}
  - id: ranked
    maxWindow: 1500
