"""Frames between the grader and a worker. Requests are pickles; replies are only plain data."""

import io
import pickle
from typing import IO

from msgspec import Struct
from numpy import ndarray

from costlab_kit.judging.model import Outcome

from .namespace import Loaded

LARGEST_REPLY = 16_000_000


class Started(Struct, tag=True):
    pid: int


class Reached(Struct, tag=True):
    statement: int


class Ready(Struct, tag=True):
    loaded: Loaded


class Called(Struct, tag=True):
    outcomes: list[Outcome]  # with their values packed


def pickled(request: object) -> bytes:
    """Arrays go as their bytes: NumPy's own way to pickle is slower for small ones."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer)
    pickler.dispatch_table = {ndarray: lambda a: (ndarray, (a.shape, a.dtype, a.tobytes()))}
    pickler.dump(request)
    return buffer.getvalue()


def send(stream: IO[bytes], payload: bytes) -> None:
    stream.write(len(payload).to_bytes(4) + payload)
    stream.flush()


def receive(stream: IO[bytes], largest: int = 2**32) -> bytes:
    size = int.from_bytes(stream.read(4))
    if not 0 < size <= largest or len(payload := stream.read(size)) < size:
        raise EOFError
    return payload
