"""What reading a submission hands to the sandbox: compiled top-level statements."""

from typing import NamedTuple

from costlab_kit.judging.model import Error

FIND_KIT = "_find_kit"  # the set-up's function, for which grading has no use
# What the handouts use, and so what a learner's kernel can be taken to have.
HANDOUT_LIBRARIES = {
    "costlab_kit",
    "otter",
    "IPython",
    "ipywidgets",
    "matplotlib",
    "mpl_toolkits",
    "pylab",
}


class Statement(NamedTuple):
    code: bytes = b""  # marshalled
    lenient_code: bytes = b""  # the same with its annotations postponed, if it has any
    defines: str = ""  # the function, if it is a `def` or names a lambda
    is_stub: bool = False
    is_reuse: bool = False  # an import, or `f = g(f)`: it rebinds a name but is no new attempt
    error: Error | None = None  # why it didn't compile
    would_bind: str = ""  # and the name that this leaves unset
    cell: int = 0
