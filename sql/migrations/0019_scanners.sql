-- Each scan can be told from the other scans of its code. See check.ScanRow.
ALTER TABLE sverka.scans
    ADD scan_id    text    NOT NULL DEFAULT '',
    ADD scanned_by text    NOT NULL DEFAULT '',
    ADD set_aside  boolean NOT NULL DEFAULT false;
