"""Each shop system's export, and each review app's."""

import pytest

from skill.catalog.offers import completed
from skill.catalog.records import Review
from skill.errors import InputError
from tests.test_importing import load, workbook

# Each has a tee, whose small is 10 and in stock and whose large is 12 and sold out, and a hidden cap.
EXPORTS = {
    "bigcommerce": "Item,ID,Name,SKU,Options,Inventory Tracking,Current Stock,Price,Categories,Is Visible\n"
    "Product,1,Tee,T,,variant,0,10,Tops,TRUE\n"
    "Variant,11,,T-S,Type=Rectangle|Name=Size|Value=S,,4,,,\n"
    "Variant,12,,T-L,Type=Rectangle|Name=Size|Value=L,,0,12,,\nImage,5,,,,,,,,\n"
    "Product,2,Cap,C,,none,0,5,Hats,FALSE\n",
    "wix": "handleId,fieldType,name,collection,sku,price,surcharge,visible,inventory,productOptionName1,productOptionDescription1\n"
    "t,Product,Tee,Tops,,10,,true,InStock,Size,S;L\nt,Variant,,,T-S,,,true,4,,S\n"
    "t,Variant,,,T-L,,2,true,OutOfStock,,L\nc,Product,Cap,Hats,C,5,,false,InStock,,\n",
    "squarespace": "Product ID [Non Editable],Variant ID [Non Editable],Title,SKU,Option Name 1,Option Value 1,Price,Sale Price,On Sale,Stock,Categories,Visible\n"
    "t,v1,Tee,T-S,Size,S,10,8,No,Unlimited,/tops,Yes\n,v2,,T-L,Size,L,12,0,No,0,,\n"
    "c,v3,Cap,C,,,5,0,No,3,/hats,No\n",
    "square": "Token,Item Name,Variation Name,SKU,Category,Price,Square Online Item Visibility,Current Quantity Shop\n"
    "A,Tee,S,T-S,Tops,10,visible,4\nB,Tee,L,T-L,Tops,12,visible,0\nC,Cap,Regular,C,Hats,5,hidden,3\n",
}


@pytest.mark.parametrize("separator", [",", ", "])
@pytest.mark.parametrize("name", EXPORTS)
def test_variants_stock_and_hidden_products(write, name, separator):
    catalog, summary = load(write(EXPORTS[name].replace(",", separator), f"{name}.csv"))
    (tee,) = (product for product in catalog.products.values() if product.offered)
    variants = [completed(tee, variant) for variant in tee.variants]
    assert [(v.title, v.sku, v.price, v.sale_price, v.availability) for v in variants] == [
        ("S", "T-S", "10.00", None, "in_stock"),
        ("L", "T-L", "12.00", None, "sold_out"),
    ]
    assert (tee.category.lower(), summary.unpublished, summary.skipped) == ("tops", 1, [])


def test_whole_numbers_saved_with_a_point_are_still_ids(write):
    catalog, _ = load(write(EXPORTS["bigcommerce"].replace("Product,1,", "Product,1.0,"), "b.csv"))
    assert len(catalog.products["1"].variants) == 2


def test_etsy(write):
    export = (
        "TITLE,DESCRIPTION,PRICE,CURRENCY_CODE,QUANTITY,TAGS,MATERIALS,VARIATION 1 NAME,VARIATION 1 VALUES\n"
        'Fox Ring,Cast by hand.,30,GBP,3,"gift_idea,fox",sterling_silver,Size,"6,7"\n'
    )
    (ring,) = load(write(export, "etsy.csv"))[0].products.values()
    assert ([v.options for v in ring.variants], ring.currency) == (
        [{"Size": "6"}, {"Size": "7"}],
        "GBP",
    )
    assert (ring.tags, ring.attributes) == (("gift idea", "fox"), {"Materials": "sterling silver"})


def test_prestashop(write):
    export = (
        "Product ID;Active (0/1);Name *;Categories (x,y,z...);Price tax included;Discount percent;Quantity\n"
        "1;1;Tee;Tops;20;25;0\n2;0;Cap;Hats;5;;3\n"
    )
    tee, cap = load(write(export, "presta.csv"))[0].products.values()
    assert (tee.sale_price, tee.availability, cap.offered) == ("15.00", "sold_out", False)


REVIEWS = {
    "judge.me": "title,body,rating,reviewer_name,reviewer_email,product_handle,curated\n"
    "Great,Fits well.,4,Jo Marsh,jo@mail.example,tee,ok\nBuy pills,Cheap pills.,5,X,x@mail.example,tee,spam\n",
    "yotpo": "product_id,product_title,review_title,review_content,review_score,display_name,email,published\n"
    "7,Renamed,Great,Fits well.,4,Jo Marsh,jo@mail.example,true\n7,Renamed,No,Cheap pills.,5,X,,false\n",
    "okendo": "productId,handle,name,title,body,rating,status\n"
    "999,tee,Jo Marsh,Great,Fits well.,4,approved\n999,tee,X,No,Cheap pills.,5,rejected\n",
    "loox": "id,status,rating,email,full_name,review,handle\n"
    "r1,Active,4,jo@mail.example,Jo Marsh,Fits well.,tee\nr2,Pending,5,,X,Cheap pills.,tee\n",
}


@pytest.mark.parametrize("name", REVIEWS)
def test_reviews_join_with_their_stars_and_nothing_else(write, name):
    products = write("id,handle,title\n7,tee,Tee\n", "products.csv")
    catalog, summary = load(write(REVIEWS[name], "reviews.csv"), products)
    (tee,) = catalog.products.values()
    assert (tee.title, tee.reviews, summary.unapproved) == ("Tee", (Review("Fits well.", 4),), 1)
    assert "Marsh" not in repr(tee)


def test_googles_tsv_quotes_only_whole_cells(write):
    feed = 'id\ttitle\timage_link\tprice\na\t12" Pan\t\t5 USD\nb\t"Big" Pan\t\t6 USD\n'
    titles = [product.title for product in load(write(feed, "feed.tsv"))[0].products.values()]
    assert titles == ['12" Pan', '"Big" Pan']


def test_a_bad_optional_cell_costs_only_itself(write):
    table = "id,title,price,sale_price,sale_ends,rating\na,Mug,9,7,01/02/2027,good\nb,Jug,9,7,31/12/2099,4\n"
    catalog, summary = load(write(table, "products.csv"))
    mug, jug = catalog.products.values()
    assert (mug.price, mug.sale_price, mug.rating, len(summary.bad_cells)) == (
        "9.00",
        None,
        None,
        2,
    )
    assert jug.sale_ends == "2099-12-31"


def test_extra_columns_become_attributes_unless_they_are_private(write):
    catalog, _ = load(write("id,title,Material,Cost,Supplier\na,Mug,Steel,2,Acme\n", "p.csv"))
    assert catalog.products["a"].attributes == {"Material": "Steel"}


def test_what_is_not_prose_is_dropped_and_boilerplate_is_known(write):
    text = "[vc_row]Holds tea {n}.\\nFree returns on every order we send.[/vc_row]<style>p {{color: red}}</style>"
    rows = [{"id": str(n), "title": "Mug", "description": text.format(n=n)} for n in range(12)]
    mug = load(write(rows))[0].products["1"]
    assert mug.description == "Holds tea 1.\nFree returns on every order we send."
    assert mug.boilerplate == ("Free returns on every order we send.",)


def test_a_far_stray_cell_is_refused_before_it_is_spread_out(write):
    book = workbook([["id", "title"], ["a", "Mug"], *[[]] * 9000, {"XFD": "stray"}])
    with pytest.raises(InputError, match="XFD"):
        load(write(book, "stray.xlsx"))
