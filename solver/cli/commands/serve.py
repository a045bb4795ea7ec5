"""`saddle serve`."""

import gc
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from abstractions import InputError
from solver.cli.display import output
from solver.cli.options import Base, SizeLimit, StrategyGame, StrategyName


def serve(
    name: StrategyName,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1, or 0 for any free one.")
    ] = 8000,
    seed: Annotated[int | None, Option(metavar="N", min=0, help="Repeat the same deals.")] = None,
    game: StrategyGame = None,
    base: Base = None,
    size_limit: SizeLimit = None,
) -> None:
    """Explore a strategy in a browser, and play against it."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError(
            'The web server is not installed. Run pip install ".[web]" in the checkout of Saddle.'
        )
    from solver.cli.display.compiling import compile_notice
    from solver.cli.strategies import named_strategy
    from solver.web.app import application
    from solver.web.server import address, listen, server

    with listen(port) as listener:  # first, so that a busy port does not wait for a large strategy
        strategy = named_strategy(name, game, base, size_limit)
        with compile_notice(output.say):
            app = application(strategy, seed)
        gc.freeze()  # or now and then a click waits while the collector walks all of Numba
        output.show(f"Serving {output.printable(strategy.name)} at {address(listener)}")
        output.say("Open that address in a browser. Ctrl-C stops the server.")
        server(app).run([listener])
