"""A document as Markdown or HTML."""

import html
import re
from collections.abc import Sequence

from simkit.present.document import Document, Heading, Lines, Paragraph, Table, printable

# An underscore inside a word means nothing to Markdown.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&$~#]|(?<![^\W_])_|_(?![^\W_])")


def as_markdown(document: Document) -> str:
    parts = []
    for part in document:
        match part:
            case Heading():
                parts.append(f"## {_markdown(part.text)}")
            case Paragraph():
                parts.append(_markdown(part.text))
            case Lines():
                parts += [f"**{_markdown(part.title)}**", "\n".join(f"- {_markdown(line)}" for line in part.lines)]
            case Table():
                rule = ["---" if place < part.word_columns else "--:" for place in range(len(part.headers))]
                rows = [map(_markdown, part.headers), rule, *(map(_markdown, row) for row in part.rows)]
                parts += [f"**{_markdown(part.title)}**", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join(parts) + "\n"


def as_html(document: Document) -> str:
    parts = []
    for part in document:
        match part:
            case Heading():
                parts.append(f"<h3>{_html(part.text)}</h3>")
            case Paragraph():
                parts.append(
                    f"<p><small>{_html(part.text)}</small></p>" if part.aside else f"<p>{_html(part.text)}</p>"
                )
            case Lines():
                items = "".join(f"<li>{_html(line)}</li>" for line in part.lines)
                parts.append(f"<h4>{_html(part.title)}</h4><ul>{items}</ul>")
            case Table():
                head = _html_row("th", part.headers, part.word_columns)
                body = "".join(_html_row("td", row, part.word_columns) for row in part.rows)
                parts.append(f"<h4>{_html(part.title)}</h4><table><thead>{head}</thead><tbody>{body}</tbody></table>")
    # The classes keep a notebook from reading a name such as $x$ as mathematics.
    return '<div class="tex2jax_ignore mathjax_ignore">\n' + "\n".join(parts) + "\n</div>"


def _markdown(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text))


def _html(text: str) -> str:
    return html.escape(printable(text))


def _html_row(tag: str, cells: Sequence[str], word_columns: int) -> str:
    sides = ("left" if place < word_columns else "right" for place in range(len(cells)))
    row = (f'<{tag} style="text-align:{side}">{_html(cell)}</{tag}>' for side, cell in zip(sides, cells, strict=True))
    return f"<tr>{''.join(row)}</tr>"
