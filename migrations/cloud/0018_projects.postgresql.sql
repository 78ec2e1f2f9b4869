-- The expression is KIND in cloud-service/store/claim.c. Labels are hashed, because they can be
-- longer than an index entry.
CREATE INDEX task_by_kind ON task (
    ((project || ' ' || split_part(labels, '"', 2) || ' ' || platform || ' '
      || hashtextextended(labels, 0)::text) COLLATE "C"),
    created_at, task_id)
WHERE status = 'queued' AND claim_id IS NULL;

-- Rows are only ever added.
CREATE TABLE audit_event (
    id          BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project     TEXT   NOT NULL,
    happened_at BIGINT NOT NULL,
    actor       TEXT   NOT NULL,
    action      TEXT   NOT NULL,
    subject     TEXT   NOT NULL,
    detail      TEXT   NOT NULL
);
CREATE INDEX audit_by_project ON audit_event (project, id);
CREATE INDEX audit_by_subject ON audit_event (project, subject, id);

-- Until the new columns have statistics, the planner takes every project to be tiny.
ANALYZE task (project);
ANALYZE decision_search (project);
