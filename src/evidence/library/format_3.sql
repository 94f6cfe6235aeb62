-- Both are JSON, or NULL: where in its file a passage stands, and the claims that its page rules on.
ALTER TABLE passages ADD COLUMN locator TEXT;
ALTER TABLE passages ADD COLUMN claim_reviews TEXT;

-- Imported ratings that were sentences could be labelled true for holding that word. A signed one has its desk's label.
UPDATE fact_checks SET label = rating_label(rating) WHERE publisher NOT LIKE 'Your desk%';

-- A session that was signed again after its folder had moved was counted twice. Its file's name is its id.
DELETE FROM sources WHERE id IN (SELECT source FROM fact_checks WHERE publisher LIKE 'Your desk%') AND id NOT IN (
    SELECT max(source) FROM fact_checks JOIN sources ON sources.id = source
    WHERE publisher LIKE 'Your desk%' GROUP BY last_part(path), claim
);
