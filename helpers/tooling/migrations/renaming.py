"""Rewrite a notebook's references to `helpers` from a table of renames.

Only references change. A renamed import keeps its local name (``import new as old``), so no new
name can collide with a reader's variable. parso recovers from syntax errors, so cells with IPython
magics or unfinished code are rewritten too.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import parso
from parso.python.tree import Import, ImportFrom, Module, Name
from parso.tree import Leaf, NodeOrLeaf


@dataclass(frozen=True)
class Renames:
    """The sections of a rename table. `version_1.toml` describes each."""

    names: Mapping[str, str]
    references: Mapping[str, str]
    keywords: Mapping[str, Mapping[str, str]]
    methods: Mapping[str, Mapping[str, str]]

    def get_new_name(self, name: str) -> str:
        """Return the current form of a qualified name, whose parent may have moved."""
        parent, _, attribute = name.rpartition(".")
        if name in self.names or not parent:
            return self.names.get(name, name)
        return f"{self.get_new_name(parent)}.{attribute}"


def rename_references(sources: Sequence[str], renames: Renames) -> list[str]:
    """Apply `renames` to the code cells of one notebook.

    Parameters
    ----------
    sources : sequence of str
        The source of each code cell, in order.
    renames : Renames
        The rename table.

    Returns
    -------
    list of str
        The rewritten source of each cell.
    """
    modules = [parso.parse(source) for source in sources]
    rewriter = _Rewriter(renames, [leaf for module in modules for leaf in _iterate_leaves(module)])
    return [rewriter.rewrite_cell(module) for module in modules]


class _Rewriter:
    """Holds the qualified name that each of a notebook's variables refers to."""

    def __init__(self, renames: Renames, leaves: list[Leaf]) -> None:
        self.renames = renames
        self.imported = {
            local_name: qualified_name
            for leaf in leaves
            if leaf.value == "import" and isinstance(leaf.parent, Import)
            for local_name, qualified_name in _list_imports(leaf.parent)
            if qualified_name.partition(".")[0] == "helpers"
        }
        self.bindings = {name.partition(".")[0]: "helpers" for name in self.imported if "." in name}
        self.bindings |= self.imported
        for leaf in leaves:
            self._bind_assignment(leaf)
        defined = {leaf.value for leaf in leaves if _get_adjacent_values(leaf)[0] == "def"}
        self.methods = {
            old: new
            for module, methods in renames.methods.items()
            if any(name.startswith(module) for name in self.imported.values())
            for old, new in methods.items()
            if old not in defined
        }

    def rewrite_cell(self, module: Module) -> str:
        required_modules: set[str] = set()
        leaves = list(_iterate_leaves(module))
        statements = [leaf.parent for leaf in leaves if leaf.value == "import"]
        for chain in [chain for leaf in leaves if (chain := self._resolve_chain(leaf))]:
            required_modules |= self._rewrite_chain(chain)
        for leaf in leaves:
            if leaf.value in self.methods and _get_adjacent_values(leaf) == (".", "("):
                leaf.value = self.methods[leaf.value]
        for statement in statements:
            if isinstance(statement, Import):
                self._rewrite_import(statement)
        return "".join(f"import {name}\n" for name in sorted(required_modules)) + module.get_code()

    def _resolve_chain(self, leaf: Leaf) -> list[tuple[Leaf, str]]:
        """Pair each name of the chain ``a.b.c`` that starts at `leaf` with its qualified name."""
        if leaf.type != "name" or leaf.value not in self.bindings:
            return []
        if _get_adjacent_values(leaf)[0] == "." or leaf.search_ancestor(
            "import_from", "import_name"
        ):
            return []
        if leaf.value in self.imported and _is_local_variable(leaf):
            return []
        chain = [(leaf, self.bindings[leaf.value])]
        while (dot := leaf.get_next_leaf()).value == "." and dot.get_next_leaf().type == "name":
            leaf, parent = dot.get_next_leaf(), chain[-1][1]
            chain.append((leaf, f"{self.renames.references.get(parent, parent)}.{leaf.value}"))
        return chain

    def _bind_assignment(self, leaf: Leaf) -> None:
        """Trace ``name = a.b`` and ``name = a.b(...)``, given the leaf `a`."""
        if (chain := self._resolve_chain(leaf)) and _get_adjacent_values(leaf)[0] == "=":
            target = leaf.get_previous_leaf().get_previous_leaf()
            if target.parent.type == "expr_stmt":
                self.bindings.setdefault(target.value, chain[-1][1])

    def _rewrite_chain(self, chain: list[tuple[Leaf, str]]) -> set[str]:
        """Rename the chain's attributes and keywords. Return the modules that it now needs."""
        last_leaf, last_name = chain[-1]
        _rename_keywords(last_leaf, self.renames.keywords.get(last_name, {}))
        required_modules = set()
        for index, (leaf, name) in enumerate(chain[1:], start=1):
            new_name = self.renames.get_new_name(name)
            new_parent, _, leaf.value = new_name.rpartition(".")
            if new_parent != self.renames.get_new_name(name.rpartition(".")[0]):
                # It has left its parent module, so the chain is written out in full.
                for earlier, _ in chain[:index]:
                    earlier.value = earlier.get_next_leaf().value = ""
                leaf.value = new_name
                required_modules.add(new_parent or new_name)
        return required_modules

    def _rewrite_import(self, statement: Import) -> None:
        imports = _list_imports(statement)
        if all(self.renames.get_new_name(name) == name for _, name in imports):
            return
        clauses: dict[str, list[str]] = {}
        for local_name, name in imports:
            new_name = self.renames.get_new_name(name)
            module, _, attribute = new_name.rpartition(".")
            if local_name == name:  # import helpers.a.b
                clauses.setdefault("import", []).append(new_name)
            else:
                clause = attribute if attribute == local_name else f"{attribute} as {local_name}"
                clauses.setdefault(f"from {module} import" if module else "import", []).append(
                    clause
                )
        first, *others = _iterate_leaves(statement)
        separator = "\n" + " " * first.column if _starts_line(first) else "; "
        first.value = separator.join(f"{key} {', '.join(names)}" for key, names in clauses.items())
        for leaf in others:
            leaf.value = leaf.prefix = ""


def _iterate_leaves(node: NodeOrLeaf) -> Iterator[Leaf]:
    if isinstance(node, Leaf):
        yield node
    for child in getattr(node, "children", []):
        yield from _iterate_leaves(child)


def _list_imports(statement: Import) -> list[tuple[str, str]]:
    """Return the local name and the qualified name of everything that `statement` imports."""
    paths = [".".join(part.value for part in path) for path in statement.get_paths()]
    if statement.is_star_import():
        return [("*", f"{paths[0]}.*")]
    return [
        (name.value if isinstance(statement, ImportFrom) or _is_alias(name) else path, path)
        for name, path in zip(statement.get_defined_names(), paths, strict=True)
    ]


def _is_alias(name: Name) -> bool:
    return _get_adjacent_values(name)[0] == "as"


def _starts_line(leaf: Leaf) -> bool:
    return _get_adjacent_values(leaf)[0] not in (":", ";")


def _get_adjacent_values(leaf: Leaf) -> tuple[str, str]:
    before, after = leaf.get_previous_leaf(), leaf.get_next_leaf()
    return (before.value if before else "", after.value if after else "")


def _is_local_variable(name: Leaf) -> bool:
    """Return whether an enclosing function assigns `name` or takes it as a parameter."""
    function = name.search_ancestor("funcdef", "lambdef")
    return function is not None and any(
        leaf.value == name.value
        and isinstance(leaf, Name)
        and not isinstance(leaf.get_definition(), Import | None)
        for leaf in _iterate_leaves(function)
    )


def _rename_keywords(function: Leaf, keywords: Mapping[str, str]) -> None:
    if (parenthesis := function.get_next_leaf()).value != "(":
        return
    for leaf in _iterate_leaves(parenthesis.parent):
        is_keyword = _get_adjacent_values(leaf)[1] == "="
        if is_keyword and leaf.search_ancestor("trailer") is parenthesis.parent:
            leaf.value = keywords.get(leaf.value, leaf.value)
