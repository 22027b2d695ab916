"""Decorators that do nothing. To a type checker, they give `use` the exact type of each built-in service."""

from typing import TYPE_CHECKING

__all__ = ["host_use", "mod_use"]

if TYPE_CHECKING:
    from hardpoint_plugins.typed_services import host_use, mod_use
else:

    def host_use(method: object) -> object:
        return method

    mod_use = host_use
