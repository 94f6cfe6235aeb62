-- Every row comes from a source, and goes when it does.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    -- Changes with the file's content, so that an unchanged file is not read again.
    stamp TEXT NOT NULL
);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    text TEXT NOT NULL,
    title TEXT,
    url TEXT,
    date TEXT,
    publisher TEXT,
    origin TEXT NOT NULL,
    -- A fingerprint of the name of the encoder that made the embedding.
    encoder TEXT NOT NULL,
    -- One signed byte a dimension, at any scale.
    embedding BLOB NOT NULL
);
CREATE INDEX passages_by_source ON passages (source);
CREATE VIRTUAL TABLE passage_words USING fts5 (title, text, content = passages, content_rowid = id, tokenize = 'porter unicode61');
CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO passage_words (rowid, title, text) VALUES (new.id, new.title, new.text);
END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO passage_words (passage_words, rowid, title, text) VALUES ('delete', old.id, old.title, old.text);
END;

CREATE TABLE fact_checks (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    claim TEXT NOT NULL,
    rating TEXT NOT NULL,
    label TEXT,
    publisher TEXT NOT NULL,
    url TEXT,
    date TEXT,
    -- Where the claim was published. It is set only for a verdict that a person signed here.
    signed_domain TEXT
);
CREATE INDEX fact_checks_by_source ON fact_checks (source);
CREATE INDEX fact_checks_by_domain ON fact_checks (signed_domain);
CREATE VIRTUAL TABLE fact_check_words USING fts5 (claim, content = fact_checks, content_rowid = id, tokenize = 'porter unicode61');
CREATE TRIGGER fact_check_added AFTER INSERT ON fact_checks BEGIN
    INSERT INTO fact_check_words (rowid, claim) VALUES (new.id, new.claim);
END;
CREATE TRIGGER fact_check_removed AFTER DELETE ON fact_checks BEGIN
    INSERT INTO fact_check_words (fact_check_words, rowid, claim) VALUES ('delete', old.id, old.claim);
END;

CREATE TABLE domains (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    domain TEXT NOT NULL,
    -- The part of the domain that is rated: all of it, a subdomain or a path.
    place TEXT NOT NULL,
    -- From 0, worst, to 1.
    score REAL,
    category TEXT
);
CREATE INDEX domains_by_source ON domains (source);
CREATE INDEX domains_by_domain ON domains (domain);
