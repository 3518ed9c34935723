"""Functions, types and constants in source code, through tree-sitter. Other files go by lines."""

from __future__ import annotations

from functools import lru_cache

from briefing.peers.hunks import Hunk, squeezed
from briefing.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_SCRIPT = ("javascript", "language")
_TYPED = ("typescript", "language_typescript")
GRAMMARS = {
    **dict.fromkeys(("py", "pyi"), ("python", "language")),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), _SCRIPT),
    **dict.fromkeys(("ts", "mts", "cts"), _TYPED),
    "tsx": ("typescript", "language_tsx"),
    "go": ("go", "language"),
    "rs": ("rust", "language"),
    "java": ("java", "language"),
}
_FUNCTIONS = {
    *("function_definition", "function_declaration", "generator_function_declaration", "method_definition"),
    *("method_declaration", "constructor_declaration", "function_item", "function_signature_item"),
    *("method_signature", "abstract_method_signature", "function_signature", "method_elem"),
}
_TYPES = {
    *("class_definition", "class_declaration", "abstract_class_declaration", "interface_declaration"),
    *("enum_declaration", "record_declaration", "type_alias_declaration", "type_spec", "struct_item"),
    *("enum_item", "trait_item", "type_item", "impl_item"),
}
_VALUES = {"variable_declarator", "assignment", "const_spec", "var_spec", "const_item", "static_item"}
_VALUES |= {"field_definition", "public_field_definition"}
_LAMBDAS = ("arrow_function", "function_expression", "generator_function")


class Definition(Value):
    name: str
    owner: str  # the type that it belongs to
    is_function: bool
    start: int
    end: int  # the line after its last
    signature: str
    body: str


def is_code(path: str) -> bool:
    return path.rpartition(".")[2] in GRAMMARS


@lru_cache(4)  # one verdict asks three times about the same text
def of(path: str, text: str) -> list[Definition]:
    """The definitions that other code can name, outer ones first. What is inside a function is part of it."""
    if not text or not is_code(path):
        return []
    from importlib import import_module

    from tree_sitter import Language, Parser

    package, function = GRAMMARS[path.rpartition(".")[2]]
    source = text.encode()
    tree = Parser(Language(getattr(import_module(f"tree_sitter_{package}"), function)())).parse(source)
    found, pending = [], [(tree.root_node, "")]
    while pending:
        node, owner = pending.pop()
        definition = _definition(node, owner, source)
        if definition:
            found.append(definition)
        if node.type not in _LAMBDAS and (not definition or node.type in _TYPES):
            inner = definition.name if definition else owner
            pending += [(child, inner) for child in reversed(node.named_children)]
    return found


def _definition(node: Node, owner: str, source: bytes) -> Definition | None:
    if node.type not in _FUNCTIONS and node.type not in _TYPES and node.type not in _VALUES:
        return None
    field = node.child_by_field_name
    name = field("name") or field("left") or field("property") or field("type")
    if name is None:
        return None
    value = field("value") or field("right")
    function = node if node.type in _FUNCTIONS else value if value and value.type in _LAMBDAS else None
    body = (
        (function or node).child_by_field_name("body") or value or (field("type") if node.type == "type_spec" else None)
    )
    cut = body.start_byte if body else node.end_byte
    outer = node.parent if node.parent and node.parent.type == "decorated_definition" else node
    if receiver := field("receiver"):
        owner = _text(source, receiver.start_byte, receiver.end_byte).strip("()").split()[-1].lstrip("*")
    return Definition(
        _text(source, name.start_byte, name.end_byte),
        owner,
        function is not None,
        outer.start_point[0],
        node.end_point[0] + 1,
        _text(source, node.start_byte, cut).rstrip(" :;=>{") if node.type != "impl_item" else "",
        _text(source, cut, node.end_byte) if node.type not in _TYPES else "",
    )


def _text(source: bytes, start: int, end: int) -> str:
    return " ".join(source[start:end].decode(errors="replace").split())


def around(found: list[Definition], start: int, length: int) -> list[Definition]:
    """The innermost definitions that some lines lie in. No lines at all lie between two."""
    last = start + length - 1
    hit = [d for d in found if d.start <= last and start < d.end]
    owners = {d.owner for d in hit}
    return [d for d in hit if d.name not in owners or not d.signature or start <= d.start][:50]


def compare(path: str, old: str, new: str, hunks: list[Hunk]) -> tuple[list[str], list[list[str]]]:
    """The names of the definitions that some hunks change, and (name, old, new signature) of those that moved."""
    before, after = of(path, old), of(path, new)
    touched = [
        definition
        for hunk in hunks[:200]
        if not hunk.is_whitespace
        for definition in around(after, hunk.at, len(hunk.new)) + around(before, hunk.start, len(hunk.old))
    ]
    unchanged = {_identity(d) for d in before if d.body} & {_identity(d) for d in after}
    names = list(dict.fromkeys(d.name for d in touched if d.signature and _identity(d) not in unchanged))
    signatures = {_identity(d)[:3] for d in after}
    earlier, earlier_names = {_identity(d)[:3] for d in before}, {(d.owner, d.name) for d in before}
    arrivals = [d for d in after if _identity(d)[:3] not in earlier][:200]
    gone = [d for d in before if d.signature and _identity(d)[:3] not in signatures]
    remaining, lost = {d.name for d in after}, {d.name for d in gone}
    moves = []
    for was in [d for d in gone if d.owner in remaining or d.owner not in lost][:50]:
        same = [d for d in arrivals if (d.owner, d.name) == (was.owner, was.name)]
        renamed = [
            d
            for d in arrivals
            if (d.owner, d.name) not in earlier_names
            and (d.owner, d.is_function) == (was.owner, was.is_function)
            and (d.body == was.body != "" or d.start == was.start)
        ]
        moves.append([was.name, was.signature, "".join(d.signature for d in (same or renamed)[:1])])
    return names, moves


def _identity(definition: Definition) -> tuple[str, ...]:
    signature = squeezed(definition.signature).replace(",)", ")").replace("'", '"')
    return definition.owner, definition.name, signature, definition.body
