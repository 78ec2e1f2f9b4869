-- A token stops working at expires_at. One that was rotated is revoked, which frees its name, but
-- goes on working until overlap_until.
ALTER TABLE token ADD COLUMN expires_at BIGINT;
ALTER TABLE token ADD COLUMN overlap_until BIGINT;
