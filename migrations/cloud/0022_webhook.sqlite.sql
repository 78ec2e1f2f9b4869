-- To log an event, insert its type and its data, which is a JSON object. The time is not from
-- whytap_now(), which other programs that open the file lack.
CREATE TABLE webhook_event (
    id         TEXT    PRIMARY KEY DEFAULT (lower(hex(randomblob(16)))),
    type       TEXT    NOT NULL,
    data       TEXT    NOT NULL,
    created_at BIGINT  NOT NULL
               DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000000 AS INTEGER)),
    due_at     BIGINT  NOT NULL DEFAULT 0,
    attempts   INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX webhook_event_by_due ON webhook_event (due_at, created_at);

CREATE TRIGGER webhook_event_unwanted BEFORE INSERT ON webhook_event
WHEN (SELECT wanted_until FROM webhook_state) < new.created_at BEGIN
    SELECT RAISE(IGNORE);
END;

-- An import also takes a task through 'running'. That task has its finished_at already or, if it
-- is lost, gets its old heard_at back.
CREATE TRIGGER task_finished AFTER UPDATE OF status ON task
WHEN new.status <> old.status AND old.finished_at IS NULL
     AND (new.status IN ('succeeded', 'failed', 'cancelled', 'error')
          OR (new.status = 'lost' AND new.heard_at IS old.heard_at)) BEGIN
    INSERT INTO webhook_event (type, data) VALUES ('task.finished', json_object(
        'project', new.project, 'task_id', new.task_id, 'status', new.status,
        'verified', json(CASE WHEN new.verified THEN 'true' ELSE 'false' END),
        'host', nullif(new.host, ''), 'submitted_by', nullif(new.submitted_by, '')));
END;

CREATE TRIGGER approval_waiting AFTER INSERT ON approval WHEN new.expires_at > new.opened_at BEGIN
    INSERT INTO webhook_event (type, data)
    SELECT 'approval.waiting', json_object(
        'project', project, 'task_id', task_id, 'step_index', new.step_index, 'host', host,
        'submitted_by', nullif(submitted_by, ''),
        'timeout_seconds', (new.expires_at - new.opened_at + 500000) / 1000000)
    FROM task WHERE task_id = new.task_id AND status = 'running' AND finished_at IS NULL;
END;
