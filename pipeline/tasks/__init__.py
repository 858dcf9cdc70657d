"""Tasks, found by name. Each is a module with a function `grid`."""

from importlib import import_module

from lscg.errors import LscgError
from pipeline.params import BUILT_IN_TASKS, STUDY_TASKS, TASK_ALIASES, Params
from pipeline.tasks.grid import Grid


def grid_of(name: str, params: Params) -> Grid:
    arguments: tuple[object, ...]
    built_in = (*BUILT_IN_TASKS, *STUDY_TASKS)
    if name in params.tasks:
        module, arguments = "own", (name, params.tasks[name], params)
    elif (dashed := TASK_ALIASES.get(name, name.replace("_", "-"))) in built_in:
        module, arguments = dashed.replace("-", "_"), (params,)
    else:
        known = ", ".join([*built_in, *params.tasks])
        raise LscgError(f"there is no task or file {name!r}; the tasks are {known}")
    grid: Grid = import_module(f"{__name__}.{module}").grid(*arguments)
    return grid
