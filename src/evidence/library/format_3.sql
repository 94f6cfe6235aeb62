-- Both are JSON, or NULL: where in its file a passage stands, and the claims that its page rules on.
ALTER TABLE passages ADD COLUMN locator TEXT;
ALTER TABLE passages ADD COLUMN claim_reviews TEXT;

-- Imported ratings that were sentences could be labelled true for holding that word. A signed one has its desk's label.
UPDATE fact_checks SET label = rating_label(rating) WHERE publisher NOT LIKE 'Your desk%';
