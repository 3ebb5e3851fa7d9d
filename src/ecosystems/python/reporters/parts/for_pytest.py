# Reports the tests of pytest. Unlike PYTEST_PLUGINS, this cannot break a run that has lost PYTHONPATH.

import os
import sys

from pluggy import HookimplMarker

hook = HookimplMarker("pytest")


def watch(config_module):
    manager = config_module.PytestPluginManager
    construct = manager.__init__

    @run.quietly
    def register(plugins):
        if run.is_worker():
            plugins.register(Worker(), "vouch-worker")
        elif not run.is_nested():
            plugins.register(Reporter(), "vouch-reporter")

    def __init__(self, *args, **named):
        construct(self, *args, **named)
        register(self)

    manager.__init__ = __init__


class Worker:
    """The tests that xdist hands out are reported by its main process, but their imports happen here."""

    def __init__(self):
        os.environ[run.NESTED_RUN] = "1"
        run.leave_environment()

    def pytest_sessionfinish(self):
        run.note_packages()


class Reporter:
    def __init__(self):
        self.config = self.report = self.session = None
        self.has_failed = self.is_finished = self.was_interrupted = False
        self.ran = 0
        self.retried = set()
        self.called = set()

    @hook(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config):
        # This is before any of the project's code runs.
        run.quietly(self.begin)(early_config)
        outcome = yield
        if outcome.excinfo and not issubclass(outcome.excinfo[0], SystemExit):
            self.is_finished = True
            run.quietly(self.fail)()

    def begin(self, config):
        self.config = config
        self.report = run.Report("pytest", "%s on %s" % (sys.modules["pytest"].__version__, run.PYTHON))
        config.add_cleanup(run.quietly(self.close))

    def fail(self, report=None):
        self.has_failed = True
        self.report.failure(report and self.file_of(report))

    @hook(tryfirst=True)
    def pytest_sessionstart(self, session):
        self.session = session
        if self.report and session.config.pluginmanager.has_plugin("dsession"):
            os.environ[run.NESTED_RUN] = "workers"
        elif self.report:
            run.leave_environment()

    def pytest_collectreport(self, report):
        if report.failed:
            run.quietly(self.fail)(report)
        elif report.skipped:
            self.add(report, "skipped")

    def pytest_runtest_call(self, item):
        # Some plugins retry a test without reporting the attempts that failed.
        if id(item) in self.called:
            self.retried.add(item.nodeid)
        self.called.add(id(item))

    def pytest_runtest_logreport(self, report):
        is_subtest = type(report).__name__.lower() == "subtestreport"
        if report.outcome not in ("passed", "failed", "skipped"):
            self.retried.add(report.nodeid)
        elif report.failed:
            self.has_failed = True
            self.add(report, "failed")
        elif not is_subtest and (report.when == "call" or report.skipped):
            self.add(report, report.outcome)

    def pytest_runtest_logfinish(self):
        self.ran += 1

    def file_of(self, report):
        path = report.nodeid.split("::")[0]
        return path and os.path.join(str(getattr(self.config, "rootpath", None) or self.config.rootdir), path)

    @run.quietly
    def add(self, report, status):
        name = self.config.cwd_relative_nodeid(report.nodeid)
        self.report.test(name, status, self.file_of(report), report.nodeid in self.retried)

    def pytest_keyboard_interrupt(self):
        self.was_interrupted = True

    def pytest_sessionfinish(self, session):
        is_whole = self.ran >= session.testscollected or session.config.option.collectonly
        self.is_finished = self.has_failed or (is_whole and not self.was_interrupted)

    def close(self):
        options = self.config.option
        if self.session is None and any(getattr(options, name, None) for name in ("version", "help", "markers")):
            self.report.discard()
        else:
            self.report.close(self.is_finished)
