"""The plate's heat balance by finite differences, where the family uses a cosine transform."""

import numpy as np
from scipy import interpolate, ndimage
from scipy.sparse.linalg import LinearOperator, cg


def truths(parts, spread_mm, gain, ambient_c, limit_c, spots_mm, zoom):
    heat = np.zeros((120, 160))
    for x, y, width, height, flux in parts:
        heat[y : y + height, x : x + width] = flux

    def lost(rise):
        return rise - spread_mm**2 * ndimage.laplace(rise.reshape(heat.shape), mode="nearest").ravel()

    plate = cg(LinearOperator((heat.size, heat.size), lost, dtype=float), heat.ravel(), rtol=1e-3)[0]
    board = ambient_c + gain * (plate.reshape(heat.shape) + 0.05 * ndimage.gaussian_filter(heat, 0.7))
    at = interpolate.RegularGridInterpolator((np.arange(120) + 0.5, np.arange(160) + 0.5), board)
    return {
        **{f"temperature_{number}_c": spot and at(spot[::-1])[0] for number, spot in enumerate(spots_mm, 1)},
        "hot_area_cm2": zoom**2 * np.sum(board > limit_c) / 100,
        "cp_left_hot_area_cm2": zoom**2 * np.sum(board[:, :80] > limit_c) / 100,
    }
