import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai import WenmaiError
from wenmai.places import find_addresses, parse_address
from wenmai.places.addresses.numbers import in_arabic
from wenmai.places.addresses.table import parse_addresses
from wenmai.text.numerals import in_chinese

SPELLINGS = {
    "臺北市大安區忠孝東路四段216巷27弄3之1號5樓之2": [
        "台北市大安區忠孝東路4段216巷27弄3-1號5F-2",
        "１０６台北市大安區忠孝東路４段２１６巷２７弄３－１號５樓之２",
        "10690 臺北市 大安區 忠孝東路 4 段 216 巷 27 弄 3 號之 1 5 樓之 2",
        "台北市(106)大安區光武里12鄰忠孝東路四段二一六巷二十七弄三之一號五樓之二",
        "台北市大安区忠孝东路四段216巷27弄3之1号5楼之2",
        "北市大安區忠孝東路四段216巷27弄3之1號(5樓之2)",
        "大安區忠孝東路四段216巷27弄3之1號，5樓之2",
        "台北大安區忠孝東路四段二百一十六巷廿七弄3之1號5樓之2",
        "忠孝東路四段216巷27弄3之1號5樓之2",
    ],
    "新北市板橋區文化路一段105號地下1樓": [
        "台北縣板橋市文化路1段105號B1",
        "板橋市文化路一段一○五號地下一樓",
        "新北市板橋區文化路一段一0五號地下室",
        "新北巿板橋區文化路一段一百零五號B1F",
    ],
    "桃園市桃園區中正路20號": [
        "桃園縣桃園市中正路20號",
        "桃園區中正路20號",
        "桃園市桃園區中正路20",
    ],
    "新竹縣竹北市光明一路7號1至3樓": ["竹北市光明1路7號1-3樓", "新竹縣竹北市光明一路七號一至三樓"],
    "彰化縣員林市中山路二段8號": ["彰化縣員林鎮中山路2段8號"],
    "高雄市那瑪夏區大光巷9號": ["高雄縣三民鄉大光巷9號"],
    "臺南市中西區民生路一段9號": ["台南市中區民生路1段9號"],
    "浙江省杭州市西湖区文三路90号": [
        "杭州市西湖区文三路90号",
        "浙江杭州市西湖区翠苑街道文三路九十号",
        "浙江省杭州市西湖區文三路90號",
    ],
    "北京市朝阳区建国路88号": ["北京市朝阳区建国路88号", "北京朝阳区建国路88号"],
    "上海市静安区愚园路172弄5号": ["上海市静安区愚园路172弄5号"],
}


@pytest.mark.parametrize(
    ("text", "normal"), [(text, normal) for normal in SPELLINGS for text in SPELLINGS[normal]]
)
def test_spellings_share_a_normal_form(text, normal):
    assert parse_address(text).normalized == normal
    assert parse_address(normal).normalized == normal


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "320001桃園市中壢區普仁里3鄰中山東路二段66巷18弄14衖31號",
            {"postcode": "320001", "village": "普仁里", "neighborhood": "3鄰", "section": "2"}
            | {"lane": "66巷", "alley": "18弄", "sub_alley": "14衖", "number": "31號"},
        ),
        ("嘉義縣民雄鄉福樂村四鄰埤角9之4號", {"village": "福樂村", "locality": "埤角", "road": ""}),
        ("臺中市西區美村路一段5號", {"village": "", "road": "美村路"}),
        ("新北市新莊區豐年街豐二巷1號", {"road": "豐年街", "lane": "豐二巷"}),
        ("高雄市左營區自由二路3、5號", {"road": "自由二路", "number": "3、5號"}),
        ("臺中市后里區甲后路一段9號", {"district": "后里區", "road": "甲后路"}),
        ("中正路1號", {"county": "", "district": ""}),
        ("彰化縣中正路100號", {"county": "彰化縣", "district": ""}),
    ],
)
def test_parts(text, parts):
    assert parts.items() <= parse_address(text)._asdict().items()


@pytest.mark.parametrize(
    "text",
    [
        "國道1號",
        "沿國道3號南下，在台南市安定區國道8號交流道轉彎",
        "捷運忠孝東路站4號出口",
        "中山路5號出口",
        "台北市長候選人3號",
        "府工字第123號",
        "台北市大安區5月3號停水",
        "中山路郵局第33號信箱",
        "仁武區烏林段725地號",
        "往前走中山路300公尺",
        "安南區2-7號道路",
        "搭乘北京市地铁10号线",
        "",
    ],
)
def test_look_alikes(text):
    assert find_addresses(text) == []


def test_spans_leave_out_the_prose_and_the_postcode():
    text = "😀安平區公所位於育平路316號，分館在708台南市安平區安平路790號2樓、店址設於青禾路5號。"
    found = [text[start:end] for start, end, _ in find_addresses(text)]
    assert found == ["育平路316號", "台南市安平區安平路790號2樓", "青禾路5號"]


def test_a_county_is_assumed_only_where_none_is_named():
    assert parse_address("東區中正路1號", "台南縣").county == "臺南市"
    assert parse_address("新竹市東區中正路1號", "台南市").county == "新竹市"
    assert parse_address("板橋區中正路1號", "台南市").county == "新北市"
    with pytest.raises(WenmaiError, match="臺南市"):
        parse_address("中正路1號", "台難市")


@given(st.integers(1, 99))
def test_numerals_go_both_ways(number):
    assert in_arabic(in_chinese(number)) == str(number)


PIECES = ["台北市", "東區", "浙江省", "杭州", "中正", "位於"]
PIECES += "路街巷弄段里村鄰號号之樓1二0-(),b\t\n\u3000 "


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_spans_are_in_order_and_never_overlap(text):
    edges = [edge for start, end, _ in find_addresses(text + "5號") for edge in (start, end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) + 2 for edge in edges)


def test_the_command_gives_a_row_for_each_line(rows, run):
    found = rows("addresses", stdin="台北縣板橋市文化路1段5號\n\n國道1號\n")
    assert [row["normalized"] for row in found] == ["新北市板橋區文化路一段5號", "", ""]
    assert [found[0][part] for part in ("county", "district", "road", "number")] == [
        *("新北市", "板橋區", "文化路", "5號")
    ]
    assert "line 3" in run("addresses", stdin="板橋區文化路1段5號\n\n國道1號\n").stderr


@pytest.mark.parametrize(
    "content", ["店家清單\n店名;地址\n青禾;板橋區文化路1段5號\n", "板橋區文化路1段5號\n"]
)
def test_the_command_reads_a_table(rows, tmp_path, content):
    (tmp_path / "shops.csv").write_bytes(content.encode("cp950"))
    (row,) = rows("addresses", tmp_path / "shops.csv", "--encoding", "cp950")
    assert row["normalized"] == "新北市板橋區文化路一段5號"


def test_a_county_may_go_without_its_ending_where_that_is_clear():
    assert parse_address("中正路1號", "台中").county == "臺中市"
    with pytest.raises(WenmaiError, match=r"one of: 新竹市, 新竹縣\."):
        parse_address("中正路1號", "新竹")


def test_one_address_or_a_column_with_gaps():
    address = "臺北市信義區市府路1號"
    assert parse_addresses(address)["normalized"].tolist() == [address]
    assert parse_addresses([None, address, float("nan")])["number"].tolist() == ["", "1號", ""]
