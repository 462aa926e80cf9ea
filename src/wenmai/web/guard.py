"""Only the workbench's own page may talk to it."""

from flask import Response, abort, request

ADDRESS = "127.0.0.1"
_NAMES = (ADDRESS, "localhost")
_HEADERS = {
    # Plotly styles its charts inline. No script runs but our own files.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; media-src blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_strangers() -> None:
    """Refuse a site whose name was pointed here (its Host), and its scripts and forms (Origin).

    A forwarded port differs from ours, so the port of the Host is free. Another site may link to
    a page, which holds no data itself, but may not ask for anything.
    """
    host = request.headers.get("Host", "").lower()
    name, _, port = host.partition(":")
    if name not in _NAMES or not (port or "0").isdecimal():
        abort(403, f"The workbench answers only at {' and '.join(_NAMES)}.")
    is_foreign = request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    if is_foreign or (request.path.startswith("/api/") and site not in ("none", "same-origin")):
        abort(403, "The workbench answers only its own page.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.path.startswith("/api/"):
        response.headers["Cache-Control"] = "no-store"
    return response
