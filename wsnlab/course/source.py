"""Show the package's real source, so that a lesson cannot drift from the code."""

import inspect
from textwrap import dedent
from typing import Any

from IPython.display import display


def show_source(*definitions: Any) -> None:
    """Show the source of functions, methods or classes."""
    source = "\n\n".join(source_of(definition) for definition in definitions)
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)


def source_of(definition: Any) -> str:
    """The text of a function, method or class, starting at the left margin."""
    return dedent(inspect.getsource(definition))
