import click

from briefing.base.errors import BriefingError
from briefing.base.text import one_line, some
from briefing.cli import options, output
from briefing.cli.caller import acting
from briefing.coordination import conflicts, releasing, targets
from briefing.coordination.conflicts import Conflict


@click.command("release")
@click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
@click.option("--force", is_flag=True, help="Free others' claims too. This is logged, and they are told.")
@click.option("--reason", default="", metavar="TEXT", help="Why, for --force.")
@options.AS
def command(paths: tuple[str, ...], force: bool, reason: str, name: str | None) -> None:
    """Free your claims on some paths, or all of them."""
    if force and not (paths and reason.strip()):
        raise click.UsageError("--force needs the paths to free, and --reason TEXT for their holder.")
    with acting(paths, name) as caller:
        if paths:
            freed, kept = releasing.release(caller, targets.of_all(caller.standing, paths), force, reason)
        else:
            freed, kept = releasing.complete(caller), []
    if freed:
        output.line(f"Released {some([one_line(claim.pattern) for claim in freed], 10)}.")
    elif kept:
        raise BriefingError(f"{conflicts.describe(kept)} {_next_step(kept[0])}")
    elif paths:
        output.line("Nobody holds a claim there.")
    else:
        output.line(f"{caller.home.agent.label} holds no claim.")


def _next_step(kept: Conflict) -> str:
    if kept.holder.id == kept.session.agent.id:
        return "That claim is yours, and wider: release it by its own name."
    return "To free it all the same, add --force --reason TEXT."
