UPDATE store SET version = 1, revision = 1, models = '{"encoder": "older"}',
    settings = '{"currency": "USD", "cart_link": "", "product_link": ""}',
    totals = '{"products": 1, "questions": 1, "answers": 1}';
INSERT INTO categories (name, tuning, size) VALUES ('mugs', '{"cps": [0], "mixture": [0]}', 2);
INSERT INTO products (id, names, category, mark, record, parts, asked) VALUES (
    'mug', '{mug}', 1, 'older',
    '{"id": "mug", "title": "Norvane Travel Mug", "category": "mugs", "price": "9.50"}',
    '["Norvane", "Mug", "", 1.0, true]', 1);
INSERT INTO questions VALUES (
    DEFAULT, 1, 1, 1, 0, array_fill(0, ARRAY[192])::halfvec, 'mug', 'Does it leak?', 1, 0, false,
    '[["No, never.", "No, never.", 0, 1, 1]]', '\x0000');
INSERT INTO titles VALUES ('mug', 'Norvane Travel Mug', 'Norvane', 'Mug', '');
INSERT INTO answers VALUES ('mug', 'Is it tall?', 'Yes, very.', 'is it tall?', 1);
INSERT INTO notes VALUES ('unanswered', 'mug', 'is it heavy', 4000000000);
