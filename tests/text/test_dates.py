from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai.text.dates import AmbiguousDatesError, date_near, parse_date, read_dates


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("113/05/20", "2024-05-20"),
        ("1130520", "2024-05-20"),
        ("民國113年5月20日", "2024-05-20"),
        ("中華民國九十九年十二月廿五日", "2010-12-25"),
        ("二〇二四年五月二十日", "2024-05-20"),
        ("2024年5月20日 星期一 下午3:05", "2024-05-20 15:05:00"),
        ("2024/5/20 上午 12:05:09", "2024-05-20 00:05:09"),
        ("2024年5月20日15時30分", "2024-05-20 15:30:00"),
        ("２０２４／０５／２０", "2024-05-20"),
        ("Fri Dec 20 09:20:06 2019", "2019-12-20 09:20:06"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10 20:19:24"),
        ("Mon, 20 May 2024 08:00:00 GMT", "2024-05-20 08:00:00"),
        ("May 3rd, 2024 at 5 pm", "2024-05-03 17:00:00"),
        ("20-Sept-24", "2024-09-20"),
        ("12/20/2020 6:06", "2020-12-20 06:06:00"),
        ("20.12.2020", "2020-12-20"),
        ("2024-05-20T23:30:00.123+08:00", "2024-05-20 23:30:00"),
        ("2024-05-20T23:30Z", "2024-05-20 23:30:00"),
        ("45432", "2024-05-20"),
        ("45432.75", "2024-05-20 18:00:00"),
        ("1716163200", "2024-05-20 00:00:00"),
        ("1716163200000", "2024-05-20 00:00:00"),
        ("20240520", "2024-05-20"),
        ("2024-05", "2024-05"),
        ("March 1998", "1998-03"),
        ("1998", "1998"),
        ("2023-02-29", None),
        ("2024-05-20 25:00", None),
        ("06月20日 12:00", None),
        ("yesterday", None),
        ("12", None),
    ],
)
def test_spellings(written, expected):
    assert parse_date(written) == expected


def test_one_telling_value_decides_the_column():
    assert read_dates(["01/02/2024", "13/02/2024"]).values == ["2024-02-01", "2024-02-13"]
    assert read_dates(["01/02/2024", "02/13/2024"]).values == ["2024-01-02", "2024-02-13"]
    assert read_dates(["99/5/20", "100/1/3"]).values == ["2010-05-20", "2011-01-03"]


@pytest.mark.parametrize(
    ("values", "order", "first"),
    [
        (["01/02/2024", "03/04/2024"], "dmy", "2024-02-01"),
        (["13/02/2024", "02/13/2024"], "dmy", "2024-02-13"),
        (["99/5/20"], "roc", "2010-05-20"),
        (["20/12/21"], "ymd", "2020-12-21"),
    ],
)
def test_an_ambiguous_column_names_the_option(values, order, first):
    with pytest.raises(AmbiguousDatesError, match=f'date_order="{order}"'):
        read_dates(values)
    assert read_dates(values, order).values[0] == first


def test_impossible_dates_are_listed_and_empty_cells_are_not():
    dates = read_dates(["2024-05-20", "", "2024-02-30", "N/A", "soon"])
    assert dates.values == ["2024-05-20", None, None, None, None]
    assert dates.unreadable == [2, 4]


def test_a_reply_takes_its_year_from_what_it_answers():
    assert date_near(1, 1, "00:05", "2019-12-31 23:50:00") == "2020-01-01 00:05:00"
    assert date_near(12, 31, "23:59", "2020-01-01 00:00:10") == "2019-12-31 23:59:00"
    assert date_near(2, 30, "10:00", "2020-02-01 09:00:00") is None


@given(
    st.lists(st.datetimes(datetime(1950, 1, 1), datetime(2060, 1, 1)), max_size=20),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m-%d-%Y %I:%M:%S %p", "%c", "%Y%m%d%H%M%S"]),
)
def test_reads_what_strftime_writes(moments, spelling):
    moments = [datetime(2020, 1, 25), *(moment.replace(microsecond=0) for moment in moments)]
    moments += [datetime.combine(moment, moments[-1].time()) for moment in moments]
    written = [moment.strftime(spelling) for moment in moments]
    assert read_dates(written).values == list(map(str, moments))


@given(st.text("0123456789/-.: 年月日民國十百二〇tzpmmay²", max_size=24))
def test_any_text_gives_a_real_date_or_none(text):
    date = parse_date(text, "dmy")
    assert date is None or datetime.fromisoformat(date + "-01-01"[len(date) - 4 :])
