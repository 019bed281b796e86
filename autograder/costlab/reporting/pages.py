"""The templates, in which what anyone wrote stays text, and the feedback page."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from costlab_kit.judging import looks

from .feedback import Feedback

templates = Environment(
    loader=PackageLoader("costlab"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters["prose"] = lambda text: Markup(looks.markup(text))
templates.filters["set_out"] = lambda said: Markup(looks.set_out(said))
templates.filters["points"] = "{:g}".format
templates.globals["looks"] = looks.LOOKS


def feedback(content: Feedback) -> str:
    return templates.get_template("feedback.html").render(feedback=content)
