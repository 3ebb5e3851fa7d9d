# Reports the tests of unittest, and of the runners that are built on its text runner, such as Django's.

import os
import sys
from unittest.runner import TextTestRunner


def watch(main_module):
    construct, run_suite = main_module.TestProgram.__init__, TextTestRunner.run
    waiting = []

    def begin():
        return None if run.is_nested() else run.quietly(Listener)()

    def __init__(program, *args, **named):
        # This is before the tests are loaded, and any of them may exit as it is.
        listener = begin()
        if listener is None:
            return construct(program, *args, **named)
        waiting.append(listener)
        try:
            construct(program, *args, **named)
        except Exception:
            listener.report.failure()
            listener.is_finished = True
            raise
        finally:
            # Another runner has run the tests, so its output is all there is.
            if waiting and hasattr(program, "result"):
                listener.report.discard()
            else:
                listener.report.close(listener.is_finished)
            del waiting[:]

    def run_and_report(runner, *args, **named):
        is_in_program = bool(waiting)
        listener = waiting.pop() if is_in_program else begin()
        if listener is None:
            return run_suite(runner, *args, **named)
        make_result = runner._makeResult
        runner._makeResult = lambda: listener.listen_to(make_result())
        try:
            result = run_suite(runner, *args, **named)
            listener.is_finished = not (result.shouldStop and result.wasSuccessful())
            return result
        finally:
            del runner._makeResult
            if not is_in_program:
                listener.report.close(listener.is_finished)

    main_module.TestProgram.__init__ = __init__
    TextTestRunner.run = run_and_report


class Listener:
    def __init__(self):
        self.report = run.Report("unittest", "of " + run.PYTHON)
        self.is_finished = False
        self.has_outcome = self.has_passing_subtest = False
        self.start = os.getcwd()
        run.leave_environment()

    def listen_to(self, result):
        listeners = {
            "addSuccess": lambda test: self.add(test, "passed"),
            "addFailure": lambda test, _: self.add(test, "failed"),
            "addError": lambda test, _: self.add(test, "failed"),
            "addUnexpectedSuccess": lambda test: self.add(test, "failed"),
            "addExpectedFailure": lambda test, _: self.add(test, "skipped"),
            "addSkip": lambda test, _: self.add(test, "skipped"),
            "addSubTest": self.add_subtest,
            "startTest": self.start_test,
            "stopTest": self.stop_test,
        }
        for name, listener in listeners.items():
            run.quietly(self.precede)(result, name, run.quietly(listener))
        return result

    @staticmethod
    def precede(result, name, listener):
        method = getattr(result, name)

        def both(*args, **named):
            listener(*args, *named.values())
            return method(*args, **named)

        setattr(result, name, both)

    def start_test(self, _):
        self.has_outcome = self.has_passing_subtest = False

    def add_subtest(self, _, subtest, error):
        if error is None:
            self.has_passing_subtest = True
        else:
            self.add(subtest, "failed")

    def stop_test(self, test):
        # A test with a skipped subtest gets no outcome of its own.
        if self.has_passing_subtest and not self.has_outcome:
            self.add(test, "passed")

    def file_of(self, module):
        """A module that did not load is not among `sys.modules`. Discovery may have taken its folder off the path again."""
        files = (os.path.join(self.start, folder, *module.split(".")) + ".py" for folder in sys.path + [""])
        return next(filter(os.path.isfile, files), None)

    def add(self, test, status):
        kind = type(test).__name__
        # These stand for a module that did not load, and for the set-up of a class or module.
        if status == "failed" and kind in ("_FailedTest", "_ErrorHolder"):
            return self.report.failure(self.file_of(test._testMethodName) if kind == "_FailedTest" else None)
        case = test.test_case if kind == "_SubTest" else test
        name = case.id() if case is test else "%s[%s]" % (case.id(), test.id()[len(case.id()) :].strip(" ()[]"))
        self.has_outcome = self.has_outcome or case is test or status == "failed"
        file = getattr(sys.modules.get(type(case).__module__), "__file__", None)
        self.report.test(name, status, file and os.path.join(self.start, file))
