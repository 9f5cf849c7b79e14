import json
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile

import click
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lineage_site.cli import main
from scripts.stamps import ROOT

NOT_FOR_CONTAINERS = {"HEADWATER_DEBUG"}
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())


def settings_in(*paths):
    return {name for path in paths for name in re.findall(r"HEADWATER_[A-Z_]+(?=\")", path.read_text())}


def test_the_wheel_carries_the_front_end_with_its_licences_and_every_template(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
        page = wheel.read("apps/explorer/static/explorer/index.html").decode()
        notices = wheel.read("apps/explorer/static/explorer/THIRD-PARTY-NOTICES.txt").decode()
    assets = {f"apps/explorer/static/explorer/{path}" for path in re.findall(r'"\./([^"]+)"', page)}
    templates = {str(path.relative_to(ROOT)) for path in ROOT.glob("apps/*/templates/**/*.html")}
    assert assets and templates
    assert assets | templates <= names
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
    shipped = json.loads((ROOT / "frontend/package.json").read_text())["dependencies"]
    assert shipped.keys() <= set(re.findall(r"^(\S+) \S+\nLicence: ", notices, re.MULTILINE))
    assert "Eclipse Public License - v 2.0" in notices


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "scripts/constraints.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    versions = {canonicalize_name(name): version for name, version in pins.items()}
    for requirement in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        assert versions[canonicalize_name(requirement.name)] in requirement.specifier


def test_compose_runs_commands_that_exist():
    commands = [shlex.split(each["command"]) for each in COMPOSE["services"].values() if "build" in each]
    assert {name for _, name, *_ in commands} == {"web", "worker", "sweep", "manage"}
    for _, name, *arguments in commands:
        main.get_command(click.Context(main), name).make_context(name, arguments)


def test_compose_passes_on_every_setting_and_has_no_default_secret():
    environment = COMPOSE["services"]["web"]["environment"]
    assert settings_in(*ROOT.glob("lineage_site/settings/*.py")) - NOT_FOR_CONTAINERS <= environment.keys()
    assert environment["HEADWATER_SECRET_KEY"].startswith("${HEADWATER_SECRET_KEY:?")
    assert environment["PGPASSWORD"].startswith("${POSTGRES_PASSWORD:?")


def test_every_setting_is_documented():
    documented = set(re.findall(r"`(HEADWATER_[A-Z_]+)`", (ROOT / "docs/settings.md").read_text()))
    assert settings_in(*ROOT.glob("lineage_site/**/*.py")) <= documented
