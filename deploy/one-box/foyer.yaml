# The gateway follows edits to this file. Its variables are in foyer.env.
auth:
  guests: true
  jwtSecret: ${JWT_SECRET}
adminKey: ${ADMIN_KEY}
signingKey: ${SIGNING_KEY}
history: {url: "sqlite:/var/lib/foyer/history.db"}

# A page to try the lobby with, at the server's own address.
lobbyScreen: true
screen: {hide: [servers]}

# There is no other gateway to move to, so a restart is quick, and players' places outlast it.
drain: {timeout: 5s}
reconnectWindow: 60s

# Without a hook, games start with no server.
# start:
#   webhook: https://backend.example/start
#   secret: ${WEBHOOK_SECRET}

modes:
  - {id: duel, teams: 2, teamSize: 1}
  - {id: 2v2, teams: 2, teamSize: 2}
