"""The practice table on a web server, for one player on this computer."""

import asyncio
import secrets
from collections.abc import Callable
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from analyzer.practice.session import Session

LOOPBACK = "127.0.0.1"
FILES = {
    "/": ("host.html", "text/html"),
    "/table.js": ("table.js", "text/javascript"),
    "/table.css": ("table.css", "text/css"),
}
# A reload must show the table as it is now, and the token must go nowhere else.
HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


def application(session: Session, token: str) -> web.Application:
    """The web application that serves a session's page, to requests that carry the token.

    No handler waits while it uses the table, so actions are done one at a time.
    """

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.query.get("token", "")
        if not (given.isascii() and secrets.compare_digest(given, token)):
            raise web.HTTPForbidden(text="Open the whole address that `analyzer play` printed.")
        response = await handler(request)
        response.headers.update(HEADERS)
        return response

    async def file(request: web.Request) -> web.Response:
        name, kind = FILES[request.path]
        text = Path(__file__).with_name(name).read_text("utf-8")
        return web.Response(text=text, content_type=kind)

    async def view(_: web.Request) -> web.Response:
        return web.json_response(session.view())

    async def act(request: web.Request) -> web.Response:
        try:
            message = await request.json()
        except (ValueError, LookupError, RecursionError):  # not JSON, no such charset, too deep
            raise web.HTTPBadRequest(text="Send a small JSON object, in UTF-8.") from None
        return web.json_response(session.answer(message))

    app = web.Application(middlewares=[guard])
    app.add_routes([web.get(path, file) for path in FILES])
    app.add_routes([web.get("/view", view), web.post("/act", act)])
    return app


async def serve(session: Session, port: int, announce: Callable[[str], None]) -> None:
    """Serve a session until cancelled. Port 0 is any free port.

    `announce` is called with the page's address once the server is listening.
    """
    token = secrets.token_urlsafe(24)
    runner = web.AppRunner(application(session, token), shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, LOOPBACK, port).start()
        except OSError as error:
            raise OSError(
                f"port {port} can't be used, so choose another: {error.strerror}"
            ) from None
        announce(f"http://{LOOPBACK}:{runner.addresses[0][1]}/?token={token}")
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()
