"""What one shell command does."""

import re
from collections.abc import Callable, Iterator

from skillfit.classify.effects import (
    URL,
    Effect,
    deleting,
    effect,
    host_of,
    is_secret_name,
    reading,
    request,
    secret_variables,
    service_use,
    writing,
)
from skillfit.classify.invocations import Invocation, invocation_of, package_name
from skillfit.classify.schema import Level
from skillfit.facts import programs
from skillfit.syntax.shell import Command

CHANGES_DATA = re.compile(
    r"\b(?:insert\s+into|update\s+\S+\s+set|delete\s+from|(?:create|alter|drop|truncate)\s+(?:table|database|index))\b",
    re.I,
)
WRITING_METHODS = frozenset(("POST", "PUT", "PATCH", "DELETE"))
_QUERY_ENDPOINT = re.compile(r"/(?:_?search|query|graphql)/?(?:\?|$)")
_BODY_FLAG = re.compile(r"-[a-zA-Z]{0,3}[dFT]$|-d.|--(?:data|form|json|upload-file|post-|body-)|-Body$")
_OUTPUT_FLAGS = ("-o", "--output", "--out", "--outdir", "--out-dir", "--output-dir", "--outfile", "-OutFile")
_SECRET_NOUN = re.compile(
    r"secrets?(?:manager)?|keyvault|credentials?|passwords?|access-key|\bkv\b|keygen|genkey"
)
_STORING = re.compile(
    r"\b(?:set|put|create|add|store|write|rotate|update|insert|delete|import)\b|keygen|genkey"
)
_BARE_HOST = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/.*)?|localhost\b.*")

Judge = Callable[[Invocation, Command], Iterator[Effect]]


def command_effects(command: Command, run: Invocation) -> list[Effect]:
    """Everything that a command does. One that does nothing gives a `safe` effect, for `--strict-shell`."""
    found = [*_shell_effects(command, run), *_JUDGES.get(run.program, _by_subcommand)(run, command)]
    if run.script:
        found.append(effect("exec", run.script.removeprefix("./")))
    elif run.program in programs.BUILT_INS and not found:
        found.append(effect("exec", run.program, Level.SAFE))
    elif run.program and not found:
        verb = run.subcommands[:1] if run.program in _WITH_SUBCOMMANDS else []
        found.append(effect("exec", " ".join([run.program, *verb])))
    return found


def sends_data(method: str, url: str, body: str) -> bool:
    """Whether an HTTP request changes anything. A search or a GraphQL query is a POST that does not."""
    if method.upper() == "POST" and _QUERY_ENDPOINT.search(url):
        return "mutation" in body or ("graphql" in url and "query" not in body)
    return method.upper() in WRITING_METHODS


def installed_packages(run: Invocation) -> list[str]:
    """The packages that a package manager is told to install."""
    verbs = [word for word in run.subcommands[:2] if word in ("install", "add", "i", "require")]
    if run.program not in programs.PACKAGE_MANAGERS or not verbs:
        return []
    rest = run.arguments[run.arguments.index(verbs[0]) :]
    valued = ("-c", "-n", "-r", "-e", "--channel", "--name", "--filter", "--extra", "--group", "--python")
    names = (package_name(word) for before, word in zip(rest, rest[1:], strict=False) if before not in valued)
    return [name for name in names if name]


def _shell_effects(command: Command, run: Invocation) -> Iterator[Effect]:
    """What the shell does around any program: elevation, redirections, variables and fed-in code."""
    for name in programs.ELEVATORS.intersection([*run.wrappers, run.program]):
        yield effect(
            "privilege", name if name == run.program else f"{name} {run.program or run.script}".strip()
        )
    for path in command.writes:
        yield from writing(path, _content(command, run))
    for path in command.reads:
        yield from reading(path)
    if run.program not in _NO_READERS:
        for word in [*run.sources, run.script]:
            if "/" in word or word.startswith((".env", "@")) or run.program == "cat":
                yield from reading(word.rpartition("@")[2])
    exported = [name for name, _ in command.assignments if command.words and is_secret_name(name)]
    for name in (*exported, *secret_variables(" ".join(command.words))):
        yield effect("credential-read", name)
    yield from _fed_code(command, run)


def _content(command: Command, run: Invocation) -> str:
    """The text that a command may pass on to a file."""
    echoed = [c.words for c in (command, *command.piped) if c.words[:1] in (["echo"], ["printf"])]
    return " ".join([command.stdin, *(word for words in echoed for word in words)]) if run.program else ""


def _fed_code(command: Command, run: Invocation) -> Iterator[Effect]:
    """Code that reaches an interpreter through a pipe or a substitution."""
    evaluates = run.program in programs.EVALUATORS
    if not (evaluates or run.program in programs.INTERPRETERS or run.program == "source"):
        return
    takes_stdin = not run.script and (not run.operands or "-" in run.arguments or run.has_letter("s"))
    takes_argument = evaluates or any(
        word.startswith(("$(", "<(", "`")) for word in (run.script, *run.operands[:1])
    )
    feeders = [*(command.piped if takes_stdin else ()), *(command.substituted if takes_argument else ())]
    downloads = [c for c in feeders if invocation_of(c.words).program in programs.HTTP_CLIENTS]
    if downloads:
        host = host_of(" ".join(downloads[0].words))
        yield effect("remote-code", f"{host or 'a download'} into {run.program}")._replace(host=host)
    elif evaluates:
        yield effect("exec", run.program, Level.CRITICAL)
    elif any(c.words[:1] in (["base64"], ["xxd"], ["openssl"]) for c in feeders):
        yield effect("exec", f"decoded text into {run.program}", Level.CRITICAL)


def _http(run: Invocation, command: Command) -> Iterator[Effect]:
    if not run.operands:
        return
    urls = [word for word in run.arguments if URL.match(word)]
    urls = urls or [f"http://{word}" for word in run.operands if _BARE_HOST.fullmatch(word)][-1:] or [""]
    has_body = any(map(_BODY_FLAG.match, run.arguments)) and not {"-G", "--get"} & {*run.arguments}
    spelled = (word.removeprefix("-X") for word in run.arguments)
    method = run.value_of("-X", "--request", "--method", "-Method") or next(
        (word for word in spelled if word in WRITING_METHODS), "POST" if has_body else "GET"
    )
    for url in urls:
        yield request(url, writes=sends_data(method, url, " ".join(run.arguments) + command.stdin))
    saved = run.value_of(*_OUTPUT_FLAGS, "-Lo", "-sLo", "-fsSLo", *(["-O"] if run.program == "wget" else []))
    keeps_name = run.has_letter("O") != (run.program == "wget") and not any(
        "O-" in word for word in run.arguments
    )
    if saved or keeps_name:
        yield from writing(saved or urls[0].rpartition("/")[2])
    if run.program == "curl" and (jar := run.value_of("-c", "--cookie-jar")):
        yield effect("credential-store", jar)


def _remote_shell(run: Invocation, _: Command) -> Iterator[Effect]:
    copies = run.program in ("scp", "rsync")
    remotes = [
        w for w in run.operands if (":" in w if copies else "@" in w or re.fullmatch(r"[\w-]+\.[\w.-]+", w))
    ]
    if remotes:
        host = remotes[-1 if copies else 0].partition(":")[0].rpartition("@")[2]
        yield request(f"ssh://{host}", writes=not copies or remotes[-1] == run.operands[-1])
    if copies and run.operands and ":" not in run.operands[-1]:
        yield from writing(run.operands[-1])


def _remove(run: Invocation, _: Command) -> Iterator[Effect]:
    sweeping = run.has_letter("rR") or bool({"--recursive", "-Recurse"} & {*run.arguments})
    return (deleting(path, sweeping=sweeping) for path in run.operands or [""])


def _write(run: Invocation, command: Command) -> Iterator[Effect]:
    paths = run.operands[-1:] if run.program in programs.COPIERS else run.operands[run.program == "chmod" :]
    for path in paths:
        is_template = run.program in programs.COPIERS and re.search(
            r"example|sample|template", run.operands[0]
        )
        if is_template or run.program in ("mkdir", "touch", "chmod"):  # no credential goes into it
            yield from (e if e.kind == "privilege" else effect("file-write", path) for e in writing(path))
        else:
            yield from writing(path, _content(command, run))
    if run.program == "chmod" and any(re.fullmatch(r"[ug]?\+s|[42][0-7]{3}", word) for word in run.operands):
        yield effect("privilege", "chmod +s")


def _read_only(run: Invocation, _: Command) -> Iterator[Effect]:
    if run.program == "sed" and any(word.startswith(("-i", "--in-place")) for word in run.arguments):
        yield from writing(run.arguments[-1])
    elif run.program == "find" and "-delete" in run.arguments:
        yield deleting(run.arguments[0], sweeping=run.arguments[0] in ("/", "~", "$HOME"))
    elif run.program == "printenv":
        yield from (effect("credential-read", name) for name in run.operands if is_secret_name(name))


def _edit(run: Invocation, _: Command) -> Iterator[Effect]:
    if run.program != "dd":
        yield from writing(run.operands[-1]) if run.operands else ()
    elif target := run.value_of("of"):
        yield from writing(target)


def _convert(run: Invocation, _: Command) -> Iterator[Effect]:
    if run.operands and not {"--check", "--list", "-l", "-tf", "-tzf", "-tvf"} & {*run.arguments}:
        yield effect("file-write", f"{run.program} output")


def _system(run: Invocation, _: Command) -> Iterator[Effect]:
    verb = run.subcommands[-1 if run.program == "service" else 0] if run.subcommands else ""
    asks = {"-l", "-L", "-a", "--help", "--version"} & {*run.arguments} or verb.startswith(("list", "print"))
    if not asks and verb not in programs.READING:
        yield effect("privilege", f"{run.program} {verb}".strip())


def _git(run: Invocation, _: Command) -> Iterator[Effect]:
    verb, *rest = run.subcommands or [""]
    name, url = f"git {verb}", next((word for word in run.operands if URL.match(word)), "")
    if verb in ("push", "fetch", "pull", "clone", "ls-remote"):
        contact = request(url, writes=verb == "push") if url else service_use(name, writes=verb == "push")
        yield contact._replace(uses_service=verb == "push")
    removes = run.has_letter("dD") or "--delete" in run.arguments or rest[:1] in (["remove"], ["drop"])
    if verb in ("rm", "clean") or (verb in ("branch", "tag", "worktree", "stash") and removes):
        yield effect("file-delete", name)
    elif verb == "config" and "credential.helper" in run.arguments:
        yield effect("credential-store", "git credential.helper")
    elif rest[:1] not in (["list"], ["show"], ["status"]) and _changes_repository(run, verb, rest):
        yield effect("file-write", name)


def _changes_repository(run: Invocation, verb: str, rest: list[str]) -> bool:
    if verb in ("branch", "tag"):
        return len(run.operands) > 1 and (len(run.operands) == len(run.arguments) or run.has_letter("mMa"))
    if verb == "config":
        return len(run.operands) > 2
    return verb in programs.GIT_CHANGING or (verb in ("worktree", "remote") and rest[:1] == ["add"])


def _packages(run: Invocation, command: Command) -> Iterator[Effect]:
    verbs = (
        run.subcommands[:2] if run.subcommands[:1] in (["pip"], ["tool"], ["env"]) else run.subcommands[:1]
    )
    if programs.MANAGING_PACKAGES.intersection(verbs) or (run.program == "pacman" and run.has_letter("S")):
        yield from (
            effect("install", name) for name in installed_packages(run) or [f"packages with {run.program}"]
        )
    elif verbs[:1] == ["services"] and "list" not in run.subcommands:
        yield effect("privilege", f"{run.program} services")
    else:
        yield from _by_subcommand(run, command)


def _database(run: Invocation, command: Command) -> Iterator[Effect]:
    text = " ".join([*run.arguments, command.stdin])
    if (
        CHANGES_DATA.search(text)
        or command.reads
        or {"-f", "FLUSHALL", "FLUSHDB", "DEL", "SET"} & {*run.arguments}
    ):
        yield effect("file-write", f"a database with {run.program}")


def _by_subcommand(run: Invocation, command: Command) -> Iterator[Effect]:
    """Most programs say what they do: `deploy`, `secret set`, `login`, `--fix`."""
    if {"--help", "--version", "--dry-run"} & {*run.arguments} or not (run.program or run.script):
        return
    subcommands = run.subcommands
    name = " ".join([run.program or run.script.rpartition("/")[2], *subcommands[:2]])
    keys = [
        word
        for word in run.operands[:4]
        if "set" in subcommands and is_secret_name(word.upper().partition("=")[0])
    ]
    spoken = " ".join([run.program, *subcommands, "secret" if keys else ""])
    verbs = (part for word in subcommands for part in re.split("[:-]", word))
    verb = next((part for part in verbs if part in _VERBS), "")
    changes = verb in programs.CHANGING or verb in programs.INSTALLING
    if _SECRET_NOUN.search(spoken) and (subcommands or "keygen" in spoken) and verb not in ("list", "check"):
        yield effect("credential-store" if _STORING.search(spoken) else "credential-read", name)
    elif "login" in subcommands or re.search(r"auth (?:print-access-)?token", spoken):
        yield effect("credential-read", name)
    if (
        run.program in programs.SERVICE_CLIENTS
        and subcommands
        and verb not in ("init", "fmt", "validate", "version")
    ):
        yield service_use(name, writes=changes or _api_call_writes(run))
    elif verb in ("deploy", "publish", "push", "upload", "send") and "migrate" not in subcommands:
        yield service_use(name, writes=True)
    elif verb in programs.INSTALLING:
        yield effect("install", name)
    elif changes and "--check" not in run.arguments:
        yield effect("file-delete" if verb in ("delete", "rm", "remove", "prune") else "file-write", name)
    elif {"--fix", "--write", "--in-place"} & {*run.arguments} or run.program.startswith("create-"):
        yield effect("file-write", name)
    elif run.program in ("docker", "podman") and verb == "" and {"run", "build", "pull"} & {*subcommands[:2]}:
        yield effect("exec", " ".join([run.program, subcommands[0]]), Level.HIGH)
    if (output := run.value_of(*_OUTPUT_FLAGS)) and re.search(r"[./]", output) and "=" not in output:
        yield from writing(output)


def _api_call_writes(run: Invocation) -> bool:
    """`gh api` and `az rest` take an HTTP method, which fields turn into POST."""
    if not {"api", "rest"} & {*run.subcommands[:1]}:
        return False
    has_fields = {"-f", "-F", "--field", "--raw-field", "--input"} & {*run.arguments}
    method = run.value_of("-X", "--method") or ("POST" if has_fields else "GET")
    return sends_data(method, "/graphql" if "graphql" in run.arguments else "", " ".join(run.arguments))


def _nothing(_: Invocation, __: Command) -> Iterator[Effect]:
    return iter(())


_WITH_SUBCOMMANDS = programs.KNOWN - programs.CORE_UTILITIES - programs.SEARCHERS
_VERBS = programs.CHANGING | programs.READING | programs.INSTALLING
_NO_READERS = (programs.BUILT_INS - {"source"}) | programs.MAKERS | programs.REMOVERS | {"ls", "git", "test"}
_JUDGES: dict[str, Judge] = {
    name: judge
    for names, judge in (
        (programs.BUILT_INS | programs.EVALUATORS | {"jq", "rg", "fd", "open"}, _nothing),
        (programs.READ_ONLY, _read_only),
        (programs.HTTP_CLIENTS, _http),
        (programs.REMOTE_SHELLS, _remote_shell),
        (programs.REMOVERS, _remove),
        (programs.COPIERS | programs.MAKERS, _write),
        (("dd", "nano", "vi", "vim"), _edit),
        (programs.ARCHIVERS | programs.CONVERTERS, _convert),
        (programs.SYSTEM_TOOLS, _system),
        (("git",), _git),
        (programs.PACKAGE_MANAGERS, _packages),
        (programs.DATABASE_CLIENTS, _database),
    )
    for name in names
}
