import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from captioner.cli.terminal import complain, printable
from captioner.domain.languages import language_name

if TYPE_CHECKING:
    from captioner.jobs.check import CheckReport


def command(
    subtitles: Annotated[Path, Argument(help="An SRT, WebVTT, ASS or TTML file.")],
    profile: Annotated[str | None, Option(metavar="NAME", help="netflix (default), bbc, dcmp or your own.")] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The language, if the file does not say.")] = None,
    frame_rate: Annotated[
        float | None, Option(metavar="FPS", help="That of the video beside it if left out, or 24.")
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Mend what can be mended without changing a word.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", metavar="OUT", help="Where the mended copy goes.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """List where subtitles break a profile's rules. Exits with 1 if any violation is left."""
    from captioner.jobs.check import check
    from captioner.subtitles.formats.common import clock

    report = check(subtitles, profile=profile, language=language, frame_rate=frame_rate, fix=fix, output=output)
    if as_json:
        rows = [
            {"cue": each.index + 1, "start": each.start_ms / 1000, "rule": each.rule, "message": each.message}
            for each in report.violations
        ]
        print(
            json.dumps(
                {"profile": report.profile, "limits": asdict(report.limits), "cues": report.cues, "violations": rows}
            )
        )
    else:
        for each in report.violations:
            print(f"Cue {each.index + 1} at {clock(each.start_ms)}: {each.message} [{each.rule}]")
        print(printable(_summary(report)))
        if not report.frame_rate_known and any(each.rule == "gap" for each in report.violations):
            complain("Gaps were measured at 24 frames a second. Add --frame-rate if the video has another rate.")
    raise Exit(1 if report.violations else 0)


def _summary(report: "CheckReport") -> str:
    limits = report.limits
    rules = (
        f"{report.profile}, {language_name(limits.language or '')}, {limits.frame_rate:.5g} fps, unit: {limits.unit}"
    )
    found = f"{_count(len(report.violations), 'violation')} in {_count(report.cues, 'cue')} ({rules})."
    if report.output:
        return f"Found {_count(report.found, 'violation').lower()} and wrote {report.output}. Left: {found}"
    return found


def _count(number: int, noun: str) -> str:
    return f"{number or 'No'} {noun}{'s' * (number != 1)}"
