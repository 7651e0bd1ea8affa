"""What the dice and condition languages share: limits, typography and syntax errors."""

from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from simkit import limits
from simkit.errors import InputError, quoted

if TYPE_CHECKING:
    from lark import Lark

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d"
_PLAIN_SIGNS = str.maketrans(dict.fromkeys(_DASHES, "-") | {"×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="})


def plain_signs(text: str) -> str:
    """Text with the signs that books and word processors print turned into those on a keyboard."""
    return text.translate(_PLAIN_SIGNS)


def check_size(text: str) -> None:
    if len(text) > limits.EXPRESSION_CHARACTERS:
        raise InputError(f"an expression may have at most {limits.EXPRESSION_CHARACTERS:,} characters")
    if max(accumulate((letter == "(") - (letter == ")") for letter in text), default=0) > limits.NESTING:
        raise InputError(f"brackets may be at most {limits.NESTING} deep")


def parse(text: str, package: str, builder: type, example: str) -> Any:
    """Reads text by a package's `grammar.lark`. The builder has a method for each of its rules."""
    from lark import UnexpectedInput, UnexpectedToken

    try:
        return _parser(package, builder).parse(text)
    except UnexpectedInput as error:
        ends_early = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        cause = "it ends too soon" if ends_early else f"{quoted(text[error.pos_in_stream :])} does not fit there"
        raise InputError(f"cannot read {quoted(text)}: {cause}. Write something like {example}") from None


@cache
def _parser(package: str, builder: type) -> "Lark":
    from lark import Lark

    grammar = files(package).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=builder(), maybe_placeholders=True)
