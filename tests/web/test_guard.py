import json
import socket
from http.client import HTTPConnection

import pytest

from wenmai.errors import WenmaiError
from wenmai.web import app
from wenmai.web.server import Server


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8720"}, 200),
        ({"Host": "LOCALHOST:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Host": "localhost:80@example.org"}, 403),
        ({"Host": "127.0.0.1:8720", "Origin": "http://example.org"}, 403),
        ({"Host": "127.0.0.1:8720", "Origin": "http://127.0.0.1:8721"}, 403),
        ({"Host": "127.0.0.1:8720", "Origin": "null"}, 403),
        ({"Host": "127.0.0.1:8720", "Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_its_own_page_is_answered(api, headers, status):
    assert api.follow(api.client.get("/api/state", headers=headers)).status_code == status


def test_a_link_or_a_plain_form_changes_nothing(api):
    assert api.client.get("/api/edit?add=牛丼").status_code == 404
    assert api.client.post("/api/edit", data='{"add": ["牛丼"]}').status_code == 415
    assert api("discovered")["said"]["words"] == []


@pytest.mark.parametrize(
    "path",
    ["/static/../app.py", "/static/%2e%2e/app.py", "/static/..%5capp.py", "/catalogue.sqlite"],
)
def test_nothing_outside_the_assets_is_served(api, path):
    assert api.client.get(path).status_code == 404


def test_scripts_are_our_own_and_need_no_network(api):
    assert "script-src 'self';" in api.client.get("/").headers["Content-Security-Policy"]
    for name in ("main", "views/start", "plotly"):
        with api.client.get(f"/static/{name}.js") as response:
            assert (response.status_code, response.mimetype) == (200, "text/javascript")


def test_no_value_names_a_file_of_the_machine(api, tmp_path):
    table = tmp_path / "private.csv"
    table.write_text("word,count\nsecret,3\n")
    assert "no reference" in api.refusal("keywords", against=str(table))
    assert "no field" in api.refusal("suggestions", {"text": "In"}, field=str(table))
    assert "Choose some files" in api.refusal("preview", batch=str(tmp_path))
    api.upload("a.txt", "text")
    assert "not the name" in api.refusal("preview", batch=api.batch, metadata=str(table))


@pytest.mark.parametrize("name", ["../a.txt", "/a.txt", "b/../../a.txt", "..\\a.txt", ""])
def test_an_upload_stays_in_its_folder(api, name):
    assert api.upload(name, "text").status_code == 400
    assert not list(api.bench.uploads.root.rglob("*"))


def test_uploads_keep_their_names_and_never_replace_each_other(api):
    for number, name in enumerate(("訪談/甲.txt", "訪談/甲.txt", "C:con?.txt", "nul.txt")):
        assert api.upload(name, f"text {number}").status_code == 200
    names = {path.name for path in api.bench.uploads.files(api.batch)}
    assert names == {"甲.txt", "甲 (2).txt", "C_con_.txt", "_nul.txt"}


def test_a_large_upload_is_refused(api, monkeypatch):
    monkeypatch.setattr(app, "LARGEST_FILE", 1 << 20)
    response = api.upload("big.txt", "x" * (1 + (1 << 20)))
    assert (response.status_code, "1 MB" in response.json["error"]) == (413, True)


def test_the_server_listens_on_loopback_and_clears_up(corpus_path):
    with Server(corpus_path, 0) as server:
        assert server._server.socket.getsockname()[0] == "127.0.0.1"
        connection = HTTPConnection(server.url.split("/")[2])
        connection.request("GET", "/api/state", headers={"Host": "example.org"})
        assert "127.0.0.1" in json.load(connection.getresponse())["error"]
        connection.close()
    assert not server.bench.uploads.root.exists()


def test_a_port_in_use_is_named(corpus_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(WenmaiError, match="`port=`"),
    ):
        Server(corpus_path, taken.getsockname()[1])


def test_the_command_refuses_what_is_not_a_corpus(run, tmp_path):
    (tmp_path / "posts.csv").write_text("text\nhello\n")
    for path in (tmp_path, tmp_path / "posts.csv"):
        result = run("serve", path, "--port", 0)
        assert result.exit_code == 1
        assert "not a corpus" in result.stderr
