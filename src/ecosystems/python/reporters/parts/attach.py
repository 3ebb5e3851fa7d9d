# Attaches a reporter to a test runner as that is imported. Like each reporter, this is given `run`.

import os
import sys

# The module whose import is awaited, and the file here that attaches to it.
WATCHERS = {"_pytest.config": "for_pytest", "unittest.main": "for_unittest", "tox": "for_tox", "nox": "for_tox"}


class Finder:
    """Leaves the finding and loading to the others, and only learns when a module has been run."""

    def __init__(self, awaited):
        self.awaited = awaited

    def find_spec(self, name, path=None, target=None):
        watcher = self.awaited.pop(name, None)
        if watcher is None:
            return None
        try:
            from importlib.util import find_spec

            spec = find_spec(name)
            if spec is not None and hasattr(spec.loader, "exec_module"):
                spec.loader = Loader(spec.loader, watcher)
            return spec
        except Exception:
            return None


class Loader:
    def __init__(self, real, watcher):
        self.real = real
        self.watcher = watcher

    def __getattr__(self, name):
        return getattr(self.real, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.real
        self.real.exec_module(module)
        run.quietly(self.watcher)(module)


def watcher_in(part):
    return lambda module: run.load(part)["watch"](module)


if run.WATCHES_LINES:
    pass_on = run.load("coverage")["pass_on"]
    if "subprocess" in sys.modules:
        pass_on(sys.modules["subprocess"])
    else:
        sys.meta_path.insert(0, Finder({"subprocess": pass_on}))
    if run.is_nested() and not run.is_worker():
        run.leave_environment()

if not run.is_nested() or run.is_worker():
    sys.meta_path.insert(0, Finder({name: watcher_in(part) for name, part in WATCHERS.items()}))
    if os.environ.get("PATH") and os.path.isdir(run.SHIMS):
        os.environ["PATH"] = run.listed_first(run.SHIMS, os.environ["PATH"])
