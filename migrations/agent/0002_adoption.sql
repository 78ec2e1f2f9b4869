-- The sender from which another took the task over, and to which it goes back if the cloud turns out
-- to have it as another host's. NULL if it has never moved, and empty once it has gone back.
ALTER TABLE task ADD COLUMN former_sender TEXT;
