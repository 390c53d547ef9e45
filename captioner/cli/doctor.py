import json
from dataclasses import asdict
from itertools import groupby
from typing import Annotated

from typer import Exit, Option

from captioner.cli.terminal import printable


def command(as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False) -> None:
    """Check audio, models, acceleration, disk and plugins. Exits with 1 if there is a problem."""
    from captioner.jobs.doctor import doctor

    findings = doctor()
    if as_json:
        print(json.dumps({"findings": [asdict(finding) for finding in findings]}))
    else:
        for area, group in groupby(findings, key=lambda finding: finding.area):
            print(area)
            for finding in group:
                print(printable(f"  {finding.status:<8} {finding.text}"))
                if finding.remedy:
                    print(printable(f"  {'':<8} Remedy: {finding.remedy}"))
    raise Exit(1 if any(finding.status == "problem" for finding in findings) else 0)
