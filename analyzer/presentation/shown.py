"""A figure that shows in a notebook. Import this late: Matplotlib is optional."""

import io

from matplotlib.figure import Figure


class Shown(Figure):
    def _repr_png_(self) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format="png", dpi=100)
        return content.getvalue()
