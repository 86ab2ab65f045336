-- The merchant's corrections move into the store's own row, beside its settings.
ALTER TABLE store ADD overlay text;
UPDATE store SET overlay = json_build_object(
    'titles', (SELECT coalesce(json_agg(titles), '[]') FROM titles),
    'answers', (SELECT coalesce(json_agg(given), '[]')
                FROM (SELECT product, question, answer, time FROM answers) AS given)
);
DROP TABLE titles, answers, corrected;
DROP FUNCTION note_correction;
DELETE FROM questions WHERE by_shop;
ALTER TABLE questions DROP by_shop;
ALTER TABLE notes ADD reply text DEFAULT '', ADD evidence text DEFAULT '';
ALTER TABLE categories DROP tuning;
ALTER TABLE products ADD row bigint GENERATED ALWAYS AS (number) STORED;

-- Offered products only. The next build fills it.
DROP TABLE search;
CREATE TABLE search (
    product bigint PRIMARY KEY REFERENCES products ON DELETE CASCADE, terms text[] COLLATE "C",
    vector halfvec(192), entry bytea, size int, kind text, brand text, sale_starts text COLLATE "C",
    sale_ends text COLLATE "C", price float8, sale_price float8, rating float8, weight float8,
    length float8, capacity float8
);
ALTER TABLE search ALTER vector SET STORAGE PLAIN;
CREATE INDEX ON search USING gin (terms) WITH (fastupdate = off);
UPDATE store SET models = '{}' WHERE models IS NOT NULL;

ALTER TABLE products RENAME mark TO fingerprint;
ALTER TABLE questions RENAME mark TO fingerprint;
ALTER TABLE questions RENAME lean TO yes_share;
