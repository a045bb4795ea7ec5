"""A report as Markdown, with its pictures in a folder beside it."""

import re
from collections.abc import Iterable, Sequence

from solver.pages.document import Best, Block, Heading, Paragraph, Picture, Table

IMAGES = "images"


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_text(text)}"
        case Paragraph(text):
            return _text(text)
        case Picture(name, description, _):
            return f"![{_text(description)}]({IMAGES}/{name}.png)"
        case Table(header, rows, labels):
            rule = "|" + "".join("---|" if column < labels else "--:|" for column in range(len(header)))
            return "\n".join([_line(header), rule, *map(_line, rows)])


def _line(cells: Sequence[str]) -> str:
    texts = (f"**{_text(cell)}**" if isinstance(cell, Best) else _text(cell) for cell in cells)
    return f"| {' | '.join(texts)} |"


def _text(text: str) -> str:
    """Escapes markup, and what a renderer would turn into a link."""
    return re.sub(r"[\\`*_\[\]<>|&#~$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
