-- A project is a name. What was stored before there were projects is in 'default'.
ALTER TABLE token ADD COLUMN project TEXT NOT NULL DEFAULT 'default';
ALTER TABLE host ADD COLUMN project TEXT NOT NULL DEFAULT 'default';
ALTER TABLE task ADD COLUMN project TEXT NOT NULL DEFAULT 'default';
ALTER TABLE decision_search ADD COLUMN project TEXT NOT NULL DEFAULT 'default';

-- The name of the token that submitted the task, or empty.
ALTER TABLE task ADD COLUMN submitted_by TEXT NOT NULL DEFAULT '';

-- A caller's lists read only its project. task_by_age and task_by_status serve the background jobs.
DROP INDEX task_by_host;
CREATE INDEX task_by_host ON task (project, host, created_at, task_id);
CREATE INDEX task_by_project ON task (project, created_at, task_id);
CREATE INDEX task_by_project_status ON task (project, status, created_at, task_id);
CREATE INDEX decision_by_project ON decision_search (project, id);

-- Each engine makes it again, with the project first.
DROP INDEX task_by_kind;
