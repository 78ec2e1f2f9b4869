-- So that finding the claims that have run out does not read the whole queue.
CREATE INDEX task_by_claim_end ON task (status, lease_until)
WHERE status = 'queued' AND lease_until IS NOT NULL;

-- One row. While `paused` is set, no task is claimed or started.
CREATE TABLE queue_state (
    paused BOOLEAN NOT NULL
);
INSERT INTO queue_state VALUES (FALSE);
