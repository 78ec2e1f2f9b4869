-- One row. `holder` alone exports traces until lease_until. The round of all tasks, in the order
-- of task_by_age, goes on after (created_at, task_id); NULL is before the first.
CREATE TABLE trace_export (
    holder      TEXT,
    lease_until BIGINT NOT NULL,
    created_at  BIGINT,
    task_id     TEXT
);
INSERT INTO trace_export (lease_until) VALUES (0);

-- What the collector has of a task. `sent` holds 8 bytes for each span, and `state` is what the
-- task was like when nothing was left to send. If the collector has refused a span since
-- refused_at, the task rests until retry_at.
CREATE TABLE trace_mark (
    task_id    TEXT  PRIMARY KEY,
    state      TEXT,
    sent       BYTEA NOT NULL,
    refused_at BIGINT,
    retry_at   BIGINT
);
