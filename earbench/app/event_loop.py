"""The server's event loop."""

import asyncio
import socket
import sys
from typing import Any

if sys.platform == "win32":
    # ERROR_NETNAME_DELETED, ERROR_CONNECTION_ABORTED and WSAECONNRESET.
    _CLIENT_LEFT = (64, 1236, 10054)

    class _Proactor(asyncio.IocpProactor):
        """asyncio's own stops listening if a client leaves while it is being accepted.

        The selector loop is no way out, since on Windows it fails beyond 512 sockets.
        """

        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.create_task(self._accept_one_that_stays(listener))

        async def _accept_one_that_stays(self, listener: socket.socket) -> Any:
            while True:
                try:
                    return await super().accept(listener)
                except OSError as error:
                    if error.winerror not in _CLIENT_LEFT:
                        raise

    def new_loop() -> asyncio.AbstractEventLoop:
        return asyncio.ProactorEventLoop(_Proactor())

    LOOP = f"{__name__}:new_loop"
else:
    LOOP = "auto"
