"""Read YAML as texts, lists and mappings, so that a title such as "No" or "1984" stays as it is."""

from typing import Any

import yaml

from cruxcore import limits
from cruxcore.errors import Unreadable

# Reading an item takes longer than reading one character, even if the item is empty.
_AN_ITEM = 10


def load(text: str) -> Any:
    """Raises `Unreadable` past a limit, and `yaml.YAMLError` if it is not YAML."""
    return yaml.load(text, _Loader)


class _Loader(yaml.BaseLoader):
    """An alias costs nothing to load, but whoever walks the result pays for all that it names."""

    def __init__(self, stream: str) -> None:
        super().__init__(stream)
        self._depth = self._size = self._repeated = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        is_alias, before = self.check_event(yaml.AliasEvent), self._size
        if self._depth > limits.NESTING:
            raise Unreadable(f"its YAML is {limits.too_deep()}.")
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if is_alias:
            self._size += self._sizes.get(node, 0)
            self._repeated += self._sizes.get(node, 0)
        else:
            self._size += _AN_ITEM + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
            self._sizes[node] = self._size - before
        if self._repeated > limits.EXPANSION:
            raise Unreadable(f"its YAML aliases come to more than {limits.EXPANSION:,} characters.")
        return node
