-- So that finding the claims that have run out does not read the whole queue.
CREATE INDEX task_by_claim_end ON task (status, lease_until)
WHERE status = 'queued' AND lease_until IS NOT NULL;

-- One row. While `paused` is set, no task is claimed or started.
CREATE TABLE queue_state (
    paused BOOLEAN NOT NULL
);
INSERT INTO queue_state VALUES (FALSE);

-- A task that is still queued at this time fails.
ALTER TABLE task ADD COLUMN start_by BIGINT;
CREATE INDEX task_by_start_by ON task (status, start_by)
WHERE status = 'queued' AND start_by IS NOT NULL;
