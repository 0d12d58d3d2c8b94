"""The rewrite of a claim file's syntax tree that makes operators mean what was typed."""

import ast
from decimal import Decimal

from theorycheck.language.limits import MAX_DIGITS

RUNTIME = "__theorycheck__"  # the global under which rewritten code finds `as_typed`
_NUMERIC_DECORATORS = ("sampled", "measured", "figure")
_MATRIX_ATTRIBUTES = ("T", "I", "inv", "inverse", "det", "trace", "dot", "diff", "applyfunc")
_FRAME_READERS = ("super", "locals", "vars", "eval", "exec", "dir")
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.RShift: "rshift",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.LtE: "le",
    ast.Lt: "lt",
    ast.GtE: "ge",
    ast.Gt: "gt",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}


def runtime(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(RUNTIME, ast.Load()), name, ast.Load())


def called_name(node: ast.expr) -> str | None:
    """`f` for f, f(...), module.f and module.f(...)."""
    target = node.func if isinstance(node, ast.Call) else node
    return getattr(target, "id", None) or getattr(target, "attr", None)


def later(node: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), node)


def _call(place: ast.AST, function: ast.expr | str, *args: ast.expr) -> ast.expr:
    target = runtime(function) if isinstance(function, str) else function
    return ast.copy_location(ast.Call(target, list(args), []), place)


def _operator(name: str) -> ast.expr:
    return ast.Subscript(runtime("operators"), ast.Constant(name), ast.Load())


def can_wait(*nodes: ast.AST) -> bool:
    """Whether the expressions mean the same inside a lambda."""
    return not any(
        isinstance(part, ast.Yield | ast.YieldFrom | ast.Await | ast.NamedExpr)
        or (isinstance(part, ast.comprehension) and part.is_async)
        or (isinstance(part, ast.Name) and part.id in _FRAME_READERS)
        for node in nodes
        for part in ast.walk(node)
    )


class AsTyped(ast.NodeTransformer):
    """Sends operators and calls through `as_typed`. NumPy functions of a model are left alone."""

    def __init__(self, source: str = "") -> None:
        self.lines = source.encode().splitlines()
        self._in_class_body = False

    def _defers(self, *nodes: ast.AST) -> bool:
        return not self._in_class_body and can_wait(*nodes)

    def _scoped(self, body: list[ast.stmt], *, is_class: bool) -> list[ast.stmt]:
        outer, self._in_class_body = self._in_class_body, is_class
        rewritten = [self.visit(statement) for statement in body]
        self._in_class_body = outer
        return rewritten

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.body = self._scoped(node.body, is_class=True)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        if not any(called_name(each) in _NUMERIC_DECORATORS for each in node.decorator_list):
            node.body = self._scoped(node.body, is_class=False)
            node.args.defaults = [self.visit(each) for each in node.args.defaults]
        node.decorator_list = [self.visit(each) for each in node.decorator_list]
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if type(node.value) is not float or node.lineno > len(self.lines):
            return node
        typed = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset]
        digits = typed.decode(errors="replace").replace("_", "")
        try:
            exact = Decimal(digits)
        except ArithmeticError:  # before Python 3.12, positions inside an f-string are not exact
            return node
        is_lost = float(exact) == node.value and exact != Decimal(repr(node.value))
        is_long = float(exact) == node.value and len(exact.as_tuple().digits) > 15
        if (is_lost or is_long) and abs(exact.adjusted()) + len(digits) <= MAX_DIGITS:
            return _call(node, "literal", ast.Constant(digits))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        # A long sum leans left, and would overflow the stack of a recursive visit.
        spine = [node]
        while isinstance(spine[-1].left, ast.BinOp):
            spine.append(spine[-1].left)
        result: ast.expr = self.visit(spine[-1].left)
        for link in reversed(spine):
            link.left, link.right = result, self.visit(link.right)
            name = _OPERATORS.get(type(link.op))
            result = _call(link, _operator(name), link.left, link.right) if name else link
        return result

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.operand, ast.Constant) and type(node.operand.value) is int:
            return node
        name = _OPERATORS.get(type(node.op))
        return _call(node, _operator(name) if name else "negation", self.visit(node.operand))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        node.value = self.visit(node.value)
        name = _OPERATORS.get(type(node.op))
        if not (name and isinstance(node.target, ast.Name)):
            return node
        value = _call(node, _operator(f"i{name}"), ast.Name(node.target.id, ast.Load()), node.value)
        return ast.copy_location(ast.Assign([node.target], value), node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        names = [_OPERATORS.get(type(op), "") for op in node.ops]
        defers = self._defers(*node.comparators)
        self.generic_visit(node)
        if not all(names):
            return node
        if len(names) == 1:
            return _call(node, _operator(names[0]), node.left, *node.comparators)
        links = (
            ast.Tuple([ast.Constant(name), later(operand)], ast.Load())
            for name, operand in zip(names, node.comparators, strict=True)
        )
        return _call(node, "chain", node.left, *links) if defers else node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        defers = self._defers(*node.values[1:])
        self.generic_visit(node)
        if not defers:
            return node
        result = node.values[0]
        for value in node.values[1:]:
            result = _call(
                node, "both" if isinstance(node.op, ast.And) else "either", result, later(value)
            )
        return result

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        if not self._defers(node.body, node.orelse):
            return self._steered(node)
        self.generic_visit(node)
        return _call(node, "choice", node.test, later(node.body), later(node.orelse))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        reads_frame = called_name(node) in _FRAME_READERS
        self.generic_visit(node)
        if not reads_frame:
            node.func = _call(node, "function", node.func)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = _call(node, "matrix", node.value)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load) and node.attr in _MATRIX_ATTRIBUTES:
            node.value = _call(node, "matrix", node.value)
        return node

    def _steered(self, node: ast.If | ast.While | ast.Assert | ast.IfExp) -> ast.AST:
        test, node.test = node.test, ast.Constant(None)
        self.generic_visit(node)
        node.test = self._test(test)
        return node

    visit_If = visit_While = visit_Assert = _steered

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter = self.visit(node.iter)
        node.ifs = [self._test(test) for test in node.ifs]
        return node

    def _test(self, node: ast.expr) -> ast.expr:
        """A condition that steers the program is Python's to decide, and builds no formula."""
        if isinstance(node, ast.BoolOp):
            node.values = [self._test(value) for value in node.values]
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self._test(node.operand)
        elif isinstance(node, ast.Compare) and not any(
            isinstance(op, ast.Is | ast.IsNot) for op in node.ops
        ):
            operands = (node.left, *node.comparators)
            node.left, *node.comparators = (
                _call(each, "tested", self.visit(each)) for each in operands
            )
        else:
            node = self.visit(node)
        return node
