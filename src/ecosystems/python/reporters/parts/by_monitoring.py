# From Python 3.12. Each event is turned off once it has come, so a line costs only the first time that it runs.

import sys

monitoring = sys.monitoring
DISABLE = monitoring.DISABLE

# The other ids are meant for debuggers, coverage, profilers and optimisers.
TOOL = next(tool for tool in (4, 3) if monitoring.get_tool(tool) is None)

stretches = {}
ran = set()


def lines_in(code):
    lines = {line for _, _, line in code.co_lines()}
    return lines.union(*(lines_in(inner) for inner in code.co_consts if isinstance(inner, type(code))))


@run.quietly
def watch(code):
    file = file_at(code.co_filename)
    if file is None:
        return
    if code.co_filename not in stretches:
        stretches[code.co_filename] = {line: own["id"] for own in file["stretches"] for line in own["lines"]}
    if code.co_name == "<module>":
        ids = stretches[code.co_filename]
        record("loaded", path=file["path"], ids=sorted({ids[line] for line in lines_in(code) if line in ids}))
    monitoring.set_local_events(TOOL, code, monitoring.events.LINE)


def on_start(code, _):
    watch(code)
    return DISABLE


def on_line(code, line):
    stretch = stretches.get(code.co_filename, {}).get(line)
    if stretch is not None and stretch not in ran:
        ran.add(stretch)
        record("ran", ids=[stretch])
    return DISABLE


monitoring.use_tool_id(TOOL, "vouch")
monitoring.register_callback(TOOL, monitoring.events.PY_START, on_start)
monitoring.register_callback(TOOL, monitoring.events.LINE, on_line)
monitoring.set_events(TOOL, monitoring.events.PY_START)
