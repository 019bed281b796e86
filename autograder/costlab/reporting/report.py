"""Render `report.html`."""

import base64
import hashlib
from importlib import resources

from markupsafe import Markup

from .pages import templates
from .summary import Summary


def report(summary: Summary) -> str:
    """The page's policy lets only this one script run."""
    script = (resources.files("costlab") / "templates" / "report.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = templates.get_template("report.html")
    return page.render(summary=summary, script=Markup(script), digest=digest)
