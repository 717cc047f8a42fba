openapi: 3.1.0
info:
  title: Foyer
  version: "1"
  summary: The HTTP routes of a Foyer gateway, and the webhooks that it sends.
  description: |
    A route is on the admin port unless its `servers` say otherwise. A matcher serves health, metrics and profiles only.

    Times are Unix milliseconds. Percent-encode ids in paths. A request's body is a JSON object of up to 64 KiB, whose
    unknown fields are ignored, unless one looks meant for a field whose absence would make the act harsher or final. Answers
    may gain fields, so ignore those that you do not know.
servers:
  - &admin
    description: admin
    url: http://{host}:{port}
    variables: {host: {default: 127.0.0.1}, port: {default: "9090"}}
security:
  - adminKey: []
tags:
  - {name: service, description: "Health, metrics, keys and the players' socket"}
  - {name: operations, description: "Status, pausing and profiles"}
  - {name: players, description: "Look-up, kicks, bans, mutes, announcements, ratings and attributes"}
  - {name: rooms, description: Rooms and parties of players}
  - {name: matches, description: "Games, their results and their backfill"}
  - {name: ranked, description: "Leaderboards, seasons and reverting a result"}
  - {name: history, description: "The journal, a player's past, export and erasure"}
  - {name: servers, description: The registry of game servers}
  - {name: tickets, description: Matchmaking for players who have no socket}
  - {name: webhooks, description: "What Foyer sends, signed as Standard Webhooks describes"}

paths:
  /healthz:
    get:
      operationId: getHealth
      tags: [service]
      summary: Tell whether the process lives
      servers: &both
        - *admin
        - &public
          description: public
          url: http://{host}:{port}
          variables: {host: {default: 127.0.0.1}, port: {default: "8080"}}
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
  /readyz:
    get:
      operationId: getReadiness
      tags: [service]
      summary: Tell whether the process can serve
      description: It can while Redis answers and it is not stopping. A gateway that has reached all its realms stays ready while any answers. A standby matcher is ready.
      servers: *both
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Read the metrics
      security: []
      responses:
        "200":
          description: Metrics in the text format of Prometheus.
          content: {text/plain: {schema: {type: string}}}
  /.well-known/jwks.json:
    parameters: [$ref: "#/components/parameters/realm"]
    get:
      operationId: getJWKS
      tags: [service]
      summary: Read the public keys that verify the realm's join tokens
      servers: *both
      security: []
      responses:
        "200":
          description: The keys. The first signs new tokens.
          content: {application/json: {schema: {$ref: "#/components/schemas/JWKS"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/ws:
    parameters: [$ref: "#/components/parameters/realm"]
    get:
      operationId: connect
      tags: [service]
      summary: Open a player's WebSocket
      description: >-
        The player signs in with the first message, as protocol.md describes. A plain request with
        `Accept: application/vnd.foyer.probe` only asks whether a socket can ever open at this URL, and any origin may
        read its answer.
      servers: [*public]
      security: []
      responses:
        "101": {description: The socket is open.}
        "204": {description: "The answer to a probe whose path, realm and origin are right."}
        "400": {$ref: "#/components/responses/BadRequest"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/gateways/{id}/link:
    get:
      operationId: getGatewayLink
      tags: [service]
      summary: Ask whether a gateway reaches Redis
      description: A gateway that has lost Redis asks the others, to find out whether it is alone in that.
      servers: [*public]
      security: []
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}, description: The gateway's id in one realm.}
      responses:
        "204": {description: "That gateway is here, and has been ready for the last 3 s."}
        "404": {$ref: "#/components/responses/NotFound"}

  /v1/status:
    get:
      operationId: getStatus
      tags: [operations]
      summary: See the processes and the queues
      description: It answers for the realms that are up, and is unavailable only if none is.
      security: [{adminKey: [read]}]
      parameters:
        - {name: realm, in: query, schema: {type: string}, description: The default is every realm.}
      responses:
        "200":
          description: How each realm stands.
          content:
            application/json:
              schema:
                type: object
                required: [realms]
                properties:
                  realms: {type: array, items: {$ref: "#/components/schemas/RealmStatus"}}
                  down: {type: array, items: {type: string}, description: The names of the realms that could not be read.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/key:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getKey
      tags: [operations]
      summary: Tell what the admin key may do
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: The key of this request.
          content: {application/json: {schema: {$ref: "#/components/schemas/Key"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/waits:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getWaits
      tags: [history]
      summary: Sum up the waits and the quality of past tickets
      description: >-
        The period is cut into 12 to 60 steps, which end at `to` and leave out the time before its first ticket. Up to 500
        tickets are read from each step. Without `history.url` the answer is a 404 with the code `no-history`.
      security: [{adminKey: [read]}]
      parameters:
        - {name: from, in: query, schema: {type: integer, format: int64}, description: "The default is an hour before `to`, and the most is 366 days."}
        - {name: to, in: query, schema: {type: integer, format: int64}, description: The default is now.}
        - {name: mode, in: query, schema: {type: string}, description: The default is every mode.}
        - {name: by, in: query, schema: {type: string, enum: [mode, role, region], default: mode}, description: Only a matched ticket has roles and a region.}
      responses:
        "200":
          description: The figures of the tickets that ended in the period.
          content: {application/json: {schema: {$ref: "#/components/schemas/Waits"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/modes/{mode}/pause:
    parameters:
      - {name: mode, in: path, required: true, schema: {type: string}, description: A mode's id.}
      - $ref: "#/components/parameters/realm"
    put:
      operationId: pauseMode
      tags: [operations]
      summary: Pause a mode in one realm
      description: It refuses new tickets and makes no matches. Those who wait keep their places until they time out.
      security: [{adminKey: [operate]}]
      responses:
        "204": {description: It is paused.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: resumeMode
      tags: [operations]
      summary: Resume a mode in one realm
      security: [{adminKey: [operate]}]
      responses:
        "204": {description: It is not paused.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /dashboard:
    get:
      operationId: findDashboard
      tags: [operations]
      summary: Find the dashboard
      security: []
      responses:
        "302": {description: A redirect to `/dashboard/`.}
  /dashboard/:
    get:
      operationId: getDashboard
      tags: [operations]
      summary: Open the operator's dashboard
      description: The page holds no data. It asks for the admin key, and reads this API with it.
      security: []
      responses:
        "200": {description: The page.}
  /dashboard/{file}:
    parameters: [{name: file, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getDashboardFile
      tags: [operations]
      summary: Read a script, style sheet or picture of the dashboard
      security: []
      responses:
        "200": {description: The file.}
        "404": {description: There is no such file.}
  /ui/{file}:
    parameters: [{name: file, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getSharedScript
      tags: [operations]
      summary: Read a script that the dashboard shares with the lobby screen
      security: []
      responses:
        "200": {description: The file.}
        "404": {description: There is no such file.}
  /debug/pprof/{profile}:
    get:
      operationId: getProfile
      tags: [operations]
      summary: Profile the process
      security: [{adminKey: [operate]}]
      parameters:
        - name: profile
          in: path
          required: true
          schema: {type: string}
          description: "`profile` for the CPU, `trace`, or one of the Go runtime's, such as `heap` or `goroutine`."
        - name: seconds
          in: query
          schema: {type: integer, minimum: 1, maximum: 300}
          description: How long to record. The default is 30 for `profile` and 1 for `trace`.
        - {name: debug, in: query, schema: {type: integer}, description: 1 or 2 asks for a runtime profile as text.}
      responses:
        "200":
          description: What `go tool pprof` or `go tool trace` reads.
          content: {application/octet-stream: {}, text/plain: {schema: {type: string}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "500":
          description: Another CPU profile or trace is being recorded.
          content: {text/plain: {schema: {type: string}}}

  /v1/players:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: findPlayers
      tags: [players]
      summary: Find players by name
      description: >-
        The first page begins with those who are connected. The rest come from the games in the history, newest first.
        A page covers a bounded stretch of the history, so it can be empty although more follows, and a player can be on several.
      security: [{adminKey: [read]}]
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}, description: "A part of the name, in any case."}
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The players whose names have the text.
          content: {application/json: {schema: {$ref: "#/components/schemas/FoundPlayers"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getPlayer
      tags: [players]
      summary: Look a player up
      description: A player who is not known is offline.
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: Where the player is.
          content: {application/json: {schema: {$ref: "#/components/schemas/PlayerStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: erasePlayer
      tags: [history]
      summary: Erase a player
      description: >-
        The player is signed out, and is gone from Redis, the leaderboards and the history. In the games of others
        they get an alias. After a 503 the history is still to follow; repeat the request to learn when it has.
      security: [{adminKey: [operate]}]
      responses:
        "204": {description: "It is done, or there was no such player."}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/history:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getPlayerHistory
      tags: [history]
      summary: Read a player's past, newest first
      description: >-
        Without `history.url` the answer is a 404 with the code `no-history`.
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/eventTypes"
      responses:
        "200":
          description: The events that name the player.
          content: {application/json: {schema: {$ref: "#/components/schemas/HistoryPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/export:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: exportPlayer
      tags: [history]
      summary: Export all that is held on a player
      description: >-
        Everyone else in the events has an alias, so it can be handed to the player. It is streamed, and a failure on
        the way breaks the connection.
      security: [{adminKey: [support]}]
      responses:
        "200":
          description: What Redis and the history hold.
          content: {application/json: {schema: {$ref: "#/components/schemas/PlayerExport"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/standings/{mode}:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/mode"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getStanding
      tags: [ranked]
      summary: Read a player's rank and tier
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: How they stand in the current season.
          content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/kick:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    post:
      operationId: kickPlayer
      tags: [players]
      summary: Kick a player
      description: >-
        The player leaves their room, queue and game, and their socket closes with 4104. They may sign in again. Kicking
        a player who is offline is not an error.
      security: [{adminKey: [support]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Kick"}}}
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/ban:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    put:
      operationId: banPlayer
      tags: [players]
      summary: Ban a player
      description: >-
        The player is kicked with 4102, and their sign-ins get the error `banned`. This replaces any earlier ban.
      security: [{adminKey: [support]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BanRequest"}}}
      responses:
        "200":
          description: The ban as it was understood.
          content: {application/json: {schema: {$ref: "#/components/schemas/Ban"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: unbanPlayer
      tags: [players]
      summary: Lift a player's ban, if there is one
      security: [{adminKey: [support]}]
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/mute:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    put:
      operationId: mutePlayer
      tags: [players]
      summary: Mute a player
      description: All their chat gets the error `muted`. This replaces any earlier mute.
      security: [{adminKey: [support]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BanRequest"}}}
      responses:
        "200":
          description: The mute as it was understood.
          content: {application/json: {schema: {$ref: "#/components/schemas/Ban"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: unmutePlayer
      tags: [players]
      summary: Lift a player's mute, if there is one
      security: [{adminKey: [support]}]
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/lock:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    delete:
      operationId: unlockPlayer
      tags: [players]
      summary: End a player's lockout from the queue, if there is one
      description: Their next lock starts from the first step.
      security: [{adminKey: [support]}]
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/ratings/{mode}:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/mode"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getRating
      tags: [players]
      summary: Read a rating
      description: A player who was never rated has the mode's initial rating.
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: The rating.
          content: {application/json: {schema: {$ref: "#/components/schemas/Rating"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putRating
      tags: [players]
      summary: Replace a rating
      security: [{adminKey: [matches]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Rating"}}}
      responses:
        "200":
          description: The rating as it was understood.
          content: {application/json: {schema: {$ref: "#/components/schemas/Rating"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/attributes:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getAttributes
      tags: [players]
      summary: Read the attributes that the backend has set
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: The attributes.
          content: {application/json: {schema: {$ref: "#/components/schemas/Attributes"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putAttributes
      tags: [players]
      summary: Replace the attributes that the backend has set
      description: They are kept until they are replaced by `{}`.
      security: [{adminKey: [matches]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Attributes"}}}
      responses:
        "200":
          description: The attributes.
          content: {application/json: {schema: {$ref: "#/components/schemas/Attributes"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/players/{id}/ticket:
    parameters:
      - $ref: "#/components/parameters/player"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: explainTicket
      tags: [players]
      summary: Tell why a player's ticket waits
      description: >-
        Each rule is judged alone, so one ticket can count under several. A player who is not queued is not found.
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: The ticket, compared with the rest of its queue.
          content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/events:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: listEvents
      tags: [history]
      summary: Page through the journal, oldest first
      description: >-
        It needs no history. With `type` a page can be empty although more follows, but `next` then moves on.
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/eventTypes"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}, description: The most events that are read.}
      responses:
        "200":
          description: The events after the cursor.
          content: {application/json: {schema: {$ref: "#/components/schemas/EventPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/leaderboards/{mode}:
    parameters:
      - $ref: "#/components/parameters/mode"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getLeaderboard
      tags: [ranked]
      summary: Read a leaderboard
      description: >-
        Give at most one of `cursor`, `around` and `player`. With none, the page is the top.
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
        - {name: season, in: query, schema: {type: integer, minimum: 1}, description: The default is the current one.}
        - {name: around, in: query, schema: {type: string}, description: "A player to have in the middle. If they are not ranked, the page is empty."}
        - {name: player, in: query, schema: {type: array, maxItems: 500, items: {type: string}}, description: "Once for each id. Those who are ranked are listed."}
      responses:
        "200":
          description: Ranked players, best first.
          content: {application/json: {schema: {$ref: "#/components/schemas/Leaderboard"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/leaderboards/{mode}/seasons/{season}/close:
    parameters:
      - $ref: "#/components/parameters/mode"
      - $ref: "#/components/parameters/realm"
      - {name: season, in: path, required: true, schema: {type: integer, minimum: 1}}
    post:
      operationId: closeSeason
      tags: [ranked]
      summary: Close a season
      description: >-
        Its standings are kept, and ratings are reset softly. A repeat changes nothing, and gets the same answer.
      security: [{adminKey: [operate]}]
      responses:
        "200":
          description: The season is closed.
          content: {application/json: {schema: {$ref: "#/components/schemas/Season"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/bans:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: listBans
      tags: [players]
      summary: List the bans
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of bans.
          content: {application/json: {schema: {$ref: "#/components/schemas/SanctionPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/mutes:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: listMutes
      tags: [players]
      summary: List the mutes
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of mutes.
          content: {application/json: {schema: {$ref: "#/components/schemas/SanctionPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/announcements:
    parameters:
      - $ref: "#/components/parameters/realm"
    post:
      operationId: announce
      tags: [players]
      summary: Send a message to the players who are connected
      description: They get the message `announcement`. A repeat sends it again.
      security: [{adminKey: [support]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Announcement"}}}
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/parties/{id}:
    parameters:
      - {name: id, in: path, required: true, description: A party's id., schema: {type: string}}
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getParty
      tags: [rooms]
      summary: Inspect a party
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: The party.
          content: {application/json: {schema: {$ref: "#/components/schemas/Party"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/rooms:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: listRooms
      tags: [rooms]
      summary: List the rooms, private ones too
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of rooms.
          content: {application/json: {schema: {$ref: "#/components/schemas/RoomPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/rooms/{id}:
    parameters:
      - $ref: "#/components/parameters/room"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getRoom
      tags: [rooms]
      summary: Inspect a room
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: The room.
          content: {application/json: {schema: {$ref: "#/components/schemas/Room"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: closeRoom
      tags: [rooms]
      summary: Close a room
      description: Its members get the notice `room-closed`.
      security: [{adminKey: [support]}]
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/matches:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: listGames
      tags: [matches]
      summary: List the games that are starting, loading or playing
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of games.
          content: {application/json: {schema: {$ref: "#/components/schemas/MatchPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: createMatch
      tags: [matches]
      summary: Offer a match to players of your choice
      description: It has the ready check, start and rating of its mode. If it fails, nobody is put in a queue.
      security: [{adminKey: [matches]}]
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/MatchRequest"}}}
      responses:
        "200":
          description: The match as it stands.
          content: {application/json: {schema: {$ref: "#/components/schemas/MatchStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/matches/{id}:
    parameters:
      - $ref: "#/components/parameters/match"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getMatch
      tags: [matches]
      summary: Inspect a match
      description: A match can be read at any stage, and for `keepResults` after its end.
      servers: *both
      security: [{matchToken: []}, {adminKey: [read]}]
      responses:
        "200":
          description: The match as it stands.
          content: {application/json: {schema: {$ref: "#/components/schemas/MatchStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: voidGame
      tags: [matches]
      summary: End a game without a result
      description: The game is unrated, and a later finish is a conflict. This is safe to repeat. It also calls off the ready check of a match of your own.
      security: [{adminKey: [matches]}]
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/matches/{id}/history:
    parameters:
      - $ref: "#/components/parameters/match"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getMatchHistory
      tags: [history]
      summary: Read a match's result from the history
      description: >-
        It outlasts `keepResults`. Without `history.url` the answer is a 404 with the code `no-history`.
      security: [{adminKey: [read]}]
      responses:
        "200":
          description: The `match.finish` and `match.revert` events of the match, newest first, on one page.
          content: {application/json: {schema: {$ref: "#/components/schemas/HistoryPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/matches/{id}/finish:
    parameters:
      - $ref: "#/components/parameters/match"
      - $ref: "#/components/parameters/realm"
    post:
      operationId: finishGame
      tags: [matches]
      summary: Finish a game
      description: >-
        This frees the players and changes their ratings, exactly once. For `keepResults`, the same outcome gets the
        same answer again, and a different one is a conflict.
      servers: *both
      security: [{matchToken: []}, {adminKey: [matches]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Outcome"}}}
      responses:
        "200":
          description: The outcome as it was understood, and what it did to the ratings.
          content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/matches/{id}/revert:
    parameters:
      - $ref: "#/components/parameters/match"
      - $ref: "#/components/parameters/realm"
    post:
      operationId: revertMatch
      tags: [ranked]
      summary: Take back a result's rating changes
      description: >-
        Each rating moves back by what the game gave or took, and later games stand. A repeat changes nothing. A game
        that still runs, or that changed no rating, is a conflict.
      security: [{adminKey: [matches]}]
      responses:
        "200":
          description: The result is reverted.
          content: {application/json: {schema: {$ref: "#/components/schemas/Reversal"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/matches/{id}/backfill:
    parameters:
      - $ref: "#/components/parameters/match"
      - $ref: "#/components/parameters/realm"
    put:
      operationId: putBackfill
      tags: [matches]
      summary: Ask for players for a game's open seats
      description: This replaces any earlier request. It is a conflict if a team or role has no room for its seats.
      servers: *both
      security: [{matchToken: []}, {adminKey: [matches]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Backfill"}}}
      responses:
        "200":
          description: The game, with its open seats.
          content: {application/json: {schema: {$ref: "#/components/schemas/MatchStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: withdrawBackfill
      tags: [matches]
      summary: Withdraw the request for players
      servers: *both
      security: [{matchToken: []}, {adminKey: [matches]}]
      responses:
        "200":
          description: The game.
          content: {application/json: {schema: {$ref: "#/components/schemas/MatchStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/servers:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: listServers
      tags: [servers]
      summary: List the game servers
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of servers.
          content: {application/json: {schema: {$ref: "#/components/schemas/ServerPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/servers/{id}:
    parameters:
      - $ref: "#/components/parameters/server"
      - $ref: "#/components/parameters/realm"
    put:
      operationId: putServer
      tags: [servers]
      summary: Send a game server's heartbeat
      description: >-
        It replaces the last one whole. A server that sends none for `serverExpiry` is removed. With a server token, a
        claim beyond the token's grant is a bad request.
      servers: *both
      security: [{serverToken: []}, {serverKey: []}, {adminKey: [matches]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Heartbeat"}}}
      responses:
        "200":
          description: The server as it was understood, and its games.
          content: {application/json: {schema: {$ref: "#/components/schemas/HeartbeatAnswer"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteServer
      tags: [servers]
      summary: Remove a game server, if it is there
      servers: *both
      security: [{serverToken: []}, {serverKey: []}, {adminKey: [matches]}]
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/servers/{id}/token:
    parameters:
      - $ref: "#/components/parameters/server"
      - $ref: "#/components/parameters/realm"
    post:
      operationId: issueServerToken
      tags: [servers]
      summary: Issue the token that speaks for one server id
      description: >-
        It replaces the id's earlier token. If the server is in the registry with claims that the new grant does not
        allow, it is removed until its next heartbeat.
      security: [{adminKey: [matches]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/ServerTokenRequest"}}}
      responses:
        "200":
          description: The token, which cannot be read again, and its grant as it was understood.
          content: {application/json: {schema: {$ref: "#/components/schemas/ServerToken"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: revokeServerToken
      tags: [servers]
      summary: Revoke a server's token, if it has one
      description: The server leaves the registry with its token. Match tokens that it has been given stay good.
      security: [{adminKey: [matches]}]
      responses:
        "204": {description: It is done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/server-tokens:
    parameters:
      - $ref: "#/components/parameters/realm"
    get:
      operationId: listServerTokens
      tags: [servers]
      summary: List the grants of the server tokens
      security: [{adminKey: [read]}]
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of grants, without their tokens.
          content: {application/json: {schema: {$ref: "#/components/schemas/ServerGrantPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/tickets:
    parameters:
      - $ref: "#/components/parameters/realm"
    post:
      operationId: createTicket
      tags: [tickets]
      summary: Queue a party whose players need no socket
      description: They count as accepting their match, and as having loaded it.
      security: [{adminKey: [matches]}]
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/TicketRequest"}}}
      responses:
        "200":
          description: The ticket.
          content: {application/json: {schema: {$ref: "#/components/schemas/TicketStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/tickets/{id}:
    parameters:
      - $ref: "#/components/parameters/ticket"
      - $ref: "#/components/parameters/realm"
    get:
      operationId: getTicket
      tags: [tickets]
      summary: Read what has become of a ticket
      description: A ticket is kept for at least `keepResults` after its end.
      security: [{adminKey: [matches]}]
      responses:
        "200":
          description: The ticket.
          content: {application/json: {schema: {$ref: "#/components/schemas/TicketStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: cancelTicket
      tags: [tickets]
      summary: Cancel a ticket
      description: This is safe to repeat. A ticket that has a match is `busy`.
      security: [{adminKey: [matches]}]
      responses:
        "200":
          description: The ticket.
          content: {application/json: {schema: {$ref: "#/components/schemas/TicketStatus"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}

webhooks:
  match.start:
    post:
      operationId: onMatchStart
      tags: [webhooks]
      summary: Find a server for a match
      description: >-
        Sent to `start.webhook`, or to the mode's own. It can arrive more than once, so answer a repeat as you did the
        first time.
      security: []
      parameters: &signed
        - $ref: "#/components/parameters/webhookId"
        - $ref: "#/components/parameters/webhookTimestamp"
        - $ref: "#/components/parameters/webhookSignature"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StartEvent"}}}
      responses:
        2XX:
          description: The game starts. The answer may be empty.
          content: {application/json: {schema: {$ref: "#/components/schemas/Start"}}}
        4XX: {description: The start is called off.}
        5XX: {description: "The request is tried again a few times, and then the start is called off."}
  match.cancel:
    post:
      operationId: onMatchCancel
      tags: [webhooks]
      summary: Free the server of a game that was called off
      description: >-
        Sent to `events.webhook`, when a start or the loading barrier fails.
      security: []
      parameters: *signed
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CancelEvent"}}}
      responses:
        2XX: {description: The event is taken.}
        default: {description: The event is sent again.}
  match.finish:
    post:
      operationId: onMatchFinish
      tags: [webhooks]
      summary: Learn how a game ended
      description: >-
        Sent to `events.webhook`. A game that timed out and is then finished sends two, with different ids.
      security: []
      parameters: *signed
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/FinishEvent"}}}
      responses:
        2XX: {description: The event is taken.}
        default: {description: The event is sent again.}
  event:
    post:
      operationId: onEvent
      tags: [webhooks]
      summary: Follow the journal
      description: >-
        Sent to `events.webhook`, for each type in `events.types` other than `match.cancel` and `match.finish`.
      security: []
      parameters: *signed
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}}
      responses:
        2XX: {description: The event is taken.}
        default: {description: The event is sent again.}
  player.admit:
    post:
      operationId: onPlayerAdmit
      tags: [webhooks]
      summary: Decide whether a player may sign in
      description: >-
        Sent to `auth.admit.webhook`, once Foyer's own checks have passed.
      security: []
      parameters: *signed
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AdmitRequest"}}}
      responses:
        2XX:
          description: A yes or a no.
          content: {application/json: {schema: {$ref: "#/components/schemas/AdmitAnswer"}}}
        default: {description: "The player is kept out for now, and their client tries again."}
  player.request:
    post:
      operationId: onPlayerRequest
      tags: [webhooks]
      summary: Allow, refuse or edit a player's request
      description: Sent to `permit.webhook`, for the requests in `permit.requests`.
      security: []
      parameters: *signed
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PermitRequest"}}}
      responses:
        2XX:
          description: A yes or a no.
          content: {application/json: {schema: {$ref: "#/components/schemas/PermitAnswer"}}}
        default: {description: "The player gets `unavailable`, unless `permit.allowOnFailure` is set."}
  player.rating:
    post:
      operationId: onPlayerRating
      tags: [webhooks]
      summary: Supply a player's rating
      description: >-
        Sent to `auth.ratings.webhook`, for modes whose algorithm is custom.
      security: []
      parameters: *signed
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RatingRequest"}}}
      responses:
        2XX:
          description: The rating.
          content: {application/json: {schema: {$ref: "#/components/schemas/RatingAnswer"}}}
        default: {description: The request that needed the rating fails.}

components:
  securitySchemes:
    adminKey:
      type: http
      scheme: bearer
      description: >-
        The config's `adminKey`, which has every scope, or one of its `adminKeys` that has the scope which the route names:
        `read`, `support`, `matches` or `operate`. It works on the admin port alone.
    serverKey:
      type: http
      scheme: bearer
      description: One of the config's `serverKey`. It works on both ports, for heartbeats and deleting servers alone.
    serverToken:
      type: http
      scheme: bearer
      description: What `issueServerToken` returns. It works on both ports, for one server id of one realm alone.
    matchToken:
      type: http
      scheme: bearer
      description: The token that the start hook or a heartbeat gets. It works on both ports, for its own match and realm alone.

  parameters:
    realm:
      {name: realm, in: query, schema: {type: string}, description: The default is the config's first realm.}
    player:
      {name: id, in: path, required: true, schema: {type: string}, description: A player's id.}
    room:
      {name: id, in: path, required: true, schema: {type: string}, description: A room's id.}
    match:
      {name: id, in: path, required: true, schema: {type: string}, description: A match's id.}
    server:
      {name: id, in: path, required: true, schema: {type: string}, description: A game server's id.}
    ticket:
      {name: id, in: path, required: true, schema: {type: string}, description: A ticket's id.}
    mode:
      {name: mode, in: path, required: true, schema: {type: string}, description: A mode's id or a rating pool's name.}
    cursor:
      {name: cursor, in: query, schema: {type: string}, description: The `next` of the page before.}
    limit:
      name: limit
      in: query
      schema: {type: integer, minimum: 1, maximum: 200, default: 50}
      description: The most items on the page.
    eventTypes:
      name: type
      in: query
      explode: false
      schema: {type: array, items: {$ref: "#/components/schemas/EventType"}}
      description: Only events of these types.
    idempotencyKey:
      name: Idempotency-Key
      in: header
      schema: {type: string, maxLength: 256}
      description: >-
        Makes the request safe to repeat. While the ticket is kept, the same request gets the same ticket, and another
        request under this key is a conflict.
    webhookId:
      {name: webhook-id, in: header, required: true, schema: {type: string}, description: The same in every repeat.}
    webhookTimestamp:
      {name: webhook-timestamp, in: header, required: true, schema: {type: integer}, description: Unix seconds.}
    webhookSignature:
      name: webhook-signature
      in: header
      required: true
      schema: {type: string}
      description: A signature for each of the webhook's secrets, with spaces between.

  headers:
    Retry-After:
      description: The seconds to wait, where waiting helps.
      schema: {type: integer, minimum: 1}

  responses:
    Health:
      description: All is well.
      content:
        application/json:
          schema: {type: object, required: [status], properties: {status: {type: string, enum: [alive, ready]}}}
    BadRequest:
      description: The body, path, query or a header is wrong, as `detail` says.
      content: &problem {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthorized:
      description: The key or token is missing, wrong or expired.
      headers: {WWW-Authenticate: {required: true, schema: {type: string}}}
      content: *problem
    Forbidden:
      description: The admin key lacks the route's scope, a player is banned, or a browser's origin is not among `allowedOrigins`.
      headers: &retry {Retry-After: {$ref: "#/components/headers/Retry-After"}}
      content: *problem
    NotFound:
      description: There is no such realm, mode or object; or the config has no admin key.
      content: *problem
    Conflict:
      description: The request clashes with the present state, as `code` says.
      headers: *retry
      content: *problem
    RateLimited:
      description: The address has made more than `connectsPerMinute` connections, or a server token too many heartbeats.
      headers: *retry
      content: *problem
    Unavailable:
      description: >-
        Redis does not answer, or the gateway is starting, full or stopping. The request may have taken effect. Repeat
        it, with the same `Idempotency-Key` if it creates a ticket.
      headers: *retry
      content: *problem

  schemas:
    Problem:
      description: An error, in the form of RFC 9457.
      type: object
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code:
          type: string
          enum: [bad-request, unauthorized, banned, not-found, unknown-mode, conflict, busy, locked, party-too-large,
            version-mismatch, rate-limited, unavailable, no-history]
        detail: {type: string}
        retryAfterMs: {type: integer}
    Time: {type: integer, format: int64, description: Unix milliseconds.}
    PlayerIDs: {type: array, items: {type: string}}
    JWKS:
      type: object
      required: [keys]
      properties:
        keys:
          type: array
          items:
            type: object
            description: An EdDSA key has `crv` and `x`, an ES256 key also `y`, and an RS256 key `n` and `e`.
            required: [kty, kid]
            properties:
              kty: {type: string, enum: [OKP, EC, RSA]}
              crv: {type: string, enum: [Ed25519, P-256]}
              alg: {type: string, enum: [EdDSA, ES256, RS256]}
              use: {type: string, enum: [sig]}
              kid: {type: string}
              x: {type: string}
              "y": {type: string}
              "n": {type: string}
              e: {type: string}

    PlayerData:
      description: What other players see of a player.
      type: object
      properties:
        name: {type: string}
    Attributes:
      description: Values of the attributes that the config declares, by name.
      type: object
      additionalProperties:
        anyOf:
          - type: [string, number, "null"]
          - {type: array, items: {type: string}}
          - {type: object, additionalProperties: {type: number}}
    Rating:
      type: object
      required: [rating]
      properties:
        rating: {type: number}
        deviation: {type: number, exclusiveMinimum: 0}
        volatility: {type: number, exclusiveMinimum: 0}
        games: {type: integer, minimum: 0}
        playedAt: {$ref: "#/components/schemas/Time"}
    PlayerStatus:
      type: object
      required: [id, connection, ratings]
      properties:
        id: {type: string}
        connection: {type: string, enum: [connected, reconnecting, offline]}
        data: {$ref: "#/components/schemas/PlayerData"}
        version: {type: string}
        roomId: {type: string}
        partyId: {type: string}
        queuedFor: {type: string, description: A mode's id.}
        matchId: {type: string}
        lockedUntil: {$ref: "#/components/schemas/Time"}
        ban: {$ref: "#/components/schemas/Ban"}
        mute: {$ref: "#/components/schemas/Ban"}
        ratings: {type: object, description: By mode., additionalProperties: {$ref: "#/components/schemas/Rating"}}
        attributes: {$ref: "#/components/schemas/Attributes"}
    Kick:
      type: object
      properties:
        reason: {type: string, description: Shown to the player.}
    Ban:
      description: A ban or a mute. Without `until` it is for good.
      type: object
      properties:
        reason: {type: string, description: Shown to the player.}
        until: {$ref: "#/components/schemas/Time"}
    BanRequest:
      description: Give `for` or an `until` in the future, or neither to make it last for good.
      allOf:
        - $ref: "#/components/schemas/Ban"
        - type: object
          properties:
            for: {type: string, description: "A duration in d, h, m and s.", examples: [24h, 1h30m]}
    SanctionPage:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [playerId]
            properties:
              playerId: {type: string}
              reason: {type: string}
              until: {$ref: "#/components/schemas/Time"}
        next: {type: string}
    Announcement:
      type: object
      required: [text]
      properties:
        text: {type: string, maxLength: 1000}
        players: {type: array, minItems: 1, maxItems: 1000, items: {type: string}, description: "Who gets it. Without it, everyone does."}
    Party:
      type: object
      required: [id, code, leader, members]
      properties:
        id: {type: string}
        code: {type: string, description: What friends type in order to join.}
        leader: {type: string}
        members:
          type: array
          description: In order of arrival.
          items:
            type: object
            required: [id, data, connected]
            properties:
              id: {type: string}
              data: {$ref: "#/components/schemas/PlayerData"}
              connected: {type: boolean}
              attributes: {$ref: "#/components/schemas/Attributes"}
    Explanation:
      type: object
      required: [mode, since, players, searchable, window, others, candidates, candidatePlayers, playersNeeded, rules,
        matchable]
      properties:
        mode: {type: string}
        since: {$ref: "#/components/schemas/Time"}
        players: {type: array, items: {$ref: "#/components/schemas/Player"}}
        searchable: {type: boolean, description: "False while a player is not connected, or after a failed start."}
        window: {type: number, description: How far from its rating the ticket looks now.}
        others: {type: integer, description: The other tickets.}
        candidates: {type: integer, description: The other tickets that no rule removes.}
        candidatePlayers: {type: integer}
        playersNeeded: {type: integer, description: The fewest that the ticket needs besides its own.}
        rules:
          type: array
          items:
            type: object
            required: [name, removes]
            properties: {name: {type: string}, removes: {type: integer}}
        matchable: {type: boolean, description: The ticket can anchor a match now.}
        blockers: {type: array, items: {type: string}, description: "Each rule without which it could, if it cannot."}
        sampled: {type: boolean, description: The queue is so long that only part of it was compared.}
        otherModes: {type: array, items: {$ref: "#/components/schemas/Explanation"}, description: The same for each further mode of the ticket.}

    Room:
      type: object
      required: [id, code, name, mode, host, maxPlayers, minPlayers, private, open, stage, members, app]
      properties:
        id: {type: string}
        code: {type: string, description: What friends type in order to join.}
        name: {type: string}
        mode: {type: string}
        host: {type: string}
        maxPlayers: {type: integer}
        minPlayers: {type: integer}
        private: {type: boolean}
        open: {type: boolean}
        joinInProgress: {type: boolean}
        hasPassword: {type: boolean}
        teams: {type: array, description: The size of each team., items: {type: integer}}
        maxSpectators: {type: integer}
        settings: {$ref: "#/components/schemas/GameData"}
        meta: {type: object, description: What watchers can filter on., additionalProperties: {type: string}}
        offer:
          description: Present while `room/find` can find the room.
          type: object
          required: [profile, props]
          properties:
            profile: {type: string}
            props: {type: [object, "null"], additionalProperties: {type: integer}}
            ttlSeconds: {type: integer}
        app: {type: string, description: The game whose servers it can find.}
        category: {type: string}
        criteria: {$ref: "#/components/schemas/Criteria"}
        stage: {type: string, enum: [lobby, queued, searching, ready, playing]}
        members:
          type: array
          description: In order of arrival.
          items:
            type: object
            required: [id, data, ready, connected, team]
            properties:
              id: {type: string}
              data: {$ref: "#/components/schemas/PlayerData"}
              ready: {type: boolean}
              connected: {type: boolean}
              team: {type: integer}
              spectator: {type: boolean}
              attributes: {$ref: "#/components/schemas/Attributes"}
    Criteria:
      description: Which server a room looks for, as finding.md describes.
      type: object
      properties:
        regions: {type: array, items: {type: string}}
        countryIds: {type: array, items: {type: string}}
        categoryIds: {type: array, items: {type: string}}
        tags: {type: array, items: {type: string}}
        keyword: {type: string}
        mapName: {type: string}
        gameMode: {type: string}
        minSlots: {type: integer}
        maxPlayers: {type: integer}
        emptyOnly: {type: boolean}
        officialOnly: {type: boolean}
        noPassword: {type: boolean}
        freshOnly: {type: boolean}
        preferEmpty: {type: boolean}
        autoAssign: {type: boolean}
    RoomPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Room"}}
        next: {$ref: "#/components/schemas/Cursor"}
    Cursor: {type: string, description: The `cursor` of the next page. The last page has none.}
    GameData:
      description: Any JSON of the game's own, which Foyer passes on.
      type: [object, array, string, number, boolean, "null"]
      items: {}

    Player:
      type: object
      required: [id, data, rating]
      properties:
        id: {type: string}
        data: {$ref: "#/components/schemas/PlayerData"}
        rating: {type: number}
        role: {type: string}
        attributes: {$ref: "#/components/schemas/Attributes"}
    Seats:
      type: array
      items:
        type: object
        required: [team]
        properties:
          team: {type: integer, minimum: 0, description: An index into the match's teams.}
          role: {type: string}
    Match:
      description: A match from a queue has the search's terms. A room's own game has `roomId` and `settings` instead.
      type: object
      required: [id, realm, mode, teams]
      properties:
        id: {type: string}
        realm: {type: string}
        mode: {type: string}
        version: {type: string, description: That of the players' game.}
        teams:
          type: array
          items:
            type: object
            required: [players]
            properties:
              players: {type: array, items: {$ref: "#/components/schemas/Player"}}
              side: {type: string, description: Set in a mode that has sides.}
        otherRegions: {type: array, items: {type: string}, description: "Those that the rules allow too, best first."}
        quality: {type: number, description: "1 for even teams, and 0.5 when their mean ratings are 200 apart."}
        region: {type: string}
        choices: {type: object, description: "By rule, such as the map.", additionalProperties: {type: string}}
        emptySeats: {$ref: "#/components/schemas/Seats"}
        roomId: {type: string}
        settings: {$ref: "#/components/schemas/GameData"}
        spectators: {type: array, description: They watch a room's own game., items: {$ref: "#/components/schemas/Player"}}
    MatchRequest:
      type: object
      required: [mode, teams]
      properties:
        mode: {type: string}
        version: {type: string, description: That of the players' game. The default is that of those who are signed in.}
        region: {type: string}
        teams:
          type: array
          items:
            type: object
            required: [players]
            properties:
              players:
                type: array
                items:
                  description: "`rating` is for modes whose algorithm is custom. `attributes` override the stored ones."
                  type: object
                  required: [id]
                  properties:
                    id: {type: string}
                    role: {type: string}
                    data: {$ref: "#/components/schemas/PlayerData"}
                    rating: {type: number}
                    attributes: {$ref: "#/components/schemas/Attributes"}
    MatchStatus:
      description: >-
        Open seats wait for a backfill, and reserved seats for a player's accept. The deadline is that of the ready
        check, the loading or the game. A game that has ended has its ending, outcome and changes. Only a match of
        your own can be `cancelled`, and `left` then has those who failed it.
      allOf:
        - $ref: "#/components/schemas/Match"
        - $ref: "#/components/schemas/Outcome"
        - type: object
          required: [stage]
          properties:
            stage: {type: string, enum: [checking, starting, loading, playing, ended, cancelled]}
            deadline: {$ref: "#/components/schemas/Time"}
            left: {$ref: "#/components/schemas/PlayerIDs"}
            openSeats: {$ref: "#/components/schemas/Seats"}
            reservedSeats: {$ref: "#/components/schemas/Seats"}
            autoBackfill: {type: boolean, description: The game asks for its free seats by itself.}
            ending: {$ref: "#/components/schemas/Ending"}
            changes: {$ref: "#/components/schemas/Changes"}
            reverted: {type: boolean, description: The changes have been taken back.}
    MatchPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/MatchStatus"}}
        next: {$ref: "#/components/schemas/Cursor"}
    Outcome:
      type: object
      properties:
        ranks:
          type: array
          items: {type: integer}
          description: One a team, in the match's order. Lower is better, and equal is a draw. None is unrated.
        leavers:
          type: array
          items: {type: string}
          description: Players who quit. They are rated as if their team came last, and locked out for `leaverLock`.
    Ending: {type: string, enum: [finished, host, timeout, abandoned, voided]}
    Changes:
      description: What the game did to each player's rating, by id. An unrated game has none.
      type: object
      additionalProperties:
        type: object
        required: [before, after]
        properties:
          before: {$ref: "#/components/schemas/Rating"}
          after: {$ref: "#/components/schemas/Rating"}
    Result:
      allOf:
        - $ref: "#/components/schemas/Outcome"
        - type: object
          required: [match, ending]
          properties:
            match: {$ref: "#/components/schemas/Match"}
            ending: {$ref: "#/components/schemas/Ending"}
            changes: {$ref: "#/components/schemas/Changes"}
    Backfill:
      description: >-
        `seats` are all that the game wants filled. `left` names players who are gone, so that their seats are free.
        `data` is laid over the start's shared data, for those who join from now on. Under `autoBackfill`, a request
        that names some in `left` may leave `seats` to the lobby.
      type: object
      properties:
        seats: {$ref: "#/components/schemas/Seats"}
        left: {$ref: "#/components/schemas/PlayerIDs"}
        data: {$ref: "#/components/schemas/GameData"}

    Heartbeat:
      description: A missing field is empty.
      type: object
      properties:
        app: {type: string, description: The default is the realm's name.}
        name: {type: string}
        address: {type: string, description: "Where players connect, in any form."}
        region: {type: string}
        country: {type: string}
        category: {type: string}
        tags: {type: array, maxItems: 32, items: {type: string}}
        players: {type: integer, minimum: 0, maximum: 100000}
        maxPlayers: {type: integer, minimum: 0, maximum: 100000}
        official: {type: boolean}
        password: {type: boolean, description: Whether it has one.}
        map: {type: string}
        gameMode: {type: string}
    ServerStatus:
      allOf:
        - $ref: "#/components/schemas/Heartbeat"
        - type: object
          required: [id, seen, reserved]
          properties:
            id: {type: string}
            seen: {$ref: "#/components/schemas/Time"}
            reserved: {type: integer, description: The slots that are held for players.}
            matchId: {type: string, description: Present while a match has the whole server.}
            matchIds:
              type: array
              items: {type: string}
              description: Its games, oldest first. They are those of rooms that have found it, and that of `matchId`.
    HeartbeatAnswer:
      description: "`match` is the newest of the server's games."
      allOf:
        - $ref: "#/components/schemas/ServerStatus"
        - type: object
          properties:
            match: {$ref: "#/components/schemas/MatchStatus"}
            matchToken: {type: string, description: "Reads, finishes and backfills that match alone."}
            matchTokens: {type: object, description: The token of each of `matchIds`., additionalProperties: {type: string}}
    ServerClaims:
      description: What a server token lets a heartbeat say. A heartbeat may leave out the texts that are fixed here.
      type: object
      properties:
        app: {type: string, description: The only app. The default is the realm's name.}
        official: {type: boolean, description: The server may call itself official.}
        address: {type: string, description: The only address. The default is any.}
        region: {type: string, description: The only region. The default is any.}
        maxPlayers: {type: integer, minimum: 0, maximum: 100000, description: The most slots. The default is any number.}
        until: {$ref: "#/components/schemas/Time"}
    ServerTokenRequest:
      description: Give `for` or an `until` in the future, or neither for a token that lasts until it is revoked.
      allOf:
        - $ref: "#/components/schemas/ServerClaims"
        - type: object
          properties:
            for: {type: string, description: "A duration in d, h, m and s.", examples: [720h]}
    ServerGrant:
      allOf:
        - $ref: "#/components/schemas/ServerClaims"
        - {type: object, required: [serverId], properties: {serverId: {type: string}}}
    ServerToken:
      allOf:
        - $ref: "#/components/schemas/ServerGrant"
        - {type: object, required: [token], properties: {token: {type: string}}}
    ServerGrantPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ServerGrant"}}
        next: {$ref: "#/components/schemas/Cursor"}
    ServerPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ServerStatus"}}
        next: {$ref: "#/components/schemas/Cursor"}

    TicketRequest:
      type: object
      description: It has `mode` or `modes`.
      required: [players]
      properties:
        mode: {type: string}
        modes: {type: array, maxItems: 8, items: {type: string}, description: The ticket gets the first match that any of them makes.}
        noBackfill: {type: boolean, description: Keeps the ticket out of games that have begun.}
        version: {type: string, description: That of the players' game.}
        noFill: {type: boolean, description: Keeps strangers off the party's team.}
        players:
          type: array
          minItems: 1
          items:
            description: "`rating` is for modes whose algorithm is custom. `attributes` override the stored ones."
            type: object
            required: [id]
            properties:
              id: {type: string}
              data: {$ref: "#/components/schemas/PlayerData"}
              rating: {type: number}
              attributes: {$ref: "#/components/schemas/Attributes"}
    TicketStatus:
      type: object
      required: [id, mode, players, since, stage]
      properties:
        id: {type: string}
        mode: {type: string}
        modes: {type: array, items: {type: string}, description: "Set if it asked for several, of which `mode` is the first."}
        players: {$ref: "#/components/schemas/PlayerIDs"}
        since: {$ref: "#/components/schemas/Time"}
        stage: {type: string, enum: [queued, checking, starting, loading, playing, ended, timed-out, cancelled]}
        match: {$ref: "#/components/schemas/Match"}
        admissions:
          description: What each player needs in order to join, by id, while the game runs.
          type: object
          additionalProperties:
            type: object
            required: [data]
            properties:
              data: {$ref: "#/components/schemas/GameData"}
              joinToken: {type: string}

    EventType:
      type: string
      enum: [ticket.create, ticket.end, match.offer, match.decline, match.lapse, match.abort, match.start, match.cancel,
        match.backfill, match.leave, match.finish, match.revert, rating.change, rating.import, season.close, player.lock,
        player.unlock, player.kick, player.ban, player.unban, player.mute, player.unmute, player.update, player.erase,
        room.close, mode.pause, mode.resume, server.grant, server.revoke, realm.announce, match.report]
    Event:
      description: history.md has the fields of each type. Later versions may add types.
      allOf:
        - $ref: "#/components/schemas/Outcome"
        - type: object
          required: [id, number, at, type, realm, players]
          properties:
            id: {type: string, description: "Unique in the realm, and the cursor for the events that follow."}
            number: {type: integer, description: Counts the journal's events without gaps.}
            at: {$ref: "#/components/schemas/Time"}
            type: {$ref: "#/components/schemas/EventType"}
            realm: {type: string}
            players: {$ref: "#/components/schemas/PlayerIDs"}
            actor: {type: string, description: "Who asked for it: the name of one of `adminKeys`, `admin` for `adminKey`, `game-server`, `foyerctl`, or `players` for a result that they agreed on."}
            undone: {type: boolean, description: Set in the history if Redis has lost its commit.}
            mode: {type: string}
            matchId: {type: string}
            ticketId: {type: string}
            roomId: {type: string}
            serverId: {type: string}
            reason: {type: string}
            text: {type: string}
            until: {$ref: "#/components/schemas/Time"}
            count: {type: integer}
            region: {type: string}
            quality: {type: number}
            waitMs: {type: integer}
            durationMs: {type: integer}
            roles: {type: array, items: {type: string}, description: "Those that the `players` of a matched ticket got, in their order."}
            ticket: {$ref: "#/components/schemas/TicketDetails"}
            teams: {type: array, items: {$ref: "#/components/schemas/PlayerIDs"}}
            parties:
              type: array
              items:
                type: object
                required: [ticketId, players, waitMs]
                properties:
                  ticketId: {type: string}
                  players: {$ref: "#/components/schemas/PlayerIDs"}
                  waitMs: {type: integer}
            match: {$ref: "#/components/schemas/Match"}
            ending: {$ref: "#/components/schemas/Ending"}
            changes: {$ref: "#/components/schemas/Changes"}
            replaced: {$ref: "#/components/schemas/PlayerIDs"}
            backfilled: {$ref: "#/components/schemas/PlayerIDs"}
            teamSizes: {type: array, items: {type: integer}}
            pool: {type: string}
            season: {type: integer}
    TicketDetails:
      type: object
      required: [since, queues]
      properties:
        since: {$ref: "#/components/schemas/Time"}
        queues:
          type: array
          items:
            type: object
            required: [mode, ratings]
            properties:
              mode: {type: string}
              ratings: {type: array, description: In the order of the event's players., items: {type: number}}
        version: {type: string}
        noFill: {type: boolean}
        noBackfill: {type: boolean}
        attributes: {type: object, description: By player id., additionalProperties: {$ref: "#/components/schemas/Attributes"}}
    EventPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Event"}}
        next: {type: string, description: "Always set, so that a reader can ask again for what happens later."}
        missed: {type: integer, description: How many events after the cursor the journal no longer has.}
    HistoryPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Event"}}
        next: {$ref: "#/components/schemas/Cursor"}
    Key:
      type: object
      required: [name, scopes]
      properties:
        name: {type: string, description: "The `actor` of what the key does. It is `admin` for the `adminKey`."}
        scopes: {type: array, items: {type: string}}
    FoundPlayers:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [id, data]
            properties:
              id: {type: string}
              data: {$ref: "#/components/schemas/PlayerData"}
              connected: {type: boolean, description: They were found among the connected.}
              playedAt: {type: integer, format: int64, description: The end of the game in which they were found.}
        next: {$ref: "#/components/schemas/Cursor"}
        partial: {type: boolean, description: "Some of the connected players, or the history, could not be searched."}
    Waits:
      type: object
      required: [from, stepMs, groups]
      properties:
        from: {type: integer, format: int64, description: When the first step begins.}
        stepMs: {type: integer, format: int64}
        sampled: {type: boolean, description: "Some step had more tickets than were read, so the figures are estimates."}
        groups:
          type: array
          description: Up to 50 modes, roles or regions, the busiest first. A party counts once in each of its roles.
          items:
            type: object
            required: [name, total, steps]
            properties:
              name: {type: string}
              total: {$ref: "#/components/schemas/WaitFigures"}
              steps: {type: array, items: {$ref: "#/components/schemas/WaitFigures"}}
    WaitFigures:
      type: object
      required: [matched, unmatched, medianWaitMs, p90WaitMs]
      properties:
        matched: {type: integer, description: The tickets that ended in a game. The waits and the quality are theirs.}
        unmatched: {type: integer, description: Those that ended in any other way.}
        medianWaitMs: {type: integer}
        p90WaitMs: {type: integer, description: Nine in ten waited no longer.}
        quality: {type: number, description: The mean quality of their matches.}
    PlayerExport:
      type: object
      required: [player, standings, events]
      properties:
        player: {$ref: "#/components/schemas/PlayerRecords"}
        standings:
          type: array
          description: Their rows of closed seasons in the history.
          items: {$ref: "#/components/schemas/FinalStanding"}
        events:
          type: array
          description: "Newest first from the history; or, without one, oldest first from the journal."
          items: {$ref: "#/components/schemas/Event"}
    PlayerRecords:
      allOf:
        - $ref: "#/components/schemas/PlayerStatus"
        - type: object
          required: [pools]
          properties:
            pools:
              type: object
              description: "The stored ratings, also of pools that no mode uses any more."
              additionalProperties:
                allOf:
                  - $ref: "#/components/schemas/Rating"
                  - type: object
                    properties:
                      name: {type: string, description: What the leaderboards show.}
                      seasons: {type: object, description: The final rating of each closed season., additionalProperties: {type: number}}
            invites: {type: array, description: As protocol.md has them., items: {type: object}}
            storedAttributes: {$ref: "#/components/schemas/Attributes"}
            result: {type: object, description: "Of their last game, as protocol.md has it."}

    Standing:
      type: object
      required: [season, rating, games, ranked]
      properties:
        season: {type: integer}
        rating: {type: number}
        games: {type: integer, description: In this season.}
        playedAt: {$ref: "#/components/schemas/Time"}
        rank: {type: integer, description: Absent until they are ranked.}
        tier: {type: string}
        placementGames: {type: integer, description: How many more games they need in order to be ranked.}
        ranked: {type: integer, description: How many players are.}
    LeaderboardRow:
      type: object
      required: [rank, playerId, rating, games]
      properties:
        rank: {type: integer, description: Equal ratings share one.}
        playerId: {type: string}
        data: {$ref: "#/components/schemas/PlayerData"}
        rating: {type: number}
        games: {type: integer, description: In that season.}
        tier: {type: string}
    Leaderboard:
      type: object
      required: [items, season, ranked]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/LeaderboardRow"}}
        next: {$ref: "#/components/schemas/Cursor"}
        season: {type: integer}
        ranked: {type: integer, description: How many players the whole leaderboard has.}
    FinalStanding:
      allOf:
        - $ref: "#/components/schemas/LeaderboardRow"
        - {type: object, required: [pool, season], properties: {pool: {type: string}, season: {type: integer}}}
    Season:
      type: object
      required: [pool, season, closedAt, ranked]
      properties:
        pool: {type: string}
        season: {type: integer}
        closedAt: {$ref: "#/components/schemas/Time"}
        ranked: {type: integer, description: The players in its final standings.}
    Reversal:
      description: "`changes` are what this call did, so a repeat has none."
      type: object
      required: [matchId, at]
      properties:
        matchId: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        changes: {$ref: "#/components/schemas/Changes"}

    StartEvent:
      type: object
      required: [type, match, matchToken]
      properties:
        type: {type: string, enum: [match.start]}
        match: {$ref: "#/components/schemas/Match"}
        matchToken: {type: string, description: "Reads, finishes and backfills this match alone."}
    Start:
      description: >-
        What players need in order to join. A player gets their own entry of `players`, or else `data`. If both are
        objects, the player gets the fields of both, and their own win.
      type: object
      properties:
        data: {$ref: "#/components/schemas/GameData"}
        players: {type: object, additionalProperties: {$ref: "#/components/schemas/GameData"}}
        region: {type: string, description: Moves the match to one of its `otherRegions`. Any other value is ignored.}
    CancelEvent:
      type: object
      required: [type, match]
      properties:
        type: {type: string, enum: [match.cancel]}
        match: {$ref: "#/components/schemas/Match"}
    FinishEvent:
      allOf:
        - $ref: "#/components/schemas/Result"
        - type: object
          required: [type]
          properties:
            type: {type: string, enum: [match.finish]}
    AdmitRequest:
      type: object
      required: [type, realm, method, address]
      properties:
        type: {type: string, enum: [player.admit]}
        realm: {type: string}
        method: {type: string, enum: [guest, jwt, steam, token], description: How the player signs in.}
        playerId: {type: string}
        name: {type: string, description: The name that the sign-in vouches for.}
        askedName: {type: string, description: The name that the client asks for.}
        attributes: {$ref: "#/components/schemas/Attributes"}
        ratings: {$ref: "#/components/schemas/CustomRatings"}
        steam:
          type: object
          properties:
            steamId: {type: string}
            ownerSteamId: {type: string}
            vacBanned: {type: boolean}
            appId: {type: integer}
        token: {type: string, description: "The player's token, unread, with `checksTokens`."}
        address: {type: string, description: The player's IP address.}
        version: {type: string, description: That of the player's game.}
    AdmitAnswer:
      description: "`name`, `attributes` and `ratings`, where given, replace those of the sign-in."
      type: object
      required: [allow]
      properties:
        allow: {type: boolean}
        reason: {type: string, description: Shown to a player who is refused.}
        playerId: {type: string, description: "Whose the token is, with `checksTokens`."}
        name: {type: string}
        attributes: {$ref: "#/components/schemas/Attributes"}
        ratings: {$ref: "#/components/schemas/CustomRatings"}
    PermitRequest:
      type: object
      required: [type, realm, playerId, request]
      properties:
        type: {type: string, enum: [player.request]}
        realm: {type: string}
        playerId: {type: string}
        request: {type: object, description: As the player sent it., additionalProperties: true}
        invite:
          description: The invite that an `invite/accept` names.
          type: object
          required: [from, target, targetId]
          properties:
            from: {type: string}
            target: {type: string, enum: [party, room, game]}
            targetId: {type: string, description: "Of the party, the room or the match."}
    PermitAnswer:
      type: object
      required: [allow]
      properties:
        allow: {type: boolean}
        reason: {type: string, description: Shown to a player who is refused.}
        request: {type: object, description: Fields to lay over those of an allowed request., additionalProperties: true}
    CustomRatings:
      description: By mode or pool, for those whose algorithm is custom.
      type: object
      additionalProperties: {type: [number, "null"]}
    RealmStatus:
      type: object
      required: [realm, shard, now, players, rooms, games, gateways, matchers, queues, redis]
      properties:
        realm: {type: string}
        shard: {type: string, description: The Redis that holds the realm.}
        now: {type: integer, format: int64}
        players: {type: integer, description: Those who are connected.}
        rooms: {type: integer}
        games: {type: integer}
        gateways: {type: array, items: {$ref: "#/components/schemas/GatewayStatus"}}
        matchers: {type: array, items: {$ref: "#/components/schemas/Process"}}
        queues: {type: array, items: {$ref: "#/components/schemas/QueueStatus"}}
        redis: {$ref: "#/components/schemas/RedisStatus"}
        history:
          description: Absent if the realm has none.
          type: object
          required: [database, lagMs]
          properties:
            database: {type: string, description: "Where it is, without any secret."}
            lagMs: {type: integer, description: The age of the last moment up to which it has every event.}
        eventsWaiting: {type: integer, description: "The journal's events that the backend has yet to take, if any."}
    RedisStatus:
      type: object
      required: [usedBytes, maxBytes, full]
      properties:
        usedBytes: {type: integer, format: int64, description: "Of all that this Redis holds, or 0 if it does not say."}
        maxBytes: {type: integer, format: int64, description: "Its maxmemory, or 0 for none."}
        full: {type: boolean, description: New work is turned away for want of memory.}
        refusal: {type: string, description: "What Redis answers to a write, if it refuses all of them."}
    Process:
      type: object
      required: [id, name, config]
      properties:
        id: {type: string}
        name: {type: string, description: Its host's name.}
        config: {type: string, description: A digest of its rules.}
    GatewayStatus:
      allOf:
        - $ref: "#/components/schemas/Process"
        - type: object
          required: [players, draining, seen]
          properties:
            players: {type: integer}
            draining: {type: boolean}
            seen: {type: integer, format: int64, description: When it last renewed its lease.}
    QueueStatus:
      type: object
      required: [mode, leader, paused, size, meanWaitMs, longestWaitMs, matchesPerMinute, matchedWaitMs, quality]
      properties:
        mode: {type: string}
        leader: {type: string, description: "A matcher's id, or empty while the mode has none."}
        paused: {type: boolean}
        size: {type: integer, description: The tickets that can be matched now.}
        meanWaitMs: {type: integer}
        longestWaitMs: {type: integer}
        ratings:
          description: Absent while the queue is empty.
          type: object
          required: [lowest, median, highest, histogram]
          properties:
            lowest: {type: number}
            median: {type: number}
            highest: {type: number}
            histogram: {type: array, items: {type: integer}, description: Tickets in equal steps from lowest to highest.}
        sampled: {type: boolean, description: "The mean wait and the ratings are those of a sample of up to 2,000 tickets."}
        matchesPerMinute: {type: number}
        matchedWaitMs: {type: integer, description: The mean wait of the tickets matched in about the last minute.}
        quality: {type: number, description: The mean quality of those matches.}
    RatingRequest:
      type: object
      required: [type, realm, playerId, mode]
      properties:
        type: {type: string, enum: [player.rating]}
        realm: {type: string}
        playerId: {type: string}
        mode: {type: string}
    RatingAnswer:
      type: object
      required: [rating]
      properties:
        rating: {type: number}
