-- A task's limits, checks and origin. A body is an encoded whytap.journal.v1.TaskSpec. A task that
-- an earlier version started has no row.
CREATE TABLE task_spec (
    task_id TEXT PRIMARY KEY,
    body    BLOB NOT NULL
);
