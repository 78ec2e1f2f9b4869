-- To log an event, insert its type and its data, which is a JSON object.
CREATE TABLE webhook_event (
    id         TEXT    PRIMARY KEY DEFAULT md5(random()::text || clock_timestamp()::text),
    type       TEXT    NOT NULL,
    data       TEXT    NOT NULL,
    created_at BIGINT  NOT NULL DEFAULT whytap_now(),
    due_at     BIGINT  NOT NULL DEFAULT 0,
    attempts   INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX webhook_event_by_due ON webhook_event (due_at, created_at);

CREATE FUNCTION whytap_skip_unwanted_event() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT wanted_until FROM webhook_state) < new.created_at THEN
        RETURN NULL;
    END IF;
    RETURN new;
END
$$;

CREATE TRIGGER webhook_event_unwanted BEFORE INSERT ON webhook_event
FOR EACH ROW EXECUTE FUNCTION whytap_skip_unwanted_event();

CREATE FUNCTION whytap_log_task_finished() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO webhook_event (type, data) VALUES ('task.finished', json_build_object(
        'project', new.project, 'task_id', new.task_id, 'status', new.status,
        'verified', new.verified, 'host', nullif(new.host, ''),
        'submitted_by', nullif(new.submitted_by, ''))::text);
    RETURN NULL;
END
$$;

-- An import also takes a task through 'running'. That task has its finished_at already or, if it
-- is lost, gets its old heard_at back.
CREATE TRIGGER task_finished AFTER UPDATE OF status ON task FOR EACH ROW
WHEN (new.status <> old.status AND old.finished_at IS NULL
      AND (new.status IN ('succeeded', 'failed', 'cancelled', 'error')
           OR (new.status = 'lost' AND new.heard_at IS NOT DISTINCT FROM old.heard_at)))
EXECUTE FUNCTION whytap_log_task_finished();

CREATE FUNCTION whytap_log_approval_waiting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO webhook_event (type, data)
    SELECT 'approval.waiting', json_build_object(
        'project', project, 'task_id', task_id, 'step_index', new.step_index, 'host', host,
        'submitted_by', nullif(submitted_by, ''),
        'timeout_seconds', (new.expires_at - new.opened_at + 500000) / 1000000)::text
    FROM task WHERE task_id = new.task_id AND status = 'running' AND finished_at IS NULL;
    RETURN NULL;
END
$$;

CREATE TRIGGER approval_waiting AFTER INSERT ON approval FOR EACH ROW WHEN (new.expires_at > new.opened_at)
EXECUTE FUNCTION whytap_log_approval_waiting();
