-- The counts are those of the run's rows in case_result.
CREATE TABLE suite_run (
    project      TEXT    NOT NULL,
    run_id       TEXT    NOT NULL,
    suite        TEXT    NOT NULL,
    fleet        BOOLEAN NOT NULL,
    started_at   BIGINT,
    finished_at  BIGINT,
    interrupted  BOOLEAN NOT NULL DEFAULT FALSE,
    submitted_by TEXT    NOT NULL,
    created_at   BIGINT  NOT NULL,
    passed       INTEGER NOT NULL DEFAULT 0,
    failed       INTEGER NOT NULL DEFAULT 0,
    errors       INTEGER NOT NULL DEFAULT 0,
    skipped      INTEGER NOT NULL DEFAULT 0,
    flaky        INTEGER NOT NULL DEFAULT 0,
    healed       INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (project, run_id)
);
CREATE INDEX suite_run_by_project ON suite_run (project, created_at, run_id);
CREATE INDEX suite_run_by_suite ON suite_run (project, suite, created_at, run_id);
CREATE INDEX suite_run_by_age ON suite_run (created_at);

-- suite and created_at are the run's, so that a history is read from an index.
CREATE TABLE case_result (
    project          TEXT    NOT NULL,
    run_id           TEXT    NOT NULL,
    case_index       INTEGER NOT NULL,
    suite            TEXT    NOT NULL,
    created_at       BIGINT  NOT NULL,
    name             TEXT    NOT NULL,
    variant          TEXT    NOT NULL,
    outcome          TEXT    NOT NULL,
    flaky            BOOLEAN NOT NULL,
    healed           BOOLEAN NOT NULL,
    task_id          TEXT    NOT NULL,
    earlier_task_ids TEXT    NOT NULL,
    device           TEXT    NOT NULL,
    duration_ms      BIGINT  NOT NULL,
    failed_step      INTEGER NOT NULL,
    flow_file        TEXT    NOT NULL,
    flow_line        BIGINT  NOT NULL,
    PRIMARY KEY (project, run_id, case_index)
);
CREATE INDEX case_result_by_suite ON case_result (project, suite, created_at);
CREATE INDEX case_result_by_case ON case_result (project, suite, name, created_at);
CREATE INDEX case_result_passed ON case_result (project, suite, name, variant, created_at)
WHERE outcome = 'passed';
