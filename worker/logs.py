"""Log lines that name their delivery and hold no secret."""

import logging

from classifier.text.secrets import mask_secrets
from knowledge.storage.jobs import running_origin


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        origin = running_origin.get()
        record.origin = f" [{origin}]" if origin else ""
        return mask_secrets(super().format(record))


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s%(origin)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("bot", "worker", "knowledge"):
        logging.getLogger(package).setLevel(logging.INFO)
