"""Write the files that derive from the tool and setting declarations. With --check, fail if any is stale.

uv run python -m scripts.generate [--check]
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from local_eyes.results import Meta
from local_eyes.settings import Settings
from local_eyes.tool import Tool
from local_eyes.tools import TOOLS, load_tool
from scripts.speed_chart import speed_chart

ROOT = Path(__file__).resolve().parent.parent
MARK = "<!-- The rest of this page is written by scripts/generate.py. -->"


def type_name(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(type_name(choice) for choice in schema["anyOf"] if choice.get("type") != "null")
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{value}`" for value in schema.get("enum") or [schema["const"]])
    if "prefixItems" in schema:
        return "box" if len(schema["prefixItems"]) == 4 else "list"
    if "items" in schema:
        return f"list of {type_name(schema['items'])}"
    return schema.get("type", "any")


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in line) + " |" for line in lines
    )


def field_rows(schema: dict[str, Any], prefix: str = "") -> list[list[str]]:
    """A row for each field, then for the fields inside it."""
    rows = []
    for name, field in schema.get("properties", {}).items():
        if name != "_meta":
            rows.append([f"`{prefix}{name}`", type_name(field), field.get("description", "")])
            inner = field.get("anyOf", [field])[0]
            rows += field_rows(inner.get("items", inner), f"{prefix}{name}{'[]' if 'items' in inner else ''}.")
    return rows


def tool_section(tool: Tool) -> str:
    required = tool.input_schema.get("required", [])
    arguments = [
        [
            f"`{name}`",
            type_name(field),
            "required" if name in required else f"`{json.dumps(field['default'])}`" if "default" in field else "",
            field.get("description", ""),
        ]
        for name, field in tool.input_schema["properties"].items()
    ]
    return "\n\n".join(
        [
            f"## {tool.name}",
            tool.description,
            table(["Argument", "Type", "Default", "Meaning"], arguments),
            table(["Result", "Type", "Meaning"], field_rows(tool.output_schema)),
        ]
    )


def setting_rows() -> list[tuple[str, str, str]]:
    def default(value: Any) -> str:
        return str(int(value) if isinstance(value, bool) else value) if isinstance(value, str | int | float) else ""

    return [(field.alias, default(field.default), field.description) for field in Settings.model_fields.values()]


def below_mark(page: str, sections: list[str]) -> str:
    written_by_hand = (ROOT / page).read_text(encoding="utf-8").partition(MARK)[0]
    return "\n\n".join([written_by_hand + MARK, *sections]) + "\n"


def python_stub(tools: list[Tool]) -> str:
    """Tells editors and type checkers what each function returns; the package makes the functions on demand."""
    lines = ["# Written by scripts/generate.py.", "from collections.abc import Callable", ""]
    lines.append("from local_eyes.errors import LocalEyesError as LocalEyesError")
    lines += sorted({f"from {tool.result.__module__} import {tool.result.__name__}" for tool in tools})
    lines += ["", *(f"{tool.name}: Callable[..., {tool.result.__name__}]" for tool in tools)]
    return "\n".join(lines) + "\n"


def generated_files() -> dict[str, str]:
    tools = [load_tool(name) for name in TOOLS]
    files = {
        f"schemas/{tool.name}.json": json.dumps(
            {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": tool.name}
            | tool.output_schema
            | {"description": tool.description, "$defs": {"arguments": tool.input_schema}},
            indent=2,
        )
        + "\n"
        for tool in tools
    }
    meta = table(["Field", "Type", "Meaning"], field_rows(Meta.model_json_schema()))
    files["docs/tools.md"] = below_mark("docs/tools.md", [f"## _meta\n\n{meta}", *map(tool_section, tools)])
    rows = [[f"`{name}`", default and f"`{default}`", meaning] for name, default, meaning in setting_rows()]
    files["docs/settings.md"] = below_mark("docs/settings.md", [table(["Variable", "Default", "Meaning"], rows)])
    files[".env.example"] = "# Copy to .env and uncomment what you need. See docs/settings.md.\n" + "".join(
        f"\n# {meaning.replace('`', '')}\n#{name}={default}\n" for name, default, meaning in setting_rows()
    )
    files["local_eyes/__init__.pyi"] = python_stub(tools)
    files["docs/speed.svg"] = speed_chart((ROOT / "docs/figures.md").read_text(encoding="utf-8"))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, text in generated_files().items():
        path = ROOT / name
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif not path.is_file() or path.read_text(encoding="utf-8") != text:
            sys.exit(f"{name} is stale: run `python -m scripts.generate`")


if __name__ == "__main__":
    main()
