"""The notebook's widget. It is a module of its own because anywidget is slow to import."""

from pathlib import Path

import anywidget
import ipywidgets
import traitlets


class PageWidget(anywidget.AnyWidget):
    """All that a page needs is state, so an output that is drawn late, twice or again shows the same."""

    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")
    page = traitlets.Unicode().tag(sync=True)
    height = traitlets.Int().tag(sync=True)
    messages = traitlets.Dict(traitlets.Unicode(), key_trait=traitlets.Unicode()).tag(sync=True)
    picture = traitlets.Bytes().tag(sync=True)
    pictures = traitlets.Int().tag(sync=True)
    updates = traitlets.Int().tag(sync=True)
    has_ended = traitlets.Bool().tag(sync=True)

    def __repr__(self) -> str:
        return "A Kernel Easel view, which needs a notebook that shows widgets"


def is_output_captured() -> bool:
    """Whether what is displayed or cleared now is an Output widget's, and not the cell's."""
    widgets = list(ipywidgets.widgets.widget._instances.values())
    return any(isinstance(widget, ipywidgets.Output) and widget.msg_id for widget in widgets)
