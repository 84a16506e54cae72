"""The facts that an entry may ask for, and the commands that print them."""

from dataclasses import dataclass

from classifier.facts import Language


@dataclass(frozen=True, slots=True)
class Question:
    fact: str
    text: str
    command: str


def _package(name: str) -> tuple[str, str, str]:
    return (
        f"Which version of {name} is installed?",
        f"安装的 {name} 是哪个版本？",
        f"python -m pip show {name}",
    )


_PACKAGES = ("torch", "torchvision", "numpy", "tensorflow", "keras", "jax", "transformers", "vllm")

QUESTIONS = {
    "os": (
        "Which operating system is this?",
        "你用的是什么操作系统？",
        'python -c "import platform; print(platform.platform())"',
    ),
    "cpu_arch": (
        "Which processor architecture is your Python built for?",
        "你的 Python 是为哪种处理器架构构建的？",
        'python -c "import platform; print(platform.machine())"',
    ),
    "python": ("Which version of Python is this?", "你用的是哪个版本的 Python？", "python --version"),
    "gpu": ("Which GPU is this?", "你用的是哪款显卡？", "nvidia-smi"),
    "gpu_arch": ("Which gfx target is your GPU?", "你的显卡是哪个 gfx 架构？", "rocminfo | grep gfx"),
    "driver": ("Which NVIDIA driver is installed?", "安装的 NVIDIA 驱动是哪个版本？", "nvidia-smi"),
    "cuda": ("Which CUDA toolkit is installed?", "安装的 CUDA 工具包是哪个版本？", "nvcc --version"),
    "rocm": (
        "Which version of ROCm is installed?",
        "安装的 ROCm 是哪个版本？",
        "cat /opt/rocm/.info/version",
    ),
    "paddlepaddle": (
        "Which version of PaddlePaddle is installed?",
        "安装的飞桨是哪个版本？",
        'python -c "import paddle; paddle.version.show()"',
    ),
    **{name: _package(name) for name in _PACKAGES},
}


def question_for(name: str, language: Language) -> Question:
    english, chinese, command = QUESTIONS[name]
    return Question(name, chinese if language == "zh" else english, command)
