-- Whether checks that do not depend on the model held when the task ended.
ALTER TABLE task ADD COLUMN verified BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE task_finish ADD COLUMN verified BOOLEAN NOT NULL DEFAULT FALSE;
