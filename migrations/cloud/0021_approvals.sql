-- The host's two events.
CREATE TABLE approval_request (
    task_id          TEXT    NOT NULL,
    step_index       INTEGER NOT NULL,
    request_id       TEXT    NOT NULL,
    action           TEXT    NOT NULL,
    reason           TEXT    NOT NULL,
    irreversible     BOOLEAN NOT NULL,
    target_label     TEXT,
    target_x         INTEGER,
    target_y         INTEGER,
    target_width     INTEGER,
    target_height    INTEGER,
    purpose          TEXT,
    expected_outcome TEXT,
    page             TEXT,
    screen           TEXT,
    timeout_seconds  BIGINT  NOT NULL,
    requested_at     BIGINT,
    PRIMARY KEY (task_id, step_index)
);

CREATE TABLE approval_answer (
    task_id     TEXT    NOT NULL,
    step_index  INTEGER NOT NULL,
    ruling      TEXT    NOT NULL,
    answered_by TEXT,
    note        TEXT,
    answered_at BIGINT,
    PRIMARY KEY (task_id, step_index)
);

-- A request as it stands now, by the cloud's clock. The answer is an operator's, until the host
-- reports the one that it went by.
CREATE TABLE approval (
    task_id     TEXT    NOT NULL,
    step_index  INTEGER NOT NULL,
    opened_at   BIGINT  NOT NULL,
    expires_at  BIGINT  NOT NULL,
    ruling      TEXT,
    answered_by TEXT,
    note        TEXT,
    answered_at BIGINT,
    PRIMARY KEY (task_id, step_index)
);
CREATE INDEX approval_unanswered ON approval (opened_at, task_id) WHERE ruling IS NULL;

-- An encoded whytap.v1.TaskOptions. A task that has any also has the label '+options', which no
-- device can be given by hand.
ALTER TABLE task ADD COLUMN options BYTEA;
