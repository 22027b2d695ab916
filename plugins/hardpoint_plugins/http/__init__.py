"""HTTP requests for mods. Other plugins and mods import only what is named here."""

from hardpoint_plugins.http.records import HttpOptions, HttpRequest, HttpResponse
from hardpoint_plugins.http.service import Http

__all__ = ["Http", "HttpOptions", "HttpRequest", "HttpResponse"]
