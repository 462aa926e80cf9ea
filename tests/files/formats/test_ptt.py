import json


def push(text, time):
    return {"push_tag": "推", "push_userid": "amy", "push_content": text, "push_ipdatetime": time}


def test_each_push_is_a_document(write, read, log, marked):
    article = {
        "article_id": "M.1577807000.A.001",
        "article_title": "Re: [問卦] 跨年",
        "board": "Test",
        "content": "我先說 : 要去哪裡 : 有人知道嗎 當然在家",
        "date": "Tue Dec 31 23:43:20 2019",
        "messages": [
            push("好", "1.2.3.4 12/31 23:50"),
            push("快樂", "01/01 00:01"),
            push("嗯", "02/30 10:00"),
        ],
    }
    headless = article | {"article_id": "M.1577807000.A.002", "date": "", "messages": []}
    path = write("a.json", json.dumps({"articles": [article, {"error": "invalid url"}, headless]}))
    post, *pushes, last = read(path)
    assert marked(post, "quotation") == [": 要去哪裡 : 有人知道嗎"]
    assert [reply.date for reply in pushes] == ["2019-12-31 23:50:00", "2020-01-01 00:01:00", None]
    assert (pushes[0].text, pushes[0].title, post.metadata["thread"]) == ("好", "", post.id)
    assert pushes[0].metadata == {
        "thread": post.id,
        "parent": post.id,
        "tag": "推",
        "author": "amy",
        "board": "Test",
    }
    assert last.date == post.date == "2019-12-31 23:43:20"
    assert (log.rows_read, [len(skip.rows) for skip in log.skipped]) == (6, [1])
    assert pushes[2].id in log.notes[0]
