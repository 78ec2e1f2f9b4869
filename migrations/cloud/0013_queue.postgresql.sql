-- The expression is KIND in cloud-service/store/claim.c. Labels are hashed, because they can be
-- longer than an index entry.
CREATE INDEX task_by_kind ON task (
    ((split_part(labels, '"', 2) || ' ' || platform || ' ' || hashtextextended(labels, 0)::text) COLLATE "C"),
    created_at, task_id)
WHERE status = 'queued' AND claim_id IS NULL;
