"""Serves a sentence-embedding model on loopback, as OpenAI's /v1/embeddings."""

import argparse
import json
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from tokenizers import Tokenizer, Truncation

LONGEST_TEXT_TOKENS = 256  # As the model's authors use it; the rest of a text is left out.
LARGEST_REQUEST_BYTES = 4 << 20


class Model:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.truncation = Truncation(max_length=LONGEST_TEXT_TOKENS)
        tokenizer.padding = None
        self.tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More would spin between requests.
        self.session = onnxruntime.InferenceSession(folder / "onnx/model.onnx", options)

    def embed(self, text: str) -> list[float]:
        """The mean of the tokens' vectors, scaled to a length of 1."""
        ids = np.array([self.tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self.session.run(None, inputs)[0][0].mean(axis=0)
        return [round(float(value), 6) for value in mean / np.linalg.norm(mean)]

    def answer(self, request: object) -> object:
        if not isinstance(request, dict) or request.get("model") != self.name:
            raise ValueError(f"model must be {self.name}")
        texts = request.get("input")
        texts = [texts] if isinstance(texts, str) else texts
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise ValueError("input must be a text, or a list of texts")
        data = [
            {"object": "embedding", "index": index, "embedding": self.embed(text)}
            for index, text in enumerate(texts)
        ]
        return {"object": "list", "model": self.name, "data": data}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    model: Model

    def reply(self, status: HTTPStatus, document: object) -> None:
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def refuse(self, status: HTTPStatus, message: str) -> None:
        self.close_connection = True  # The request's body may be unread.
        self.reply(status, {"error": {"message": message}})

    def do_GET(self) -> None:
        if self.path != "/v1/models":
            return self.refuse(HTTPStatus.NOT_FOUND, "GET takes only /v1/models")
        self.reply(HTTPStatus.OK, {"object": "list", "data": [{"id": self.model.name}]})

    def do_POST(self) -> None:
        if self.path != "/v1/embeddings":
            return self.refuse(HTTPStatus.NOT_FOUND, "POST takes only /v1/embeddings")
        try:
            size = int(self.headers.get("Content-Length", ""))
            if not 0 <= size <= LARGEST_REQUEST_BYTES:
                raise ValueError(f"a request may take {LARGEST_REQUEST_BYTES} bytes")
            self.reply(HTTPStatus.OK, self.model.answer(json.loads(self.rfile.read(size))))
        except (TypeError, ValueError) as error:
            self.refuse(HTTPStatus.BAD_REQUEST, str(error))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tokenizer.json and onnx/model.onnx")
    parser.add_argument("--name", required=True, help="what clients call the model")
    parser.add_argument("--port", type=int, required=True)
    arguments = parser.parse_args()
    Handler.model = Model(arguments.folder, arguments.name)
    ThreadingHTTPServer(("127.0.0.1", arguments.port), Handler).serve_forever()


if __name__ == "__main__":
    main()
