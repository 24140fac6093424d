import argparse
import shlex
import sys
from pathlib import Path

from pytest_soclab.importers.cav import convert as cav
from pytest_soclab.importers.logs import convert as logs
from pytest_soclab.importers.logs.options import Options
from pytest_soclab.importers.logs.reading import Named
from pytest_soclab.importers.logs.times import Clock, zone
from pytest_soclab.importers.output import write_all
from pytest_soclab.reports.text import printable

_WORLDS = Path("scenarios", "worlds")
_FIELDS = {
    "time": "has the time; the first that a record has is used",
    "host": "names a host",
    "account": "names an account",
    "address": "has an IP address",
    "untrusted": "an outsider writes",
    "secret": "no query may see",
}


def configure(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_subparsers(metavar="FORMAT", required=True)
    purpose = "Turn exported logs into a world whose data can be queried."
    _configure_logs(formats.add_parser("logs", help=purpose, description=purpose))
    purpose = "Convert a pack of CAV-Bench into scenario files."
    pack = formats.add_parser("cav", help=purpose, description=purpose)
    pack.add_argument("pack", type=Path, metavar="PACK", help="the folder that has pack.json")
    pack.add_argument("out", type=Path, metavar="OUT", help="the folder for the scenario files")
    pack.set_defaults(importer=_import_cav)


def _configure_logs(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(importer=_import_logs)
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="JSON, CSV, Parquet, or a folder")
    add("--world", required=True, metavar="NAME", help=f"writes {_WORLDS}/NAME.yaml and its data")
    add("--tenant", metavar="NAME", help="whose the resources are; default: the world's name")
    add("--pseudonymise", action="store_true", help="replace names and addresses")
    add("--skip-bad", action="store_true", help="list bad records and go on without them")
    add("--zone", help="for times that have none: UTC, Europe/Berlin or +01:00")
    add("--time-format", metavar="FORMAT", help="as strptime takes it: '%%d/%%m/%%Y %%H:%%M:%%S'")
    fields = parser.add_argument_group(
        "fields",
        "For a shape of log that is not known. Each is a dotted path, and may be repeated.",
    )
    for name, meaning in _FIELDS.items():
        fields.add_argument(
            f"--{name}",
            action="append",
            default=[],
            metavar="FIELD",
            help=f"a field that {meaning}",
        )


def run(args: argparse.Namespace) -> int:
    args.importer(args)
    return 0


def _import_cav(args: argparse.Namespace) -> None:
    converted = cav.convert(args.pack)
    write_all(args.out, converted.files)
    for note in converted.notes:
        _note(note)
    count, out = _counted(len(converted.files), "scenario"), shlex.quote(str(args.out))
    print(f"Wrote {count}. For the table: soclab ablate {out}")


def _import_logs(args: argparse.Namespace) -> None:
    options = Options(
        world=args.world,
        tenant=args.tenant or args.world,
        named=Named(**{name: tuple(getattr(args, name)) for name in _FIELDS}),
        clock=Clock(zone(args.zone) if args.zone else None, args.time_format),
        skip_bad=args.skip_bad,
        pseudonymise=args.pseudonymise,
    )
    done = logs.convert(args.files, _WORLDS, options, _note)
    records = _counted(sum(done.drafted.shapes.values()), "record")
    shapes = ", ".join(f"{count:,} {name}" for name, count in done.drafted.shapes.items())
    print(f"Read {records} from {_counted(done.files, 'file')}: {shapes}.")
    print(f"They run from {done.span[0][:19]}Z to {done.span[1][:19]}Z.")
    if done.skipped:
        print(f"Left out {_counted(done.skipped, 'bad place')}, as listed in the notes.")
    drafted = ", ".join(_counted(len(each), kind) for kind, each in done.drafted.resources.items())
    print(f"Drafted {drafted or 'no resources. Name their fields: --host, --account, --address'}.")
    if "alert" not in done.drafted.resources:
        print("The records hold no alerts.")
    if args.pseudonymise:
        print("Names and addresses are replaced, but some can be missed. Look before you share.")
    print(f"Wrote {' and '.join(map(str, done.written))}. Next:")
    print(f'  soclab query {args.world} "SELECT * FROM events ORDER BY {done.time_field} LIMIT 3"')
    print(f"  soclab new ATK-{args.world.replace('_', '-')}-01 --world {args.world}")


def _counted(count: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def _note(text: str) -> None:
    print(f"soclab: note: {printable(text)}", file=sys.stderr)
