"""The demo's two shops as DataFrames, without crawling them."""

from dataset.catalogue import Catalogue
from shelfbridge.demo.products import made_up_shops

OURS, THEIRS_BEFORE, THEIRS = (
    Catalogue.from_products("", shop).to_frame() for shop in made_up_shops()
)
WE_LACK = ("Trail Coat", "Trail Jacket", "Evening Dress")
THEY_LACK = ("Coastal Shirt", "Bohemian Top")
