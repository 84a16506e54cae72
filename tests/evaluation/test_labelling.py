import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.labelling import COMMENTS, LABELS, PAIRS, STANCES, TABLES, merge, read_answer


def merged(folder, *lines):
    (folder / "answers.txt").write_text("\n".join(lines))
    merge([folder / "answers.txt"], folder)


def test_answers_go_into_their_tables_in_the_order_of_the_issues(tmp_path):
    merged(
        tmp_path,
        "pair,ROCm/ROCm,100,7,same",
        "pair, ROCm/ROCm, 99, 8, different",
        "",
        "stance,ROCm/ROCm,99,help,no,yes,no",
        "comment,ROCm/ROCm,99,thread:8 ask:gpu,good",
        "comment,ROCm/ROCm,100,cuda-oom/gpu,os,bad,own-bug",
    )
    assert (tmp_path / "pairs.csv").read_text() == (
        "repository,number,earlier,verdict\nROCm/ROCm,99,8,different\nROCm/ROCm,100,7,same\n"
    )
    assert STANCES.read(tmp_path) == {("ROCm/ROCm", "99"): ("help", "no", "yes", "no")}
    assert COMMENTS.read(tmp_path) == {
        ("ROCm/ROCm", "99", "thread:8 ask:gpu"): ("good", ""),
        ("ROCm/ROCm", "100", "cuda-oom/gpu,os"): ("bad", "own-bug"),
    }


def test_a_label_that_is_there_stays(tmp_path, capsys):
    merged(tmp_path, "pair,ROCm/ROCm,100,7,same")
    merged(tmp_path, "pair,ROCm/ROCm,100,7,related")
    assert PAIRS.read(tmp_path) == {("ROCm/ROCm", "100", "7"): ("same",)}
    assert "answers.txt:1: left out, as this item is labelled same" in capsys.readouterr().out


def test_answers_are_read_as_a_spreadsheet_saves_them(tmp_path):
    rows = ['comment,ROCm/ROCm,100,"cuda-oom/gpu,os",good,,', ",,,,,,", '"pair","ROCm/ROCm",100,7,same,,']
    (tmp_path / "answers.csv").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    merge([tmp_path / "answers.csv"], tmp_path)
    assert COMMENTS.read(tmp_path) == {("ROCm/ROCm", "100", "cuda-oom/gpu,os"): ("good", "")}
    assert PAIRS.read(tmp_path) == {("ROCm/ROCm", "100", "7"): ("same",)}


def test_another_encoding_is_refused(tmp_path):
    (tmp_path / "answers.csv").write_bytes("pair,ROCm/ROCm,100,7,same".encode("utf-16"))
    with pytest.raises(SystemExit, match=r"answers\.csv is not UTF-8"):
        merge([tmp_path / "answers.csv"], tmp_path)


@pytest.mark.parametrize("row", ["ROCm/ROCm,100,7,related", "<<<<<<< HEAD"])
def test_a_damaged_table_is_named_and_left_as_it_is(tmp_path, row):
    table = f"repository,number,earlier,verdict\nROCm/ROCm,100,7,same\n{row}\n"
    (tmp_path / "pairs.csv").write_text(table)
    with pytest.raises(SystemExit, match=r"pairs\.csv:3: "):
        merged(tmp_path, "pair,ROCm/ROCm,99,8,same")
    assert (tmp_path / "pairs.csv").read_text() == table


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("pair,ROCm/ROCm,100,7,VERDICT", "verdict is 'VERDICT', not one of same, related, different"),
        ("pair,ROCm/ROCm,100,same", "it needs 4 fields"),
        ("pair,ROCm/ROCm,#100,7,same", "number is '#100'"),
        ("pair,ROCm/rocm,100,7,same", "not one of the repositories"),
        ("comment,ROCm/ROCm,100,cuda-oom,bad,", "needs a fault"),
        ("comment,ROCm/ROCm,100,cuda-oom,good,own-bug", "no other may have one"),
        ("comment,ROCm/ROCm,100,cuda-oom,good,bad,own-bug", "needs one verdict"),
        ("comment,ROCm/ROCm,100,cuda-oom,fine,", "verdict is 'fine'"),
        ("comment,ROCm/ROCm,100,,good,", "what the comment suggests"),
        ('comment,ROCm/ROCm,100,"cuda-oom,good,', "not a line of CSV"),
        ("pair,ROCm/ROCm,0100,7,same", "number is '0100'"),
        ("ANSWER pair,ROCm/ROCm,100,7,same", "it starts with 'ANSWER pair'"),
    ],
)
def test_one_bad_line_is_named_and_nothing_is_merged(tmp_path, line, problem):
    with pytest.raises(SystemExit, match=r"answers\.txt:2: ") as stop:
        merged(tmp_path, "pair,ROCm/ROCm,99,8,same", line)
    assert problem in str(stop.value)
    assert not PAIRS.read(tmp_path)


@given(
    st.sampled_from([*TABLES, ""]), st.lists(st.sampled_from(["ROCm/ROCm", "7", "bad", "same"]) | st.text())
)
def test_any_line_is_read_or_refused(kind, cells):
    try:
        _, key, answers = read_answer(",".join([kind, *cells]))
    except ValueError as error:
        assert str(error)
    else:
        assert (len(key), len(answers)) == (len(TABLES[kind].key), len(TABLES[kind].answers))


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_the_committed_labels_are_as_a_merge_writes_them(table, tmp_path):
    table.write(tmp_path, table.read(LABELS))
    assert (tmp_path / table.file).read_text() == (LABELS / table.file).read_text()
