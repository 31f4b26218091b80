"""The engineering stress-strain curve of a metal, from a tensile test to fracture."""

import numpy as np

from plotchain.suites.dice import Dice, between
from plotchain.suites.v1.drawing import Axis, Canvas, Floats, Point
from plotchain.suites.v1.problem import Problem, read_x, read_y

OFFSET = 0.002
# Young's modulus, and the range of yield strengths, in MPa.
MATERIALS = {"aluminium": (70_000, 90, 540), "titanium": (112_000, 300, 1100), "steel": (205_000, 260, 1700)}


def build(dice: Dice) -> Problem:
    material, grade = dice.split("material", list(MATERIALS))
    modulus, weakest, strongest = MATERIALS[material]
    strength = between(weakest, strongest, grade)
    yielding = Point(strength / modulus + OFFSET, strength)
    # Both strains follow the grade, to be as evenly spread as it is. Any longer, and the elastic part is a sliver.
    fracture_strain = yielding.x * between(5, 10, grade)
    uniform_strain = (fracture_strain - yielding.x) * between(0.5, 0.78, grade)
    hardening = dice.uniform("hardening", 0.07, 0.15)
    necking_drop = dice.uniform("necking_drop", 0.08, 0.22)

    def hardened(plastic: Floats | float) -> Floats:
        """Hollomon's law in engineering terms, scaled to reach its maximum of 1 at the uniform strain."""
        progress = np.asarray(plastic) / uniform_strain
        return np.asarray((progress * np.exp(1 - progress)) ** hardening)

    uts = strength / float(hardened(OFFSET))
    ultimate = Point(uniform_strain + uts / modulus, uts)
    fracture = Point(fracture_strain, uts * (1 - necking_drop))
    x = Axis("Strain", dice.choice("strain_unit", ("%", "mm/mm")), 0, fracture.x / dice.uniform("x_window", 0.62, 0.97))
    y = Axis("Stress", "MPa", 0, uts / dice.uniform("y_window", 0.58, 0.95))

    def draw(canvas: Canvas) -> None:
        plastic = uniform_strain * np.linspace(0, 1, 400) ** 5
        rising = uts * hardened(plastic)
        necking = np.linspace(0, 1, 100)[1:]
        strains = np.concatenate([plastic + rising / modulus, ultimate.x + necking * (fracture.x - ultimate.x)])
        canvas.guide([Point(OFFSET, 0), Point(OFFSET + uts / modulus, uts)], "Offset line")
        canvas.curve(strains, np.concatenate([rising, uts * (1 - necking_drop * necking**2)]), measured=True)
        canvas.symbols("dot", [ultimate], "Maximum load")

    return Problem(
        "Tensile test",
        "The plot shows the engineering stress-strain curve of a metal; it ends at fracture. Find the yield strength, "
        "the ultimate tensile strength and the strain at fracture.",
        {
            "material": material,
            "modulus_mpa": modulus,
            "uts_mpa": uts,
            "hardening_exponent": hardening,
            "uniform_plastic_strain": uniform_strain,
            "fracture_strain": fracture.x,
            "necking_drop": necking_drop,
        },
        x,
        y,
        [
            read_y(
                "yield_strength_mpa",
                "the 0.2% offset yield strength (the stress where the curve meets a line that starts at a strain of "
                "0.002 mm/mm and runs parallel to the elastic part)",
                yielding,
                y,
                0.07,
            ),
            read_y("uts_mpa", "the highest stress, at the black dot", ultimate, y, 0.04),
            read_x("fracture_strain", "the total strain at the end of the curve", fracture, x, 0.04),
            read_x("cp_yield_strain", "the total strain at the 0.2% offset yield point", yielding, x, 0.07, 0.0065),
            read_x("cp_uts_strain", "the total strain at the highest stress", ultimate, x, 0.04),
        ],
        draw,
    )
