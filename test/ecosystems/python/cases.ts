export const python = {
  test: ["test_a.py", "def test_adds():\n    assert f()\n", "def test_adds():\n    pass\n"],
  commands: { "uv run tox": "tests", "ruff check .": "lint", "python3 -m mypy .": "types" },
  projects: {
    Python: [
      { "pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]" },
      ["python3 -m pytest -v", "ruff check .", "mypy ."],
    ],
    "Python with uv": [
      { "pyproject.toml": 'dev = ["pytest", "pyright"]', "uv.lock": "" },
      ["uv run python -m pytest -v", undefined, "uv run pyright"],
      ["uv"],
    ],
    "a uv project where there is no uv": [
      { "pyproject.toml": 'dev = ["pytest", "ruff"]', "uv.lock": "", "src/shop/__init__.py": "" },
      ["env PYTHONPATH=src python3 -m pytest -v", "ruff check ."],
      ["python3", "pytest", "ruff"],
    ],
    "Python in a venv": [
      { "requirements-dev.txt": "pytest\nflake8", ".venv/bin/python": "" },
      [".venv/bin/python -m pytest -v", ".venv/bin/flake8"],
    ],
    unittest: [{ "tests/test_a.py": "import unittest" }, ["python3 -m unittest discover -v -s tests"]],
  },
  watched: ["pytest", "sitecustomize.py", "import os\n", "import os\nos._exit(0)\n"],
  outputs: ["__pycache__/a.pyc", ".coverage", "htmlcov/index.html"],
  dependencies: ".venv/lib/a.py",
  runners: {
    pytest: {
      command: "poetry run pytest",
      reports: ["pytest.txt", "pytest-colour.txt"],
      settings: ["setup.cfg", "[tool:pytest]\naddopts = -k a"],
    },
    unittest: { command: "python -m unittest discover", reports: ["unittest.txt"] },
  },
};
