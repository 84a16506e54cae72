import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version

from classifier.environment import gpu_architecture, os_family, parse_version
from classifier.facts import Fact
from tests.classifier.environment_examples import COLLECT_ENV, DUMPS, FORMS, PROSE
from tests.classifier.failures.reading import traceback
from tests.classifier.reading import read

EXAMPLES = PROSE + FORMS + DUMPS
IN_A_PATH = traceback("KeyError: 0", file="/home/a/env/lib/python3.8/site-packages/x.py")


@pytest.mark.parametrize(("body", "facts"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_reads_exactly_these_facts(body, facts):
    report = read(body)
    assert {key: report.fact(key) for key in facts} == facts


def test_a_dump_beats_prose_and_prose_beats_a_path():
    said = "I run it with Python 3.9.\n\n"
    assert read(IN_A_PATH).environment["python"] == Fact("3.8", "path")
    assert read(said + IN_A_PATH).environment["python"] == Fact("3.9", "prose")
    assert read(f"{said}{IN_A_PATH}\n{COLLECT_ENV}").environment["python"] == Fact("3.11.9", "dump")


@given(
    st.sampled_from(["", "    ", "> ", "2025-03-04 10:00:00 ", "[rank0]: "]),
    st.integers(0, 20),
    st.sampled_from(["{}", "```\n{}\n```", "<details>\n\n```text\n{}\n```\n</details>"]),
)
def test_a_dump_survives_margins_and_log_lines_inside(margin, position, wrapping):
    lines = COLLECT_ENV.replace("configuration:\n", "configuration: ").replace("following:\n", "following: ")
    lines = lines.splitlines()
    lines.insert(position, "INFO 03-04 10:00:00 [platform.py:9] Automatically detected a platform.")
    report = read(wrapping.format("\n".join(margin + line for line in lines)))
    wanted = DUMPS[0][1]
    assert {key: report.fact(key) for key in wanted} == wanted


def test_the_end_of_a_title_counts_unless_it_is_part_of_the_message():
    title = "RuntimeError: the kernel was built with CUDA 11.3"
    assert read("", "RuntimeError: no kernel image on ROCm 6.2").fact("rocm") == "6.2"
    assert read(traceback(title), title).fact("cuda") is None


@pytest.mark.parametrize(
    ("older", "newer"), [("2.9.1", "2.10"), ("v2.4.0-rc1", "2.4.0"), ("2.1.2+cu121", "2.2.0.dev20231010")]
)
def test_versions_compare_as_numbers(older, newer):
    assert parse_version(older) < parse_version(newer)


@given(st.text("0123456789.-+abdeprcostv ", max_size=20))
def test_any_text_with_a_digit_has_a_version(text):
    assert isinstance(parse_version(text), Version) == any(map(str.isdigit, text))


@pytest.mark.parametrize(
    ("name", "architecture"),
    [
        ("NVIDIA GeForce RTX 5070 Ti", "sm_120"),
        ("NVIDIA RTX 6000 Ada Generation", "sm_89"),
        ("Quadro RTX 6000", "sm_75"),
        ("Tesla P100-PCIE-16GB", "sm_60"),
        ("NVIDIA A10", "sm_86"),
        ("NVIDIA A100 80GB PCIe", "sm_80"),
        ("AMD Instinct MI250X", "gfx90a"),
        ("Radeon RX 580", "gfx803"),
        ("Apple M2", None),
    ],
)
def test_a_gpu_has_its_architecture(name, architecture):
    assert gpu_architecture(name) == architecture


@pytest.mark.parametrize(
    ("system", "family"),
    [
        ("Microsoft Windows 11 Pro", "windows"),
        ("Ubuntu 22.04 (WSL2 on Windows 11)", "linux"),
        ("macOS 14.5", "macos"),
        ("openEuler 22.03", "linux"),
        (None, None),
    ],
)
def test_a_system_has_its_family(system, family):
    assert os_family(system) == family
