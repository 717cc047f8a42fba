# yaml-language-server: $schema=../../docs/foyer.schema.json
# Co-op for 1 to 4 players. Try it with: foyerctl simulate coop.yaml
attributes:
  missions: {type: list, setBy: client}  # those a player would play; none is any
  difficulty: {type: text, setBy: client, default: normal}
modes:
  - id: coop
    teams: 1
    teamSize: 4
    window: 400          # ratings matter little among allies
    widenPerSecond: 20
    maxWindow: 2000
    readyCheck: 0s
    minPlayers: {0s: 4, 20s: 3, 40s: 2, 60s: 1}  # nobody waits over a minute
    allowNoFill: true    # a party may go without strangers
    rules:
      - {name: difficulty, kind: same}
      - {name: missions, kind: overlap}  # the match names the mission
