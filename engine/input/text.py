"""What `on_text` receives."""

from __future__ import annotations


class Text(str):
    """One typed character. Backspace is "\\b" and return is "\\n"."""

    __slots__ = ()

    def edit(self, text: str, limit: int | None = None) -> str:
        """`text` after this key: one character longer, up to `limit`, or one shorter. Return changes nothing."""
        if self == "\b":
            return text[:-1]
        return text if self == "\n" else (text + self)[:limit]
