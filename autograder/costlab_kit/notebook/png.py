"""Pixels as a PNG. Pillow tries each filter on each row, which would be half of a frame's time."""

import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIGNATURE, DEPTH, RGBA = b"\x89PNG\r\n\x1a\n", 8, 6


def encoded(pixels: NDArray[Any]) -> bytes:
    height, width, _ = pixels.shape
    unfiltered = np.pad(pixels.reshape(height, -1), [(0, 0), (1, 0)])
    chunks = [
        b"IHDR" + struct.pack(">2I2B3x", width, height, DEPTH, RGBA),
        b"IDAT" + zlib.compress(unfiltered.data, 1),
        b"IEND",
    ]
    framed = ((len(one) - 4).to_bytes(4) + one + zlib.crc32(one).to_bytes(4) for one in chunks)
    return SIGNATURE + b"".join(framed)
