"""The option of the commands that can run on a cluster."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

import click


def scheduler_option(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--scheduler`, which arrives as `executor`: a connected cluster, or None."""

    @click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Send the work, and so the text, to this Dask cluster: tcp://HOST:8786.",
    )
    @wraps(function)
    def command(*arguments: Any, scheduler: str | None, **options: Any) -> Any:
        if scheduler is None:
            return function(*arguments, executor=None, **options)
        from wenmai.workflows.cluster import Cluster

        warnings.filterwarnings("ignore", "Sending large graph")  # The text has to travel.
        with Cluster(scheduler) as cluster:
            return function(*arguments, executor=cluster, **options)

    return command
