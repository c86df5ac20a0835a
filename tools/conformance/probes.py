"""How to ask each host, offline, about one skills folder. Runs inside the sandbox."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tools.conformance.install import ARCH, Installation
from tools.conformance.session import Session, Sighting

SCRIPTS = Path(__file__).parent / "scripts"
# A case's `paths` field should match this file, which Claude Code is told about on a second try.
MENTIONED_FILE = "src/a.py"


def folder_of(path: str, root: Path) -> str:
    """The skill folder of a path that a host gave, as the case's author would name it."""
    relative = Path(os.path.relpath(path, root))
    if relative.parts[0] == "..":  # the host resolved a link
        links = (p for p in root.iterdir() if Path(path).is_relative_to(p.resolve()))
        relative = next((link.relative_to(root) for link in links), relative)
    return str(relative.parent if relative.suffix.lower() == ".md" else relative)


def claude_code(session: Session, root: Path) -> Iterator[Sighting]:
    seen = {skill.folder: skill for skill in _claude_code_turn(session, root, "hi")}
    yield from seen.values()
    files = (file for file in root.glob("*/SKILL.md") if file.parent.name not in seen)
    if any(file.is_file() and b"paths" in file.read_bytes() for file in files):
        mentioned = root.parents[1] / MENTIONED_FILE
        mentioned.parent.mkdir(exist_ok=True)
        mentioned.write_text("x = 1\n")
        for skill in _claude_code_turn(session, root, f"look at @{MENTIONED_FILE}"):
            if skill.folder not in seen:
                yield skill._replace(listed=False)


def _claude_code_turn(session: Session, root: Path, message: str) -> Iterator[Sighting]:
    program = session.installation.find(f"@anthropic-ai/claude-code-linux-{ARCH}/claude")
    talk = [
        {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}},
        {"type": "user", "message": {"role": "user", "content": message}},
    ]
    output = session.run(
        [program, "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"],
        root.parents[1],
        {
            "ANTHROPIC_BASE_URL": session.url,
            "ANTHROPIC_API_KEY": "unused",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "SLASH_COMMAND_TOOL_CHAR_BUDGET": "10000000",
        },
        "".join(json.dumps(line) + "\n" for line in talk),
    )
    events = (json.loads(line) for line in output.split("\n") if line.startswith("{"))
    reply = next(event for event in events if event["type"] == "control_response")
    commands = reply["response"]["response"]["commands"]
    own = [command for command in commands if command.get("source") == "project"]
    menu = {name: command for command in own for name in command.get("aliases") or [command["name"]]}
    built_in = {command["name"] for command in commands if command.get("builtin")}
    listing = session.prompt_from("skills are available for use with the Skill tool")
    for folder in sorted(os.listdir(root)):
        entry = re.search(rf"^- {re.escape(folder)}(?: \(.*?\))?(?:: (.*))?$", listing, re.M)
        command = menu.get(folder)
        if entry and (command or folder not in built_in):
            yield Sighting(folder, folder, entry[1] or "", True)
        elif command:
            text = command["description"].removesuffix(command.get("descriptionEnding", ""))
            yield Sighting(folder, folder, text, False)


def codex(session: Session, root: Path) -> Iterator[Sighting]:
    program = session.installation.find(f"@openai/codex-linux-{ARCH}/vendor/*/bin/codex")
    project = root.parents[1]
    prompt = session.run([program, "debug", "prompt-input"], project)
    for skill in _codex_skills(program, project):
        if skill["scope"] != "system":
            tail = "/".join(Path(skill["path"]).parts[-2:])
            listed = json.dumps(f"/{tail})", ensure_ascii=False)[1:-1] in prompt
            folder = folder_of(skill["path"], root)
            yield Sighting(folder, skill["name"], skill["description"], listed)


def _codex_skills(program: Path, project: Path) -> Any:
    calls = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "c", "version": "0"}}},
        {"method": "initialized"},
        {"id": 2, "method": "skills/list", "params": {"cwds": [str(project)]}},
    ]
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    command = [str(program), "app-server"]
    with subprocess.Popen(command, cwd=project, stdin=pipe, stdout=pipe, stderr=null) as server:
        assert server.stdin is not None
        assert server.stdout is not None
        server.stdin.write("".join(json.dumps(call) + "\n" for call in calls).encode())
        server.stdin.flush()
        reply = next(line for line in map(json.loads, server.stdout) if line.get("id") == 2)
        server.terminate()
    return reply["result"]["data"][0]["skills"]


def copilot(session: Session, root: Path) -> Iterator[Sighting]:
    program = session.installation.find(f"@github/copilot-linux-{ARCH}/copilot")
    env = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{session.url}/v1",
        "COPILOT_MODEL": "gpt-5.4",
    }
    skills = json.loads(session.run([program, "skill", "list", "--json"], root.parents[1], env))
    session.run([program, "-p", "hi"], root.parents[1], env)
    listing = session.prompt_from("<available_skills>\n").partition("</available_skills>")[0]
    # Past its budget Copilot lists bare names, after the last full entry.
    names = {*re.findall("<name>(.*)</name>", listing)}
    names.update(re.split(r",? |\n", listing.rpartition("</skill>")[2]))
    for skill in skills:
        if skill["source"] != "builtin":
            folder = folder_of(skill["path"], root)
            yield Sighting(folder, skill["name"], skill["description"], skill["name"] in names)


def opencode(session: Session, root: Path) -> Iterator[Sighting]:
    program = session.installation.find(f"opencode-linux-{ARCH}/bin/opencode")
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{session.url}/v1", "apiKey": "unused"},
        "models": {"model": {}},
    }
    env = {
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"recorder": provider}}),
    }
    skills = json.loads(session.run([program, "debug", "skill"], root.parents[1], env))
    session.run([program, "run", "-m", "recorder/model", "hi"], root.parents[1], env)
    listing = session.prompt_from("<available_skills>\n")
    for skill in skills:
        if skill["location"] != "<built-in>":
            listed = f"<name>{skill['name']}</name>" in listing
            folder = folder_of(skill["location"], root)
            yield Sighting(folder, skill["name"], skill.get("description"), listed)


def gemini(session: Session, root: Path) -> Iterator[Sighting]:
    chunks = sorted(session.installation.find("@google/gemini-cli/bundle").glob("chunk-*.js"))
    module = next(chunk for chunk in chunks if b"var SkillManager = class" in chunk.read_bytes())
    command = [session.installation.node, SCRIPTS / "gemini.mjs", module]
    return _script_sightings(session.run(command, root.parents[1]), root)


def pi(session: Session, root: Path) -> Iterator[Sighting]:
    module = session.installation.find("@earendil-works/pi-coding-agent/dist/index.js")
    command = [session.installation.node, SCRIPTS / "pi.mjs", module]
    return _script_sightings(session.run(command, root.parents[1]), root)


def skills_ref(session: Session, root: Path) -> Iterator[Sighting]:
    env = {"PYTHONPATH": str(session.installation.validator_packages)}
    command = [sys.executable, "-S", str(SCRIPTS / "validator.py")]
    return _script_sightings(session.run(command, root, env), root)


def _script_sightings(output: str, root: Path) -> Iterator[Sighting]:
    """Each script prints one last line of JSON: rows of path, name, description and listed."""
    for path, name, description, listed in json.loads(output.rstrip().rpartition("\n")[2]):
        yield Sighting(folder_of(path, root), name, description, listed)


def skills_cli(session: Session, root: Path) -> Iterator[Sighting]:
    program = session.installation.find("skills/bin/cli.mjs")
    command = [str(session.installation.node), str(program), "add", str(root.parent), "--list"]
    output = session.run(command, Path.home(), {"DISABLE_TELEMETRY": "1"})
    listing = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", output).partition("Available Skills")[2]
    for name, description in re.findall(r"^│ {4}(\S.*)\n│\n│(?: {6}(.*))?$", listing, re.M):
        yield Sighting(None, name, description, None)


PROBES: dict[str, Callable[[Session, Path], Iterator[Sighting]]] = {
    "claude-code": claude_code,
    "codex": codex,
    "copilot": copilot,
    "gemini": gemini,
    "opencode": opencode,
    "pi": pi,
    "skills-cli": skills_cli,
    "skills-ref": skills_ref,
}


def main(folder: str, host: str, answer: str, *roots: str) -> None:
    session = Session(Installation(Path(folder)))
    Path(answer).write_text(json.dumps([list(PROBES[host](session, Path(r))) for r in roots]))


if __name__ == "__main__":
    main(*sys.argv[1:])
