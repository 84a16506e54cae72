"""A stand-in for the Hugging Face hub on loopback, and a real model small enough to fetch many times."""

import hashlib
import string
import threading

from flask import Flask, Response, abort, request
from werkzeug.serving import make_server


def tiny_model(folder, seed):
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Normalize, Pooling, Transformer
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    torch.manual_seed(seed)
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    modules = [Transformer(str(folder)), Pooling(32, "max"), Normalize()]
    SentenceTransformer(modules=modules).save(str(folder), create_model_card=False)
    return folder


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


class Hub:
    """Serves the same commits under any model's name."""

    def __init__(self):
        self.commits, self.main = {}, None
        self.refused = set()  # files
        self.requests, self.sent = [], []
        app = Flask(__name__)
        app.before_request(lambda: self.requests.append(request.path))
        app.get("/api/models/<owner>/<name>", endpoint="main")(self._describe)
        app.get("/api/models/<owner>/<name>/revision/<revision>")(self._describe)
        app.get("/api/models/<owner>/<name>/tree/<revision>")(self._tree)
        app.get("/<owner>/<name>/resolve/<revision>/<path:path>")(self._file)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def publish(self, commit, files):
        self.commits[commit], self.main = files, commit

    def _commit(self, revision):
        commit = self.main if revision == "main" else revision
        if commit not in self.commits:
            abort(Response(status=404, headers={"X-Error-Code": "RevisionNotFound"}))
        return commit

    def _describe(self, owner, name, revision="main"):
        return {"id": f"{owner}/{name}", "sha": self._commit(revision)}

    def _tree(self, owner, name, revision):
        return [
            {"type": "file", "path": path, "size": file.stat().st_size, "oid": _etag(file)}
            for path, file in self.commits[self._commit(revision)].items()
        ]

    def _file(self, owner, name, revision, path):
        headers = {"X-Repo-Commit": (commit := self._commit(revision))}
        if not (file := self.commits[commit].get(path)):
            return "", 404, headers | {"X-Error-Code": "EntryNotFound"}
        if path in self.refused:
            abort(403)
        if request.method == "GET":
            self.sent.append(path)
        return file.read_bytes(), headers | {"ETag": f'"{_etag(file)}"'}


def _etag(file):
    return hashlib.sha1(str(file).encode()).hexdigest()
