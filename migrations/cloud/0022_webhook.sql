-- What the webhook has yet to be told. Each engine adds the table webhook_event, and the triggers
-- that fill it in the transaction of each change, whichever statement makes that change.
--
-- One row. A service that has a webhook keeps wanted_until a day ahead. Past it, no event is logged.
CREATE TABLE webhook_state (
    wanted_until BIGINT NOT NULL
);
INSERT INTO webhook_state VALUES (0);
