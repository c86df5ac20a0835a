"""Files as people save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillfit.core.spans import Edit, Span
from skillfit.model.document import Document

FRENCH = "Gardez la colonne « café » : elle contient les prix de l'été, déjà arrondis à l'unité.\nMerci.\n"
texts = st.text("ab é表😀\n", max_size=30)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("codec", "text"),
    [
        *(
            (codec, FRENCH)
            for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        ("cp1251", "Откройте файл в редакторе и сохраните его в нужной кодировке.\nСпасибо.\n"),
        ("shift_jis", "表を整えてから、重複している行を一つにまとめてください。\nありがとう。\n"),
        ("gbk", "请先整理表格，然后把重复的数据行合并在一起，最后保存文件。\n谢谢。\n"),
    ],
)
def test_every_way_of_saving_reads_the_same(codec, text, newline):
    assert Document("a.md", text.replace("\n", newline).encode(codec)).text == text


def test_one_stray_byte_does_not_garble_the_rest():
    document = Document("a.md", "表を整える caf".encode() + b"\xe9")
    assert document.text == "表を整える caf\ufffd"
    assert document.edited([Edit(Span(0, 0), "# ")]).raw == b"# " + document.raw


@given(texts, texts, texts, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_an_edit_keeps_every_other_byte(before, old, after, codec):
    def saved(middle):
        return f"first\n{before}{middle}{after}".replace("\n", "\r\n").encode(codec)

    start = len(f"first\n{before}".encode())
    edit = Edit(Span(start, start + len(old.encode())), "new\né")
    assert Document("a.md", saved(old)).edited([edit]).raw == saved("new\né")


@given(texts, st.data())
def test_positions_are_right_in_any_order(text, data):
    document = Document("a.md", text.encode())
    for index in data.draw(st.lists(st.integers(0, len(text)))):
        lines = text[:index].split("\n")
        assert document.position(len(text[:index].encode())) == (len(lines), len(lines[-1]) + 1)
