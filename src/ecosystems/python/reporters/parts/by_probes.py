# Before Python 3.12. A changed file is compiled with a probe before each stretch, in memory and with its own line numbers.

import builtins
import sys
from importlib.machinery import SourceFileLoader

PROBE = "try:\n if __vouch_{0}__: __vouch_ran__({0})\nexcept NameError: pass"

# These compile or ship a function's bytecode, and would stumble over a probe.
READS_BYTECODE = rb"\b(numba|n?jit|triton|taichi|torch|__code__|co_code)\b"

get_code = SourceFileLoader.get_code
probed = []


def ran(stretch, names=vars(builtins)):
    names["__vouch_%d__" % stretch] = False
    record("ran", ids=[stretch])


def add_probes(tree, file):
    import ast

    ids = {line: stretch["id"] for stretch in file["stretches"] for line in stretch["lines"]}
    placed = set()

    def with_probe(statement):
        stretch = ids.get(statement.lineno)
        is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if stretch is None or stretch in placed or is_docstring:
            return [statement]
        placed.add(stretch)
        probe = ast.parse(PROBE.format(stretch)).body[0]
        for part in ast.walk(probe):
            part.lineno = part.end_lineno = statement.lineno
            part.col_offset = part.end_col_offset = statement.col_offset
        return [probe, statement]

    for node in list(ast.walk(tree)):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list) and not isinstance(node, ast.ClassDef):
                block[:] = [part for statement in block for part in with_probe(statement)]
    return sorted(placed)


@run.quietly
def compile_with_probes(loader, file):
    import ast
    import re
    import warnings

    source = loader.get_data(loader.path)
    if type(loader).source_to_code is not SourceFileLoader.source_to_code or re.search(READS_BYTECODE, source):
        return None
    # The plain compilation has given its warnings already.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source, loader.path)
        ids = add_probes(tree, file)
        code = compile(tree, loader.path, "exec", dont_inherit=True)
    probed.append(code)
    record("loaded", path=file["path"], ids=ids)
    return code


def get_probed_code(loader, name):
    # Only the plain code may reach the cache of bytecode.
    plain = get_code(loader, name)
    file = file_at(loader.path)
    return (file and compile_with_probes(loader, file)) or plain


def audit(event, args):
    if event == "exec":
        file = file_at(getattr(args[0], "co_filename", ""))
        if file and not any(code is args[0] for code in probed):
            give_up(file, "before Python 3.12, only a plain module that is imported can be watched")


sys.addaudithook(audit)
builtins.__vouch_ran__ = ran
for own in files.values():
    vars(builtins).update(("__vouch_%d__" % stretch["id"], True) for stretch in own["stretches"])
SourceFileLoader.get_code = get_probed_code
