# Attaches a reporter to a test runner as that is imported. Like each reporter, this is given `run`.

import os
import sys

# The module whose import is awaited, and the file here that attaches to it.
WATCHERS = {"_pytest.config": "for_pytest", "unittest.main": "for_unittest", "tox": "for_tox", "nox": "for_tox"}


class Finder:
    """Leaves the finding and loading to the others, and only learns when a module has been run."""

    def __init__(self):
        self.awaited = dict(WATCHERS)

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
        attach(self.watcher, module)


@run.quietly
def attach(watcher, module):
    names = {"__name__": "vouch_" + watcher, "run": run}
    with open(os.path.join(run.FOLDER, "parts", watcher + ".py"), "rb") as file:
        exec(compile(file.read(), "<vouch %s>" % watcher, "exec"), names)
    names["watch"](module)


if not run.is_nested() or run.is_worker():
    sys.meta_path.insert(0, Finder())
    if os.environ.get("PATH") and os.path.isdir(run.SHIMS):
        os.environ["PATH"] = run.listed_first(run.SHIMS, os.environ["PATH"])
