import gzip
import io
import json
from dataclasses import replace

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from skill.catalog.importer import read_files
from skill.catalog.offers import offer_of
from skill.catalog.records import Catalog, Review
from skill.errors import InputError

CLEAN = 'id,title,price\n007,"Café Crème, 2 pack",19.90\n12345678901234567890,Mug,5\n'
ROWS = [
    {"id": "007", "title": "Café Crème, 2 pack", "price": "19.90"},
    {"id": "12345678901234567890", "title": "Mug", "price": 5},
]


def load(*paths, mapping=None, catalog=None):
    catalog = catalog or Catalog()
    merger, summary = read_files(paths, mapping or {})
    merger.apply(catalog)
    return catalog, replace(summary, **catalog.totals())


def workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def columnar(rows):
    saved = io.BytesIO()
    parquet.write_table(
        pa.Table.from_pylist([row | {"price": float(row["price"])} for row in rows]), saved
    )
    return saved.getvalue()


SAVED_AS = {
    "plain.csv": CLEAN,
    "semicolons.csv": "ID;Title;PRICE\r\n007;Café Crème, 2 pack;19,90\r\n12345678901234567890;Mug;5\r\n",
    "tabs.tsv": "id\ttitle\tprice\n007\tCafé Crème, 2 pack\t19.90\n12345678901234567890\tMug\t5\n",
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.encode("cp1252"),
    "unicode.txt": CLEAN.encode("utf-16"),
    "titled.CSV": "Spring range,,\n\n" + CLEAN.replace("\n1", "\n,,\n1"),
    "zipped.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": ROWS,
    "lines.json": ROWS,
    "wrapped.json": json.dumps({"products": ROWS}, indent=2),
    "book.xlsx": workbook(
        [["Spring range"], [], ["Id", "Name", "Price"], *([*r.values()] for r in ROWS)]
    ),
    "table.parquet": columnar(ROWS),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(write, name):
    catalog, summary = load(write(SAVED_AS[name], name))
    assert [(p.id, p.title, p.price) for p in catalog.products.values()] == [
        ("007", "Café Crème, 2 pack", "19.90"),
        ("12345678901234567890", "Mug", "5.00"),
    ]
    assert not summary.skipped


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not valid JSON"),
        ("[1]", "not a JSON object"),
        ('{"id": ""}', "id is empty"),
        ('{"title": "Mug"}', "no id column among title"),
        ('{"id": "b", "price": "cheap"}', "price 'cheap' is not a price"),
        ('{"id": "b", "price": "#DIV/0!"}', "is not a price"),
        ('{"id": "b", "price": "2 for 15"}', "is not a price"),
        ('{"id": "b", "price": "-3"}', "is not a price"),
        ('{"id": "b", "price": "1.299 €"}', "thousands or a fraction"),
        ('{"id": "1.23457E+12", "title": "Mug"}', "rounded by a spreadsheet"),
        ('{"product": "a", "question": " "}', "question is empty"),
        ("{'id': __import__('os').getcwd()}", "not a literal"),
        pytest.param(json.dumps({"id": "b", "title": "x" * 200_001}), "longer than", id="long"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_kept(write, line, cause):
    path = write('{"id": "a"}\n\n' + line + "\n")
    catalog, summary = load(path)
    assert list(catalog.products) == ["a"]
    (skipped,) = summary.skipped
    assert str(skipped).startswith(f"{path}, line 3: ")
    assert cause in skipped.cause


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", "", "holds no rows"),
        ("open.csv", 'id,title\n1,Mug\n2,"Jug\n3,Pan\n', "line 3: broken quotes"),
        ("twice.csv", "id,price,Price\n1,2,3\n", "two columns are named"),
        ("other.csv", "id,Nom\n1,Tasse\n", "among id, Nom; name it with --map title=COLUMN"),
        ("feed.xml", "<rss>\n<item><title>A & B</title></item></rss>", "line 2: malformed XML"),
        ("cut.jsonl.gz", gzip.compress(b'{"id": "a"}\n' * 99)[:-20], "cannot be read"),
        ("bomb.csv.gz", gzip.compress(b" " * (80 << 20)), "unpacks to over 100 times"),
        ("fake.xlsx", "id,title", "not an Excel workbook"),
        ("notes.pdf", "", "unknown kind of file"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_an_unreadable_file_names_its_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        load(write(content, name))


def test_map_names_other_columns(write):
    products, questions = (
        write("Réf,Nom\n1,Tasse\n", "p.csv"),
        write("Réf,Demande,Réponse\n1,Big?,Yes\n", "q.csv"),
    )
    mapping = {
        "id": "Réf",
        "product": "Réf",
        "title": "Nom",
        "question": "Demande",
        "answer": "Réponse",
    }
    catalog, _ = load(products, questions, mapping=mapping)
    assert catalog.products["1"].title == "Tasse"
    assert catalog.questions["1", "big?"].texts == ("Yes",)


def test_xml_entities_never_read_files(write):
    secret = write("the secret", "secret.txt")
    feed = (
        f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
        "<rss><item><id>a</id><title>Mug &x;</title></item></rss>"
    )
    catalog, _ = load(write(feed, "feed.xml"))
    assert "secret" not in catalog.products["a"].title


def test_shopify_variants_are_one_product(write):
    export = write(
        "Handle,Title,Body (HTML),Published,Option1 Value,Variant SKU,Variant Inventory Tracker,"
        "Variant Inventory Qty,Variant Price,Variant Compare At Price,Status\n"
        "mug,Mug,<p>Holds tea.</p><ul><li>Tall &amp; wide</li></ul>,true,Blue,M-1,shopify,0,5,,active\n"
        "mug,,,,Red,M-2,shopify,4,7,9,\nmug,,,,Gold,M-3,shopify,1,12,,\nmug,,,,,,,,,,\n"
        "jug,Jug,,true,Default Title,J-1,,,8,,draft\n",
        "shopify.csv",
    )
    catalog, summary = load(write("sku,question,answer\nM-2,Big?,Yes\n", "qa.csv"), export)
    mug, offer = catalog.products["mug"], offer_of(catalog.products["mug"])
    assert mug.description == "Holds tea.\nTall & wide"
    assert (offer.price, offer.usual_price, offer.varies, offer.availability) == (
        7,
        9,
        True,
        "in_stock",
    )
    assert list(catalog.questions) == [("mug", "big?")]
    assert (summary.products, summary.unpublished, summary.merged["variants"]) == (2, 1, 2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "woo.csv",
            "ID,Type,SKU,Name,Published,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)\n"
            '1,variable,mug,Mug,1,,"Sale, Home > Mugs",,Colour,"Blue, Red"\n'
            '2,variation,mug-b,Mug - Blue,1,"5,50",,id:1,Colour,Blue\n3,variation,mug-r,Mug - Red,1,7,,mug,Colour,Red\n',
        ),
        (
            "plugin.xlsx",
            workbook(
                [
                    [
                        "post_title",
                        "ID",
                        "sku",
                        "parent_sku",
                        "post_status",
                        "regular_price",
                        "tax:product_cat",
                        "meta:attribute_pa_colour",
                    ],
                    ["Mug", 1, "mug", None, "publish", None, "Sale|Home > Mugs", None],
                    ["Mug - Blue", 2, "mug-b", "mug", "publish", 5.5, None, "Blue"],
                    ["Mug - Red", 3, "mug-r", "mug", "publish", 7, None, "Red"],
                ]
            ),
        ),
        (
            "magento.csv",
            "sku,attribute_set_code,name,price,categories,visibility,configurable_variations\n"
            "mug-b,Default,Mug-Blue,5.5000,,Not Visible Individually,\nmug-r,Default,Mug-Red,7,,Not Visible Individually,\n"
            'mug,Default,Mug,,Default Category/Mugs,Catalog,"sku=mug-b,color=Blue|sku=mug-r,color=Red"\n',
        ),
        (
            "feed.tsv",
            "id\titem_group_id\ttitle\tcolor\tprice\tproduct_type\n"
            "mug-b\tmug\tMug\tBlue\t5.50 EUR\tHome > Mugs\nmug-r\tmug\tMug\tRed\t7.00 EUR\tHome > Mugs\n",
        ),
        (
            "feed.xml",
            '<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>'
            + "".join(
                f"<item><g:id>{key}</g:id><g:item_group_id>mug</g:item_group_id><title>Mug</title>"
                f"<g:color>{colour}</g:color><g:price>{price} EUR</g:price><g:product_type>Mugs</g:product_type></item>"
                for key, colour, price in [("mug-b", "Blue", "5,50"), ("mug-r", "Red", "7")]
            )
            + "</channel></rss>",
        ),
    ],
    ids=["woocommerce", "plugin", "magento", "google tsv", "google xml"],
)
def test_other_shops_variants_are_one_product(write, name, content):
    catalog, _ = load(write(content, name), write("sku,review\nmug-r,Lovely.\n", "reviews.csv"))
    (mug,) = catalog.products.values()
    assert (mug.title, mug.category, mug.reviews, mug.offered) == (
        "Mug",
        "Mugs",
        (Review("Lovely."),),
        True,
    )
    assert [(v.title, v.price) for v in mug.variants] == [("Blue", "5.50"), ("Red", "7.00")]
    assert mug.currency == ("EUR" if name.startswith("feed") else "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "amazon_pqa_tea_mugs.json",
            [
                {
                    "asin": "A1",
                    "item_name": "Mug",
                    "question_text": "Big?",
                    "answers": [{"answer_text": "Yes"}],
                }
            ],
        ),
        ("qa_Tea_Mugs.json", "{'asin': 'A1', 'question': 'Big?', 'answer': 'Yes'}\n"),
        (
            "QA_Tea_Mugs.json",
            "{'asin': 'A1', 'questions': [{'questionText': u'Big?', 'answers': [{'answerText': u'Yes'}]}]}\n",
        ),
    ],
    ids=["pqa", "mcauley", "mcauley nested"],
)
def test_research_sets(write, name, content):
    catalog, _ = load(write(content, name))
    assert catalog.questions["A1", "big?"].texts == ("Yes",)
    assert catalog.products["A1"].category == "tea mugs"


def test_an_update_changes_only_what_it_mentions(write):
    answers = write("product,question,answer\na,Big?,Yes\na,big?,Yes\n", "qa.csv")
    catalog, _ = load(write([{"id": "a", "title": "Mug", "price": 9, "sale_price": 7}]), answers)
    load(write("id,sale_price\na,\n", "prices.csv"), answers, catalog=catalog)
    mug = catalog.products["a"]
    assert (mug.title, mug.price, mug.sale_price) == ("Mug", "9.00", None)
    assert catalog.questions["a", "big?"].texts == ("Yes", "Yes")


def test_a_point_in_a_json_price_is_decimal(write):
    assert load(write([{"id": "a", "price": "23.431"}]))[0].products["a"].price == "23.43"


def test_a_sale_that_has_ended_is_not_offered(write):
    catalog, _ = load(write([{"id": "a", "price": 9, "sale_price": 7, "sale_ends": "2020-01-31"}]))
    assert offer_of(catalog.products["a"]).price == 9


def test_a_restated_price_ends_the_old_offer(write):
    variants = [{"title": "S", "price": 10}, {"title": "L", "price": 12}]
    catalog, _ = load(
        write([{"id": "a", "title": "Mug", "sku": "M1", "sale_price": 7, "variants": variants}])
    )
    load(write("sku,price\nM1,25\n", "prices.csv"), catalog=catalog)
    (mug,) = catalog.products.values()
    assert (offer_of(mug).price, len(mug.variants)) == (25, 2)


def test_questions_that_came_before_their_product_join_it(write):
    catalog, _ = load(write("sku,question,answer\nM1,Big?,Yes\n", "qa.csv"))
    load(
        write([{"id": "7", "sku": "M1", "title": "Mug", "description": "<html></html>"}]),
        catalog=catalog,
    )
    assert (list(catalog.products), list(catalog.questions)) == (["7"], [("7", "big?")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_table_longer_than_the_sample_keeps_its_encoding(write, monkeypatch, encoding):
    monkeypatch.setattr("skill.catalog.table_file._SAMPLE_BYTES", 60)
    rows = ["id,title", *(f"p{n},Plain Mug" for n in range(20)), "z,Café Crème Mug", "zz,Mug"]
    catalog, _ = load(write("\n".join(rows).encode(encoding), "long.csv"))
    assert catalog.products["z"].title == "Café Crème Mug"
