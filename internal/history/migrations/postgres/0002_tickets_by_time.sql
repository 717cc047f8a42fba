-- +goose Up

-- The dashboard's charts read the first tickets of each step in time, and count the rest from this index alone.
CREATE INDEX tickets_by_time ON events (realm, at) WHERE type = 'ticket.end' AND NOT undone;
