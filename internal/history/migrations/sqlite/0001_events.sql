-- docs/history.md describes the tables and views. Once released, a migration never changes.

-- +goose Up

-- Writers take turns by updating the one row, so events become visible in the order of seq.
CREATE TABLE history (id TEXT NOT NULL, next_seq INTEGER NOT NULL);
INSERT INTO history VALUES (lower(hex(randomblob(16))), 1);

-- How far each journal has been stored. A realm has a new one each time that Redis loses it whole.
CREATE TABLE journals (
    realm TEXT NOT NULL,
    journal TEXT NOT NULL,
    last_id TEXT NOT NULL,
    last_number INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    PRIMARY KEY (realm, journal)
);

CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    realm TEXT NOT NULL,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    match_id TEXT,
    undone BOOLEAN NOT NULL DEFAULT FALSE,
    data TEXT NOT NULL
);
CREATE INDEX events_by_time ON events (at);
CREATE INDEX results_by_match ON events (match_id) WHERE type = 'match.finish' OR type = 'match.revert';
-- The dashboard's charts count tickets from this index alone.
CREATE INDEX tickets_by_time ON events (realm, at) WHERE type = 'ticket.end' AND NOT undone;

CREATE TABLE event_players (
    realm TEXT NOT NULL,
    player_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (player_id, realm, seq)
) WITHOUT ROWID;

-- copy_from is the leaderboard's cursor while the standings are being copied, and then NULL.
CREATE TABLE seasons (
    realm TEXT NOT NULL,
    pool TEXT NOT NULL,
    season INTEGER NOT NULL,
    closed_at INTEGER NOT NULL,
    copy_from TEXT,
    PRIMARY KEY (realm, pool, season)
);

CREATE TABLE standings (
    realm TEXT NOT NULL,
    pool TEXT NOT NULL,
    season INTEGER NOT NULL,
    player_id TEXT NOT NULL,
    name TEXT NOT NULL,
    rank INTEGER NOT NULL,
    rating REAL NOT NULL,
    games INTEGER NOT NULL,
    tier TEXT NOT NULL,
    PRIMARY KEY (player_id, realm, pool, season)
) WITHOUT ROWID;

CREATE VIEW tickets AS
SELECT seq, realm, at AS ended_at, data->>'ticketId' AS ticket_id, data->>'mode' AS mode, data->>'reason' AS ending,
    json_array_length(data->'players') AS players, coalesce(data->>'waitMs', 0) AS wait_ms,
    match_id, data->>'region' AS region, data->>'quality' AS quality
FROM events WHERE type = 'ticket.end' AND NOT undone;

-- A game that was finished after it had timed out has two events, of which the last counts.
CREATE VIEW matches AS
SELECT seq, realm, at AS ended_at, match_id, data->>'mode' AS mode, data->>'ending' AS ending, data->>'roomId' AS room_id,
    data->>'region' AS region, data->>'quality' AS quality, data->>'durationMs' AS duration_ms,
    json_array_length(data->'players') AS players,
    EXISTS (
        SELECT 1 FROM events r WHERE r.type = 'match.revert' AND r.match_id = e.match_id AND r.realm = e.realm AND r.seq > e.seq AND NOT r.undone
    ) AS reverted
FROM events e WHERE type = 'match.finish' AND NOT undone AND (data->>'ending' = 'finished' OR NOT EXISTS (
    SELECT 1 FROM events l WHERE l.type = 'match.finish' AND l.match_id = e.match_id AND l.realm = e.realm AND l.seq > e.seq AND NOT l.undone
));

CREATE VIEW match_players AS
SELECT m.seq, m.realm, m.ended_at, m.match_id, m.mode, p.value->>'id' AS player_id, p.value->'data'->>'name' AS name,
    t.key AS team, e.data->'ranks'->>t.key AS rank,
    p.value->>'role' AS role, p.value->>'rating' AS rating
FROM matches m JOIN events e ON e.seq = m.seq,
    json_each(e.data, '$.match.teams') t, json_each(t.value, '$.players') p;

CREATE VIEW rating_changes AS
SELECT seq, realm, at, data->>'pool' AS pool, data->>'season' AS season, c.key AS player_id, match_id,
    CASE e.type WHEN 'match.finish' THEN 'result' WHEN 'match.revert' THEN 'revert' ELSE data->>'reason' END AS cause,
    c.value->>'$.before.rating' AS rating_before, c.value->>'$.after.rating' AS rating_after
FROM events e, json_each(data, '$.changes') c
WHERE e.type IN ('match.finish', 'match.revert', 'rating.change') AND NOT undone;
