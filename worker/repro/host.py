"""A runner's host: its settings, among which is none of the bot's secrets, and its NVIDIA GPUs."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

from packaging.requirements import Requirement
from pydantic import ByteSize, DirectoryPath, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from worker.config import DEFAULT_TIMING, ConfigError, TimingSetting, variable_problem


class RunnerConfig(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="KNOWNFIX_RUNNER_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    packages: Annotated[tuple[str, ...], NoDecode] = ()
    python: Path = Path(sys.executable)
    models: DirectoryPath | None = None
    cache: Path = Path("~/.cache/knownfix/environments")
    cache_size: ByteSize = ByteSize(40 << 30)
    memory: ByteSize = ByteSize(8 << 30)
    scratch: ByteSize = Field(ByteSize(1 << 30), gt=0)
    output: ByteSize = ByteSize(16 << 20)
    processes: int = Field(128, ge=8)
    timing: TimingSetting = Field(DEFAULT_TIMING, validation_alias="KNOWNFIX_TIMING")
    redis_url: SecretStr | None = Field(None, validation_alias="REDIS_URL")

    @field_validator("packages", mode="before")
    @classmethod
    def _split_packages(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        entries = [entry.strip(",") for entry in value.split()]
        for entry in entries:
            try:
                requirement = Requirement(entry)
            except ValueError:
                requirement = None
            if not requirement or requirement.url or requirement.marker:
                raise ValueError("expected packages apart by spaces, such as `torch jax[cuda12] numpy>=1.22`")
        return entries


@dataclass(frozen=True, slots=True)
class Gpu:
    name: str
    uuid: str
    minor: int  # the N of /dev/nvidiaN, which need not be its index
    driver: str

    @property
    def kinds(self) -> list[str]:
        """What `--gpu` may call it: an NVIDIA H100 80GB HBM3 is `any`, `h100`, `80gb` and `hbm3`."""
        words = re.findall(r"[a-z0-9]+", self.name.lower())
        return ["any", *(word for word in words if re.search(r"\d", word))]

    @property
    def devices(self) -> list[Path]:
        return [Path(f"/dev/nvidia{name}") for name in (self.minor, "ctl", "-uvm", "-uvm-tools")]


def load_runner_config() -> RunnerConfig:
    try:
        return RunnerConfig()
    except ValidationError as error:
        raise ConfigError(variable_problem(error, "KNOWNFIX_RUNNER_")) from error


def find_gpus() -> list[Gpu]:
    """Those that `CUDA_VISIBLE_DEVICES` leaves, by `nvidia-smi`'s index or by UUID."""
    if not shutil.which("nvidia-smi"):
        return []
    answer = subprocess.run(["nvidia-smi", "-q", "-x"], capture_output=True, timeout=120)
    if answer.returncode:
        return []
    listing = ElementTree.fromstring(answer.stdout)
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return [
        Gpu(
            gpu.findtext("product_name", ""),
            gpu.findtext("uuid", ""),
            int(gpu.findtext("minor_number", "")),
            listing.findtext("driver_version", ""),
        )
        for index, gpu in enumerate(listing.findall("gpu"))
        if gpu.findtext("minor_number", "").isdigit()
        and (visible is None or {str(index), gpu.findtext("uuid")} & set(visible.split(",")))
    ]


def driver_folders() -> list[Path]:
    """Where the driver's libraries lie on hosts, mostly containers, whose loader does not know them."""
    folders = map(Path, filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":")))
    return [folder for folder in folders if folder.is_absolute() and (folder / "libcuda.so.1").exists()]
