"""The workflows that the project gives out are valid, and its pages link to things that exist."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
GITHUB, GITLAB = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.S)
WORKFLOWS = {
    "project": (ROOT / ".github/workflows/ci.yml").read_text(),
    "handout": (ROOT / "autograder/release/handout_files/check.yml").read_text(),
    "instructor": GITHUB,
}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
@pytest.mark.parametrize("name", WORKFLOWS)
def test_workflows_pass_actionlint(name):
    done = subprocess.run(
        ["actionlint", "-"], input=WORKFLOWS[name], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("job", [GITHUB, GITLAB])
def test_hidden_test_jobs_insist_on_isolation(job):
    assert "--require-isolation" in str(yaml.safe_load(job))


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
