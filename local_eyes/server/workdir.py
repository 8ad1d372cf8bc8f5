"""Keeping the server in the folder where its client's relative paths start."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext

from local_eyes.media.paths import expand_home, working_folder

# A client answers from memory, so one that takes longer will not answer.
_ROOTS_SECONDS = 2
_ROOTS = "roots"


class WorkingFolder:
    """With `follow_client`, a server started in the home folder, as editors do, moves to the client's first root."""

    def __init__(self, follow_client: bool) -> None:
        self._folder = working_folder()
        self._needs_roots = follow_client and self._folder == Path(expand_home("~")).resolve()

    async def enter(
        self, context: ServerRequestContext[Any, Any], params: types.CallToolRequestParams
    ) -> types.InputRequiredResult | None:
        """Before each call. The newer protocol asks for roots with a result, which is then the call's reply."""
        session = context.session
        if self._needs_roots and session.client_capabilities and session.client_capabilities.roots is not None:
            answer: object = (params.input_responses or {}).get(_ROOTS)
            if session.can_send_request:
                with suppress(MCPError, TimeoutError, ValueError):
                    answer = await session.send_request(types.ListRootsRequest(), types.ListRootsResult, _ROOTS_SECONDS)
            elif params.input_responses is None:
                return types.InputRequiredResult(input_requests={_ROOTS: types.ListRootsRequest()})
            self._needs_roots = False
            self._folder = _first_local_folder(answer) or self._folder
        # By name, since a clean build deletes a folder and makes it anew.
        if self._folder:
            with suppress(OSError):
                os.chdir(self._folder)
        return None


def _first_local_folder(answer: object) -> Path | None:
    urls = [urlsplit(str(root.uri)) for root in answer.roots] if isinstance(answer, types.ListRootsResult) else []
    folders = [Path(url2pathname(url.path)) for url in urls if url.scheme == "file" and not url.netloc]
    return next((folder for folder in folders if folder.is_dir()), None)
