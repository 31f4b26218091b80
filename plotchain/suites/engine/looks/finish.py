"""From the drawn sheet to the finished file, and the map from places on the one to places in the other."""

import io
from functools import partial

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from plotchain.suites import png
from plotchain.suites.dice import Dice
from plotchain.suites.engine.geometry import Floats
from plotchain.suites.engine.looks.style import Style

_SURROUND = 45  # pixels of desk or housing on each side of a photo


class Finish:
    """A file that was saved as it was drawn."""

    suffix = "png"

    def __init__(self, size: tuple[int, int], style: Style, dice: Dice, *, colour_coded: bool) -> None:
        self.sheet_size = self.size = size
        self.style, self.dice, self.colour_coded = style, dice, colour_coded
        self.matrix: Floats = np.eye(3)

    def to_picture(self, points: Floats) -> Floats:
        """From pixels of the sheet, counted from its bottom left, to pixels of the picture, from its top left."""
        upright = np.stack([points[..., 0], self.sheet_size[1] - points[..., 1], np.ones(points.shape[:-1])], axis=-1)
        mapped = upright @ self.matrix.T
        return np.asarray(mapped[..., :2] / mapped[..., 2:])

    def develop(self, sheet: Image.Image) -> Image.Image:
        """All that the look does to a sheet, short of noise."""
        return sheet

    def encode(self, developed: Image.Image, pens: int) -> bytes:
        """`pens` is the number of colours that the series have. Each needs its shades in a palette."""
        colours = 256 if self.colour_coded else 16 if self.style.monochrome and pens == 1 else 24 + 8 * min(pens, 24)
        return png.encode(np.array(developed.convert("RGBA")), partial(png.most_needed, colours))

    def _warped(self, image: Image.Image, matrix: Floats, fill: str) -> Image.Image:
        back = np.linalg.inv(matrix)
        terms = (back / back[2, 2]).ravel()[:8].tolist()
        return image.transform(self.size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR, fillcolor=fill)

    def _jpeg(self, image: Image.Image, low: int, high: int) -> bytes:
        quality = 80 if self.colour_coded else round(self.dice.uniform("look.quality", low, high))
        stream = io.BytesIO()
        image.save(stream, "JPEG", quality=quality, optimize=True)
        return stream.getvalue()


class Scan(Finish):
    """A page that lay a little askew, blurred and then hardened by the scanner, with dust on its glass."""

    suffix = "jpg"

    def __init__(self, size: tuple[int, int], style: Style, dice: Dice, *, colour_coded: bool) -> None:
        super().__init__(size, style, dice, colour_coded=colour_coded)
        side, share = dice.split("look.skew", [-1, 1])
        angle = np.radians(side * (0.3 + share))
        self.matrix[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        centre = np.array(size) / 2
        self.matrix[:2, 2] = centre - self.matrix[:2, :2] @ centre

    def develop(self, sheet: Image.Image) -> Image.Image:
        page = self._warped(sheet if self.colour_coded else sheet.convert("L"), self.matrix, "white")
        page = page.filter(ImageFilter.GaussianBlur(0.45))
        if self.colour_coded:
            return page
        paper = self.dice.choice("look.paper", [255, 255, 244])
        return page.point(np.interp(range(256), [70, 235], [12, paper]).round().astype(int).tolist())

    def encode(self, developed: Image.Image, pens: int) -> bytes:
        random = np.random.default_rng(self.dice.bits("look.dust"))
        page = developed.copy()
        if not self.colour_coded:
            shades = np.asarray(page, dtype=np.int16)
            edges = (shades > 40) & (shades < 225)  # where the threshold wavers
            shades[edges] += random.integers(-42, 43, int(edges.sum()), dtype=np.int16)
            page = Image.fromarray(shades.clip(0, 255).astype(np.uint8))
        pen = ImageDraw.Draw(page)
        for x, y, size in random.random((round(self.dice.uniform("look.dirt", 40, 220)), 3)) * (*self.size, 1.7):
            pen.ellipse((x, y, x + size, y + size), fill="#505050")
        if self.dice.share("look.edge") < 0.5:
            pen.polygon([(0, 0), (7, 0), (1, self.size[1]), (0, self.size[1])], fill="#303030")
        return self._jpeg(page, 32, 45)


class Photo(Finish):
    """A page on a desk or a screen in its housing, seen at an angle in uneven light."""

    suffix = "jpg"

    def __init__(self, size: tuple[int, int], style: Style, dice: Dice, *, colour_coded: bool) -> None:
        super().__init__(size, style, dice, colour_coded=colour_coded)
        self.size = (size[0] + 2 * _SURROUND, size[1] + 2 * _SURROUND)
        angle = np.radians(dice.uniform("look.roll", -2.2, 2.2))
        lean = [dice.uniform(f"look.lean{axis}", -0.06, 0.06) / side for axis, side in enumerate(size)]
        view = np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [*lean, 1]])
        self.matrix = _shift(self.size[0] / 2, self.size[1] / 2) @ view @ _shift(-size[0] / 2, -size[1] / 2)

    def develop(self, sheet: Image.Image) -> Image.Image:
        border = 2 * _SURROUND
        scene = self._surroundings(border)
        scene.paste(sheet, (border, border))
        seen = self._warped(scene, self.matrix @ _shift(-border, -border), "#303030")
        # A colour is read against its bar, so both must stand in nearly the same light.
        strength = 0.12 if self.colour_coded else 1.0
        x, y = np.meshgrid(np.linspace(0, 1, 48), np.linspace(0, 1, 36))
        lamp_x, lamp_y, glare_x, glare_y = (self.dice.share(f"look.light{which}") for which in range(4))
        shade = 0.11 * ((x - lamp_x) ** 2 + (y - lamp_y) ** 2) + 0.05 * np.tanh(9 * (x - glare_y + 0.4 * y)) + 0.05
        tint = self.dice.choice("look.tint", [(0.98, 0.95, 0.88), (0.93, 0.95, 0.98), (0.97, 0.96, 0.93)])
        light = (1 - strength * shade)[..., None] * tint
        glare = 0.06 + strength * 0.2 * np.exp(-(((x - glare_x) / 0.2) ** 2) - ((y - glare_y) / 0.16) ** 2)
        lit = ImageChops.multiply(seen, self._spread(light))
        return ImageChops.screen(lit, self._spread(glare[..., None] * (0.92, 0.95, 1.15)))

    def encode(self, developed: Image.Image, pens: int) -> bytes:
        random = np.random.default_rng(self.dice.bits("look.grain"))
        grain = Image.fromarray(random.integers(0, 7, (self.size[1] // 2, self.size[0] // 2), dtype=np.uint8))
        grain = grain.resize(self.size, Image.Resampling.NEAREST).convert("RGB")
        return self._jpeg(ImageChops.add(developed, grain, offset=-3), 42, 55)

    def _surroundings(self, border: int) -> Image.Image:
        width, height = self.sheet_size
        size, right, bottom = (width + 2 * border, height + 2 * border), border + width, border + height
        if self.style.name != "instrument":
            desk = self.dice.choice("look.desk", [(150, 108, 66), (92, 66, 46), (120, 124, 128), (60, 84, 100)])
            fibres = np.random.default_rng(self.dice.bits("look.wood")).normal(1, 0.07, (140, 5, 1))
            scene = Image.fromarray((fibres * desk).astype(np.uint8)).resize(size, Image.Resampling.BILINEAR)
            pen = ImageDraw.Draw(scene)
            for step, shade in ((9, "#4a4038"), (6, "#d8d6d0"), (3, "#ecebe6"), (0, "#ffffff")):  # the pages beneath
                pen.rectangle((border - 14 + step, 0, right + 10 + step, bottom + 8 + step), fill=shade)
            return scene
        scene = Image.new("RGB", size, self.dice.choice("look.housing", ["#cfcabb", "#b9bdc2", "#4a4d52"]))
        pen = ImageDraw.Draw(scene)
        pen.rounded_rectangle((border - 16, border - 16, right + 14, bottom + 16), 14, "#1a1a1c", "#85837c", 3)
        for key in range(6):
            middle = border + 40 + (key + 0.5) * (height - 44) / 6
            pen.rounded_rectangle((right + 23, middle - 22, right + 75, middle + 26), 8, "#55534e")
            pen.rounded_rectangle((right + 22, middle - 24, right + 72, middle + 21), 8, "#e6e3da")
        return scene

    def _spread(self, shares: Floats) -> Image.Image:
        return Image.fromarray((255 * shares).astype(np.uint8)).resize(self.size, Image.Resampling.BILINEAR)


def _shift(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], dtype=float)


FINISHES: dict[str, type[Finish]] = {"scan": Scan, "photo": Photo}
