"""A worker as a new Python process: in the sandbox, for a script, and where there is no fork."""

from arena.runner import interpreters
from arena.runner.worker.main import work

work(*interpreters.inherited())
