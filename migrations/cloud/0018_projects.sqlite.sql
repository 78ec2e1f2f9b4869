-- The expression is KIND in cloud-service/store/claim.c.
CREATE INDEX task_by_kind ON task (
    project || ' ' || coalesce(json_extract(labels, '$[0]'), '') || ' ' || platform || ' ' || labels,
    created_at, task_id)
WHERE status = 'queued' AND claim_id IS NULL;

-- Rows are only ever added.
CREATE TABLE audit_event (
    id          INTEGER PRIMARY KEY,
    project     TEXT   NOT NULL,
    happened_at BIGINT NOT NULL,
    actor       TEXT   NOT NULL,
    action      TEXT   NOT NULL,
    subject     TEXT   NOT NULL,
    detail      TEXT   NOT NULL
);
CREATE INDEX audit_by_project ON audit_event (project, id);
CREATE INDEX audit_by_subject ON audit_event (project, subject, id);
