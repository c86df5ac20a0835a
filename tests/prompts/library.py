"""Builds prompts that are sound but for what a test changes."""

DESCRIPTION = "Tidies imports. Use when a file's imports are out of order."
TEXT = "<task>Tidy {{ source }}</task>\n"


def meta(name="demo", **changed):
    """A meta.yml. Values are YAML text, and None leaves a key out. `id` is on line 1, `inputs` on line 7."""
    fields = {
        "id": name,
        "title": "Demo",
        "description": DESCRIPTION,
        "version": "1.0",
        "status": "ready",
        "tags": "[code]",
        "inputs": "[{name: source, required: true}]",
    }
    return "".join(f"{key}: {value}\n" for key, value in (fields | changed).items() if value is not None)


def prompt(name="demo", text=TEXT, evals=None, **changed):
    """The files of one prompt, by path."""
    files = {"meta.yml": meta(name, **changed), "prompt.xml": text, "eval.yml": evals}
    return {f"prompts/{name}/{file}": content for file, content in files.items() if content is not None}


def words(count):
    """A prompt.xml with this many words, on few lines."""
    return "{{source}}" + " word" * (count - 1) + "\n"


def problems(outcome):
    return [line[4:] for line in outcome.out.splitlines() if line.startswith("  - ")]


def warnings(outcome):
    return [line[4:] for line in outcome.out.splitlines() if line.startswith("  ! ")]
