CREATE EXTENSION IF NOT EXISTS vector SCHEMA public;
CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public;

-- One row. `revision` rises with every build, and `models` is null before the first.
CREATE TABLE store (version int, revision bigint, models jsonb, settings jsonb, totals jsonb);
INSERT INTO store VALUES (0, 0, NULL, '{}', '{}');

-- `size` counts products and questions when the category was last profiled as a whole, and
-- `changes` those that came or went since.
CREATE TABLE categories (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL, tuning jsonb,
    background bytea, size bigint NOT NULL DEFAULT 0, changes bigint NOT NULL DEFAULT 0
);

-- `mark` is a digest of the product's records and the models.
CREATE TABLE products (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, id text COLLATE "C" UNIQUE NOT NULL,
    names text[], category bigint, mark text, record text, parts text, asked int
);
CREATE INDEX ON products USING gin (names) WITH (fastupdate = off);
CREATE INDEX ON products (category);

CREATE TABLE passages (
    product bigint PRIMARY KEY REFERENCES products ON DELETE CASCADE, texts jsonb, vectors bytea
);
ALTER TABLE passages ALTER vectors SET STORAGE EXTERNAL;

CREATE TABLE profiles (
    product bigint PRIMARY KEY REFERENCES products ON DELETE CASCADE, voter bigint, profile bytea
) WITH (toast_tuple_target = 4000);
ALTER TABLE profiles ALTER profile SET STORAGE PLAIN;
CREATE INDEX ON profiles (voter);

-- `lean` is null if the question cannot vote. A build gives each large category an HNSW index.
CREATE TABLE questions (
    row bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, product bigint, category bigint,
    mark bigint, lean real, vector halfvec(192), product_id text, text text, yes_no float8,
    sensitive float8, by_shop boolean, answers text, vectors bytea
);
ALTER TABLE questions ALTER vector SET STORAGE PLAIN;
CREATE INDEX ON questions (product);
CREATE INDEX ON questions (category, row);
CREATE INDEX ON questions (mark);

-- Offered products only.
CREATE TABLE search (
    product bigint PRIMARY KEY REFERENCES products ON DELETE CASCADE, asked int, words text,
    terms text[] COLLATE "C", vector halfvec(192)
);
ALTER TABLE search ALTER vector SET STORAGE PLAIN;
CREATE INDEX ON search USING gin (terms) WITH (fastupdate = off);
CREATE INDEX ON search (asked DESC);
CREATE TABLE terms (term text COLLATE "C" PRIMARY KEY, products int);
CREATE TABLE spellings (word text PRIMARY KEY, sound text);
CREATE INDEX ON spellings USING gin (word gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX ON spellings (sound);

-- The merchant's corrections.
CREATE TABLE titles (product text COLLATE "C" PRIMARY KEY, title text, brand text, name text,
                     detail text);
CREATE TABLE answers (product text COLLATE "C", question text, answer text,
                      folded text COLLATE "C", time bigint);
CREATE UNIQUE INDEX ON answers (product, md5(folded));

-- The products whose corrections no build has applied yet.
CREATE TABLE corrected (number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, product text);
CREATE FUNCTION note_correction() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO shelftalk.corrected (product) VALUES (coalesce(NEW.product, OLD.product));
    RETURN NULL;
END $$;
CREATE TRIGGER noted AFTER INSERT OR DELETE ON titles FOR EACH ROW EXECUTE FUNCTION note_correction();
CREATE TRIGGER noted AFTER INSERT OR DELETE ON answers FOR EACH ROW EXECUTE FUNCTION note_correction();

-- The journal.
CREATE TABLE notes (kind text, product text, question text, time bigint);
CREATE INDEX ON notes (time);
CREATE TABLE tally (source text PRIMARY KEY, count bigint);
