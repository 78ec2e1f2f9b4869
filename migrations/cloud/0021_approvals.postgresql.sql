ALTER TABLE approval_request ALTER task_id TYPE TEXT COLLATE "C";
ALTER TABLE approval_answer ALTER task_id TYPE TEXT COLLATE "C";
ALTER TABLE approval ALTER task_id TYPE TEXT COLLATE "C";
