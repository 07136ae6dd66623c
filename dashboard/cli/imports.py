"""`wattloom import KIND`: each kind's command is built from the options that its importer declares."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dashboard.cli.shared import AsJson, emit, import_app, progress_bar, write_csv

if TYPE_CHECKING:
    from core.ingest.importer import Importer, Parsed
    from core.ingest.options import Option
    from core.ingest.report import Report

KINDS = {
    "meters": "Meter readings, with a table of buildings and their weather.",
    "regions": "Regional electricity consumption.",
    "occupancy": "An office's sensors and head counts.",
    "air": "Air-quality readings.",
}
LISTED_ROWS = 10
LISTED_COLUMNS = 20
REMEMBERED = "Start from the corrections last made for these headings, and keep any new ones."
_TYPES: dict[str, Any] = {
    "flag": bool,
    "number": int | None,
    "path": Path | None,
    "roles": list[str] | None,
    "answers": list[str] | None,
}


def _hand_over(context: typer.Context) -> None:
    """Load the importer only now, so that every other command starts without it."""
    from core.ingest.importer import importer

    command = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    kind = str(context.info_name)
    command.command(help=KINDS[kind])(_command(importer(kind)))
    command(context.args, prog_name=context.command_path)


for _kind, _help in KINDS.items():
    _untouched = {"allow_extra_args": True, "ignore_unknown_options": True}
    import_app.command(_kind, help=_help, add_help_option=False, context_settings=_untouched)(_hand_over)


def _command(importer: Importer[Any]) -> Any:
    def run(
        paths: list[Path] | None,
        name: str,
        remembered: bool,
        dry_run: bool,
        set_aside: Path | None,
        as_json: bool,
        **given: Any,
    ) -> None:
        from core.ingest import remembered as layouts
        from core.ingest.files import gather
        from core.ingest.importer import outcome
        from core.ingest.options import merged
        from core.ingest.report import Report

        paths = paths or []
        given = given_options(given)
        headings = layouts.first_layout(gather(paths)).headings if remembered else []
        if (recalled := layouts.recall(headings, name)) and recalled[0] == importer.kind:
            given = merged(recalled[1], given)
        options = importer.options(**given)
        with progress_bar():
            if dry_run:
                parsed = importer.parse(paths, name, options, report := Report())
            else:
                parsed, report = importer.run(paths, name, options)
                for layout in report.layouts if given else ():  # for the dataset's feeds
                    layouts.remember(layout.headings, name, importer.kind, given, for_others=False)
                layouts.remember(headings, name, importer.kind, given)
        if set_aside:
            write_csv(set_aside, report.frame())
        opening = "Read, and not stored" if dry_run else f"Imported into “{name}”"
        emit(as_json, {"name": name, **outcome(parsed, report)}, describe(opening, parsed, report))

    parameters = [
        _parameter(
            "paths",
            Annotated[
                list[Path] | None, typer.Argument(metavar="PATH...", help="Files, folders, .zip or .gz.")
            ],
            None,
        ),
        _parameter("name", Annotated[str, typer.Option(help="The dataset to create or add to.")]),
        *declared_parameters(importer.options.declared()),
        _parameter("remembered", Annotated[bool, typer.Option("--remembered", help=REMEMBERED)], False),
        _parameter(
            "dry_run", Annotated[bool, typer.Option("--dry-run", help="Report, but store nothing.")], False
        ),
        _parameter(
            "set_aside",
            Annotated[Path | None, typer.Option("--report", help="Write the report as CSV.")],
            None,
        ),
        _parameter("as_json", AsJson, False),
    ]
    return _signed(run, parameters)


def with_parameters(function: Callable[..., None], more: list[Parameter]) -> Callable[..., None]:
    """A command that takes more options than it spells out, through its `**given`."""
    own = signature(function, eval_str=True).parameters.values()
    spelled = [each for each in own if each.kind is not Parameter.VAR_KEYWORD]
    return _signed(lambda **given: function(**given), [*spelled, *more])


def declared_parameters(options: Mapping[str, Option]) -> list[Parameter]:
    return [_declared(name, option) for name, option in options.items()]


def given_options(given: Mapping[str, Any]) -> dict[str, Any]:
    return {option: value for option, value in given.items() if value is not None and value is not False}


def _signed(function: Callable[..., None], parameters: list[Parameter]) -> Callable[..., None]:
    function.__dict__["__signature__"] = Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def _parameter(name: str, annotation: Any, default: Any = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _declared(name: str, option: Option) -> Parameter:
    from core.ingest.options import flag

    metavar = "|".join(option.choices) or ("ZONE" if option.control == "zone" else None)
    declaration = typer.Option(flag(name), help=option.help, metavar=metavar)
    annotation: Any = Annotated[_TYPES.get(option.control, str | None), declaration]
    return _parameter(name, annotation, False if option.control == "flag" else None)


def describe(opening: str, parsed: Parsed, report: Report) -> str:
    lines = [f"{opening}: {parsed.headline}."]
    lines += [f"  {label}: {value}" for label, value in report.understood.items()]
    lines += [f"  {sentence}" for sentence in report.sentences]
    if report.columns:
        lines.append("Columns:")
        lines += [
            f"  {c.heading}: {c.role}, {c.amount}. {c.evidence}" for c in report.columns[:LISTED_COLUMNS]
        ]
    if len(report.columns) > LISTED_COLUMNS:
        lines.append("  ...and more, which --report FILE lists.")
    if report.set_aside:
        lines.append(f"Set aside: {report.set_aside:,}")
        lines += [f"  {row.place}: {row.reason}" for row in sorted(report.rows)[:LISTED_ROWS]]
    if report.set_aside > LISTED_ROWS:
        lines.append("  ...and more, which --report FILE lists.")
    return "\n".join(lines)
