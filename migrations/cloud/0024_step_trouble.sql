ALTER TABLE step_result ADD COLUMN target_beside TEXT;

-- The condition is that of FIRST_FAILED in cloud-service/store/schema.c.
CREATE INDEX step_result_failed ON step_result (task_id, step_index)
WHERE NOT success OR incident IS NOT NULL;
