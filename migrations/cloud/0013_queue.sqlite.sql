-- The expression is KIND in cloud-service/store/claim.c.
CREATE INDEX task_by_kind ON task (
    coalesce(json_extract(labels, '$[0]'), '') || ' ' || platform || ' ' || labels,
    created_at, task_id)
WHERE status = 'queued' AND claim_id IS NULL;
