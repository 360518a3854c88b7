"""Render a synthetic head: a few ellipsoids with a face painted on, lit from the front."""

import numpy as np

from ._figures import Array

# Centre and radii. x is to the right, y is up, and the face looks along z.
_PARTS = [
    ((0.0, 0.0, 0.0), (0.66, 0.9, 0.74)),  # skull
    ((0.0, -0.1, 0.72), (0.11, 0.2, 0.22)),  # nose
    ((-0.67, 0.0, -0.05), (0.09, 0.18, 0.11)),  # ears
    ((0.67, 0.0, -0.05), (0.09, 0.18, 0.11)),
]
# Centre (mirrored left and right), radii and brightness.
_PAINT = [
    ((0.27, 0.14), (0.14, 0.08), 1.0),  # eye
    ((0.27, 0.14), (0.07, 0.08), 0.05),  # pupil
    ((0.28, 0.33), (0.17, 0.04), 0.2),  # eyebrow
    ((0.0, -0.47), (0.24, 0.06), 0.3),  # mouth
]
_LIGHT = np.array([-0.25, 0.3, 0.92])
_OVERSAMPLING = 3


def render_head(degrees: float, size: int) -> Array:
    """A `size` by `size` image, from 0 (black) to 1, of the head turned by `degrees`."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
    ticks = np.linspace(-1, 1, size * _OVERSAMPLING)
    across, up = np.meshgrid(ticks, -ticks)
    # One ray a pixel, in the head's own coordinates.
    origins = np.stack([across, up, np.full_like(up, 2)], axis=-1) @ turn.T
    direction = -turn[:, 2]
    image, nearest = np.ones_like(up), np.full_like(up, np.inf)
    for centre, radii in _PARTS:
        start, step = (origins - centre) / radii, direction / radii
        half, speed = start @ step, step @ step
        room = half**2 - speed * ((start**2).sum(axis=-1) - 1)
        depth = (-half - np.sqrt(np.abs(room))) / speed
        seen = (room > 0) & (depth < nearest)
        surface = origins[seen] + depth[seen, None] * direction
        normal = (surface - centre) / np.square(radii)
        facing = normal @ turn @ _LIGHT / np.linalg.norm(normal, axis=1)
        image[seen] = _colour(surface) * (0.45 + 0.55 * facing.clip(0))
        nearest[seen] = depth[seen]
    return np.asarray(image.reshape(size, _OVERSAMPLING, size, _OVERSAMPLING).mean(axis=(1, 3)))


def _colour(surface: Array) -> Array:
    x, y, z = surface.T
    colour = np.full(len(surface), 0.85)
    for (across, up), (width, height), brightness in _PAINT:
        inside = np.hypot((abs(x) - across) / width, (y - up) / height) < 1
        colour[inside & (z > 0)] = brightness
    colour[(y > np.minimum(0.55, 0.3 + 0.8 * z)) & (abs(x) < 0.65)] = 0.22  # hair
    return colour
