"""Drawn product pictures, as data URLs: an outline for each garment, filled with its colour."""

from urllib.parse import quote

COLOURS = {
    "Black": "#2f3036",
    "Ivory": "#f7f1e1",
    "Grey": "#9a9ea6",
    "Sand": "#d5b98f",
    "Navy": "#2c4270",
    "Olive": "#74803f",
    "Rust": "#bb5a2f",
    "Blush": "#e9aeb0",
    "Burgundy": "#83283c",
    "Mustard": "#dba92f",
    "Lilac": "#b09bd0",
}

# SVG paths in a square of 100: the garment, and then its seams.
_OUTLINES = {
    "Dress": (
        "M38 10h5q7 11 14 0h5l3 17-5 15 18 45q-28 9-56 0l18-45-5-15z",
        "M40 42h20M45 46l-6 42M55 46l6 42",
    ),
    "Jumpsuit": (
        "M39 8h5l6 12 6-12h5l3 16-4 16 5 12 5 40H54l-4-38-4 38H30l5-40 5-12-4-16z",
        "M40 40h20M50 20v20",
    ),
    "T-shirt": (
        "M38 20q12 10 24 0l14 5 13 17-12 8-7-8v40H30V42l-7 8-12-8 13-17z",
        "M35 21q15 15 30 0",
    ),
    "Shirt": (
        "M41 15h18l15 7 13 48-10 3-8-31v40q-19 7-38 0V42l-8 31-10-3 13-48z",
        "M41 15l2 14 7-6 7 6 2-14-9 8zM50 23v62M56 38h8v8h-8z",
    ),
    "Jumper": (
        "M40 18q10 7 20 0l16 7 13 47-11 3-8-29v36H30V46l-8 29-11-3 13-47z",
        "M37 19q13 13 26 0M30 76h40M12 67l11 3M88 67l-11 3",
    ),
    "Coat": (
        "M41 9h18l14 7 12 48-9 3-8-28 4 52H28l4-52-8 28-9-3 12-48z",
        "M41 9l-3 14 12 17 12-17-3-14-9 31zM50 40v51M31 52h38",
    ),
    "Jeans": (
        "M33 10h34l6 80H56l-6-54-6 54H27z",
        "M33 16h34M50 16v14M32 26q9 0 9-10M68 26q-9 0-9-10",
    ),
    "Shorts": ("M29 28h42l8 42-24 4-5-22-5 22-24-4z", "M28 35h44M50 35v12"),
    "Skirt": ("M36 22h28l17 54q-31 10-62 0z", "M34 29h32M42 29l-8 50M50 29v52M58 29l8 50"),
    "Trainers": (
        "M12 38q12 9 24-3l28 19q24 2 25 13v6H11z",
        "M11 66h78M43 40l-5 7M50 45l-5 7M57 49l-5 7",
    ),
    "Boots": ("M24 18h28l2 34 26 14q7 4 6 14H46l-6-4v6H22z", "M22 74h64M33 18v26q5 6 10 0V18"),
    "Bag": ("M24 40h52l5 44H19z", "M37 48V32c0-20 26-20 26 0v16M22 58h56"),
}


def picture(garment: str, colour: str) -> str:
    outline, seams = _OUTLINES[garment]
    svg = (
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100' stroke-linejoin='round'>"
        "<path d='M0 0h100v100H0z' fill='#f1eee8'/>"
        f"<path d='{outline}' fill='{COLOURS[colour]}' stroke='#0005'/>"
        f"<path d='{seams}' fill='none' stroke='{'#777' if colour == 'Black' else '#0006'}'/></svg>"
    )
    return f"data:image/svg+xml,{quote(svg)}"
