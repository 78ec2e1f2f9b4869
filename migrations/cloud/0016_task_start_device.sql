-- Where a task ran, by its host's account.
ALTER TABLE task_start ADD COLUMN app TEXT;
ALTER TABLE task_start ADD COLUMN platform TEXT;
ALTER TABLE task_start ADD COLUMN device TEXT;
