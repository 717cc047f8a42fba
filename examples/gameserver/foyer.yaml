# yaml-language-server: $schema=../../docs/foyer.schema.json
# A lobby for the example game server. See docs/handoff.md.
start:
  webhook: http://127.0.0.1:7000
  secret: ${WEBHOOK_SECRET}
modes:
  - {id: duel, teams: 2, teamSize: 1}
  - {id: 2v2, teams: 2, teamSize: 2}
