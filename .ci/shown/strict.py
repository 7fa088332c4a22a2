"""Runs a sample of Python more strictly than Python does.

Azure's SDKs ignore most keyword arguments that they do not know, and any object takes a new attribute. Here both are errors.
It also records which statements have run to their end.
"""

import ast
import inspect
import re
from collections.abc import Callable, Iterable, Iterator

from azure.servicebus import ServiceBusReceiver

# Makes a call for a sample. It gets the function, the arguments and the keyword arguments.
type Caller = Callable[[Callable[..., object], tuple[object, ...], dict[str, object]], object]

FILE_NAME = "<sample>"
DOCUMENTED_KEYWORD = re.compile(r":keyword (?:[^:\n]* )?(\w+):")


def keywords_of(function: Callable[..., object]) -> set[str]:
    """Those in its signature, and those that its documentation lists for **kwargs."""
    parameters = inspect.signature(function).parameters.values()
    named = {p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    named.update(DOCUMENTED_KEYWORD.findall(inspect.getdoc(function) or ""))
    owner = getattr(function, "__self__", None)
    return named | keywords_of(owner) if inspect.isclass(owner) else named  # from_connection_string passes them on to its class.


class Program(ast.NodeTransformer):
    def __init__(self, code: str, caller: Caller) -> None:
        self.caller = caller
        self.statements: list[ast.stmt] = []
        self.finished: set[int] = set()
        self.compiled = compile(ast.fix_missing_locations(self.visit(ast.parse(code, FILE_NAME))), FILE_NAME, "exec")

    def run(self, variables: dict[str, object]) -> None:
        variables["_program"] = self
        exec(self.compiled, variables)

    def unfinished_lines(self) -> list[int]:
        return sorted({statement.lineno for number, statement in enumerate(self.statements) if number not in self.finished})

    # These rewrite the sample.

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        node = super().visit(node)
        if not isinstance(node, ast.stmt):
            return node
        self.statements.append(node)
        mark = ast.copy_location(ast.Expr(self.hook(node, "finish", ast.Constant(len(self.statements) - 1))), node)
        never_ends = isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue) or hasattr(node, "body")
        return [mark, node] if never_ends else [node, mark]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = self.hook(node, "checked", node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = self.hook(node, "having", node.value, ast.Constant(node.attr))
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        first = len(self.statements)
        self.generic_visit(node)
        node.iter = self.hook(node, "items", node.iter, ast.Constant(first), ast.Constant(len(self.statements)))
        return node

    @staticmethod
    def hook(at: ast.AST, name: str, *arguments: ast.expr) -> ast.Call:
        return ast.copy_location(ast.Call(ast.Attribute(ast.Name("_program"), name), list(arguments)), at)

    # The rewritten sample calls these.

    def finish(self, number: int) -> None:
        self.finished.add(number)

    def checked(self, function: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object, **keywords: object) -> object:
            is_azures = (getattr(function, "__module__", None) or "").startswith("azure.")
            if keywords and is_azures and (unknown := keywords.keys() - keywords_of(function)):
                raise TypeError(f"{function.__qualname__} has no keyword argument {', '.join(sorted(unknown))}")
            return self.caller(function, arguments, keywords)

        return call

    @staticmethod
    def having(owner: object, attribute: str) -> object:
        getattr(owner, attribute)
        return owner

    def items(self, source: Iterable[object], first: int, end: int) -> Iterator[object]:
        """A loop over a receiver would wait for ever. It ends when each of its statements has run."""
        for item in source:
            yield item
            if isinstance(source, ServiceBusReceiver) and self.finished.issuperset(range(first, end)):
                return
