import pytest

from dataset.normalize.barcodes import barcode_key


@pytest.mark.parametrize(
    ("plain", "spelled"),
    [
        *(
            ("4006381333931", text)
            for text in (
                "'4006381333931",
                '="4006381333931"',
                "4006381333931.0",
                "4.006381333931E+12",
                "4,006381333931e+12",
                "4,006,381,333,931",
                "04006381333931",
                "4 006381 333931",
                "EAN-13: 4006381333931",
                "４００６３８１３３３９３１",
            )
        ),
        ("012345678905", "12345678905"),
        ("042100005264", "04252614"),
        ("9780306406157", "ISBN 0-306-40615-2"),
        ("9780804429573", "080442957X"),
    ],
)
def test_spellings_of_one_barcode(plain, spelled):
    assert barcode_key(spelled) == barcode_key(plain) != ""


@pytest.mark.parametrize(
    "text",
    ["", "N/A", "4006381333932", "4.00638E+12", "0000000000000", "2000000000176", "20317454"],
)
def test_no_barcode_that_two_shops_could_share(text):
    assert barcode_key(text) == ""
