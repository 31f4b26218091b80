"""Tiny datasets. Item n is a picture n + 8 pixels wide, so that a stand-in can tell items apart by their image."""

import io
import json

from PIL import Image


def line(number=0, **changes):
    entry = {
        "id": f"item_{number:03}",
        "type": ("alpha", "beta")[number % 2],
        "difficulty": ("clean", "moderate", "edge")[number % 3],
        "image_path": f"images/{number}.png",
        "question": "How wide is the band?",
        "ground_truth": {"width": 100 + number, "cp_low": 50, "cp_high": 150 + number},
        "tolerances": {"width": [5, 0], "cp_low": [2, 0], "cp_high": [2, 0]},
        "derivations": {"width": "cp_high - cp_low"},
    }
    return {key: value for key, value in (entry | changes).items() if value is not None}


def write_lines(folder, lines, images=None):
    (folder / "images").mkdir(parents=True, exist_ok=True)
    for number in range(len(lines) if images is None else images):
        Image.new("L", (number + 8, 8), "white").save(folder / "images" / f"{number}.png")
    text = "".join((entry if isinstance(entry, str) else json.dumps(entry)) + "\n" for entry in lines)
    (folder / "plotchain.jsonl").write_text(text, encoding="utf-8")
    return folder


def write_dataset(folder, items):
    return write_lines(folder, [line(number) for number in range(items)])


def number_of(image):
    return Image.open(io.BytesIO(image)).width - 8


def right(image, prompt=""):
    return json.dumps(line(number_of(image))["ground_truth"])


def wrong(image, prompt=""):
    return '{"width": 1, "cp_low": 50, "cp_high": 51}'


def every_fourth_wrong(image, prompt=""):
    return wrong(image) if number_of(image) % 4 == 3 else right(image)


def blacken(image):
    stream = io.BytesIO()
    Image.new("L", Image.open(io.BytesIO(image)).size).save(stream, "JPEG")
    return stream.getvalue()
