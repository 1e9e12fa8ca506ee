"""The argument parser, built from the declared options. It imports nothing heavy."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from penguin_tui.errors import SettingError, unknown
from penguin_tui.spec.commands import OPEN, SUBCOMMANDS, options_of
from penguin_tui.spec.options import GROUPS
from penguin_tui.version import VERSION

_FILE_HELP = "a table, or - for standard input (default: the bundled penguins)"
_SHELLS = ("bash", "zsh", "tcsh")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message}; see '{self.prog} --help'")


def _examples(lines: Sequence[str]) -> str:
    return "examples:\n" + "\n".join(f"  penguin-tui {line}".rstrip() for line in lines)


def _describe(parser: argparse.ArgumentParser, command: str) -> argparse.ArgumentParser:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.argument_default = argparse.SUPPRESS
    parser.allow_abbrev = False
    parser.description = SUBCOMMANDS[command].help.capitalize() + "."
    parser.epilog = _examples(SUBCOMMANDS[command].examples)
    if command == "predict":
        parser.usage = "%(prog)s MODEL FILE [options]"
        _completes_files(parser.add_argument("model", metavar="MODEL", help="a file from --save"))
        _completes_files(parser.add_argument("path", metavar="FILE", help="the rows to predict"))
    else:
        parser.usage = "%(prog)s [FILE] [options]"
        _completes_files(parser.add_argument("path", nargs="?", metavar="FILE", help=_FILE_HELP))
    groups = {title: parser.add_argument_group(title) for title in GROUPS}
    for name, option in options_of(command):
        how: dict[str, Any] = {"action": "store_const", "const": option.constant}
        if option.metavar:
            how = {"metavar": option.metavar, "type": option.parse, "choices": option.choices}
            how["action"] = "append" if option.repeats else "store"
        action = groups[option.group].add_argument(
            *option.flags.split(), dest=name, help=option.help, **how
        )
        if option.metavar.startswith(("FILE", "OUT")):
            _completes_files(action)
    return parser


def _completes_files(action: argparse.Action) -> None:
    vars(action)["complete"] = {"bash": "_shtab_compgen_files", "zsh": "_files", "tcsh": "f"}


def _top_parser() -> argparse.ArgumentParser:
    """The workbench's own options, with the other commands listed."""
    parser = _describe(_Parser("penguin-tui"), OPEN)
    listed = "\n".join(f"  {name:9}{command.help}" for name, command in SUBCOMMANDS.items())
    parser.usage = "%(prog)s [COMMAND] [FILE] [options]"
    parser.description = (
        f"A modelling workbench for the terminal.\n\ncommands, each with its own --help:\n{listed}"
    )
    firsts = [command.examples[0] for name, command in SUBCOMMANDS.items() if name != "predict"]
    parser.epilog = _examples(firsts)
    parser.add_argument("--version", action="version", version=f"penguin-tui {VERSION}")
    parser.add_argument("--completion", choices=_SHELLS, help="print a shell completion script")
    return parser


def _completion(shell: str) -> str:
    import shtab

    parser = _Parser("penguin-tui")
    commands = parser.add_subparsers()
    for name, command in SUBCOMMANDS.items():
        _describe(commands.add_parser(name, help=command.help), name)
    return str(shtab.complete(parser, shell))


def parse(arguments: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The command, and only those options that were given."""
    if arguments and arguments[0] in SUBCOMMANDS:
        command, *arguments = arguments
        parser = _describe(_Parser(f"penguin-tui {command}"), command)
    else:
        command, parser = OPEN, _top_parser()
    found, extra = parser.parse_known_intermixed_args(arguments)
    if command == OPEN and arguments and extra and arguments[0].isalpha():
        raise unknown("command", arguments[0], SUBCOMMANDS)
    if extra and extra[0].startswith("-"):
        flags = [option.flag for _, option in options_of(command)]
        raise unknown("option", extra[0].partition("=")[0], flags)
    if extra:
        parser.error(f"one FILE at most, but '{extra[0]}' follows; quote values that have spaces")
    options = {name: tuple(v) if isinstance(v, list) else v for name, v in vars(found).items()}
    if "completion" in options:
        print(_completion(found.completion))
        parser.exit()
    return command, options
