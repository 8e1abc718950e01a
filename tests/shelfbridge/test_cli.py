"""The command line as a whole."""

import inspect

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import shelfbridge
from shelfbridge.cli import app

COMMANDS = get_command(app).commands
FUNCTIONS = {"demo": "run_demo", "import": "import_catalogues"}


def test_help_lists_every_command_once_under_its_job():
    _, _, _, *sections = CliRunner().invoke(app, ["--help"]).output.split("\n\n")
    listed = {
        title: [line.split()[0] for line in lines if line[2] != " "]
        for title, *lines in map(str.splitlines, sections)
    }
    assert listed["Research:"] == ["build", "experiment", "train"]
    assert "report" in listed["Compare with rivals:"]
    assert sorted(name for names in listed.values() for name in names) == sorted(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_a_parameter_of_the_python_function(name):
    function = getattr(shelfbridge, FUNCTIONS.get(name, name))
    options = {p.name for p in COMMANDS[name].params if p.param_type_name == "option"}
    assert options <= inspect.signature(function).parameters.keys()
