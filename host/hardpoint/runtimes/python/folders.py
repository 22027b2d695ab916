"""A mod's folders, as `pkgutil` and `importlib.resources` see them."""

import pkgutil
from collections.abc import Iterator, Mapping
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder
from importlib.resources.abc import Traversable, TraversableResources
from pathlib import Path


class PathEntry(str):
    """A folder in a package's `__path__`. It equals only itself, so Python keeps a finder for each version."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


class PackageFinder(FileFinder):
    """Lists the modules that this version has. From the disk it loads only compiled extensions."""

    def __init__(self, folder: str, modules: Mapping[str, bool]) -> None:
        super().__init__(str(folder), (ExtensionFileLoader, EXTENSION_SUFFIXES))
        self._modules = modules

    def iter_modules(self, prefix: str = "") -> Iterator[tuple[str, bool]]:
        return ((prefix + name, is_package) for name, is_package in self._modules.items())


class DataFiles(TraversableResources):
    def __init__(self, folder: str) -> None:
        self._folder = Path(str(folder))

    def files(self) -> Traversable:
        return self._folder


pkgutil.iter_importer_modules.register(PackageFinder, PackageFinder.iter_modules)  # type: ignore[attr-defined]
