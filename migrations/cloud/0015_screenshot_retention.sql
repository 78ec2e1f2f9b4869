-- Retention has removed the task's screenshots, and no record has arrived since.
ALTER TABLE task ADD COLUMN screenshots_removed BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX task_with_screenshots ON task (status, created_at) WHERE NOT screenshots_removed;
