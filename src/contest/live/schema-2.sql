-- Counts the changes to what the board shows, so that any other write leaves the board as it is.
ALTER TABLE contest ADD COLUMN board_changes INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER board_update AFTER UPDATE OF verdict, disqualified, mark ON submissions
WHEN 'accepted' IN (old.verdict, new.verdict)
    AND (old.verdict, old.disqualified, old.mark) IS NOT (new.verdict, new.disqualified, new.mark)
BEGIN
    UPDATE contest SET board_changes = board_changes + 1;
END;

CREATE TRIGGER board_delete AFTER DELETE ON submissions
BEGIN
    UPDATE contest SET board_changes = board_changes + 1;
END;
