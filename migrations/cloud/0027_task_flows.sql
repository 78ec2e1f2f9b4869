-- An encoded whytap.v1.TaskFlow. The row is deleted soon after its task leaves the queue.
CREATE TABLE task_flow (
    task_id TEXT  PRIMARY KEY,
    body    BYTEA NOT NULL
);

CREATE TABLE flow_report (
    task_id     TEXT    PRIMARY KEY,
    failed_step INTEGER NOT NULL,
    flow_file   TEXT,
    flow_line   BIGINT  NOT NULL,
    screen      TEXT,
    healed      BOOLEAN NOT NULL,
    recordings  BYTEA
);
