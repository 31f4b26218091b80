import io

from PIL import Image


def read(image, prompt):
    return {"value": 92.5 + Image.open(io.BytesIO(image)).width}
