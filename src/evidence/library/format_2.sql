-- Chinese has no spaces, so a text with any is also indexed by its pairs of characters.
-- `han_terms` is crossexam's own function; it gives NULL for any other text.
CREATE VIRTUAL TABLE passage_pairs USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
INSERT INTO passage_pairs (rowid, terms)
    SELECT id, han_terms(concat_ws(' ', title, text)) AS terms FROM passages WHERE terms IS NOT NULL;
CREATE TRIGGER passage_pairs_added AFTER INSERT ON passages WHEN han_terms(concat_ws(' ', new.title, new.text)) IS NOT NULL BEGIN
    INSERT INTO passage_pairs (rowid, terms) VALUES (new.id, han_terms(concat_ws(' ', new.title, new.text)));
END;
CREATE TRIGGER passage_pairs_removed AFTER DELETE ON passages BEGIN
    DELETE FROM passage_pairs WHERE rowid = old.id;
END;

CREATE VIRTUAL TABLE fact_check_pairs USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
INSERT INTO fact_check_pairs (rowid, terms) SELECT id, han_terms(claim) AS terms FROM fact_checks WHERE terms IS NOT NULL;
CREATE TRIGGER fact_check_pairs_added AFTER INSERT ON fact_checks WHEN han_terms(new.claim) IS NOT NULL BEGIN
    INSERT INTO fact_check_pairs (rowid, terms) VALUES (new.id, han_terms(new.claim));
END;
CREATE TRIGGER fact_check_pairs_removed AFTER DELETE ON fact_checks BEGIN
    DELETE FROM fact_check_pairs WHERE rowid = old.id;
END;
