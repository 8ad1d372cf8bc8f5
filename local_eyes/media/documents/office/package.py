"""The parts of an Office file and the links between them.

Tags and attributes lose their namespaces, which are all that Strict Open XML changes in what is read here.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, parse


@dataclass(frozen=True)
class Link:
    kind: str  # the last word of its type, such as "image"
    target: str
    is_external: bool


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        # A part's name ignores case.
        self.entries = {unquote(entry.filename).lower(): entry for entry in archive.infolist()}
        self._parts: dict[str, PackagePart] = {}

    def part(self, name: str) -> "PackagePart | None":
        if name.lower() not in self.entries:
            return None
        return self._parts.setdefault(name.lower(), PackagePart(self, name))

    @property
    def main(self) -> "PackagePart":
        for part in PackagePart(self, "").related("officeDocument"):
            return part
        raise ValueError("its main part is missing")

    def statistic(self, name: str) -> int:
        """What the program that saved the file counted, or 0."""
        kinds = ("extended-properties", "extendedProperties")
        stated = (part.root.findtext(name, "") for part in PackagePart(self, "").related(*kinds))
        return next((int(text) for text in stated if text.isdecimal()), 0)


class PackagePart:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    def open(self) -> IO[bytes]:
        return self.package.archive.open(self.package.entries[self.name.lower()])

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    @cached_property
    def root(self) -> Element:
        with self.open() as file:
            return without_namespaces(parse(file).getroot())

    @cached_property
    def links(self) -> dict[str, Link]:
        folder, name = posixpath.split(self.name)
        listing = self.package.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            item.get("Id", ""): Link(
                item.get("Type", "").rpartition("/")[2], item.get("Target", ""), item.get("TargetMode") == "External"
            )
            for item in (listing.root if listing else ())
        }

    def follow(self, link_id: str | None) -> "PackagePart | None":
        link = self.links.get(link_id or "")
        if not link or link.is_external:
            return None
        path = posixpath.join("/", posixpath.dirname(self.name), unquote(link.target))
        return self.package.part(posixpath.normpath(path).lstrip("/"))

    def related(self, *kinds: str) -> Iterator["PackagePart"]:
        parts = (self.follow(link_id) for link_id, link in self.links.items() if link.kind in kinds)
        return filter(None, parts)

    def find_related(self, kind: str, path: str = "*") -> list[Element]:
        """The elements at a path in the related parts of one kind."""
        return [element for part in self.related(kind) for element in part.root.iterfind(path)]

    def address(self, link_id: str | None) -> str | None:
        """Where a link leads outside the file."""
        link = self.links.get(link_id or "")
        return link.target if link and link.is_external else None


def without_namespaces(root: Element) -> Element:
    for element in root.iter():
        element.tag = local_name(element.tag)
        if attributes := element.items():
            element.attrib = {local_name(name): value for name, value in attributes}
    return root


@lru_cache(maxsize=4096)
def local_name(name: str) -> str:
    """A link's id keeps its prefix, as `r:id`: an element may have a plain `id` beside it."""
    space, _, local = name.rpartition("}")
    return f"r:{local}" if space.endswith("/relationships") and "/package/" not in space else local


def setting(element: Element | None, path: str, attribute: str = "val") -> str | None:
    """The value at a path such as `pPr/pStyle`: empty when the setting has none, None when it is absent."""
    for step in path.split("/"):  # step by step is several times faster than a path
        element = None if element is None else element.find(step)
    return None if element is None else element.get(attribute, "")


def is_on(value: str | None) -> bool:
    """A switch that is present is on, unless it says otherwise."""
    return value not in (None, "0", "false", "off")
